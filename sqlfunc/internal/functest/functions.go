package functest

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

const pasted = "https://Example.com/Post/?utm_source=tw&ref=home#top"

func results(t *testing.T, d driver) {
	sum := sha256.Sum256([]byte("https://example.com/Post"))
	cases := []struct{ expression, want string }{
		{`canonical_url(:pasted)`, `'https://example.com/Post'`},
		{`canonical_url(:pasted, '')`, `'https://example.com/Post'`},
		{`canonical_url(:pasted, 'strict')`, `'https://example.com/Post/?utm_source=tw&ref=home#top'`},
		{`canonical_url('http://www.example.com/a', 'loose')`, `'https://example.com/a'`},
		{`canonical_url('https://example.com/a?sid=1&b=2', '{"drop":["sid"]}')`, `'https://example.com/a?b=2'`},
		{`canonical_url('https://bücher.example/é')`, `'https://xn--bcher-kva.example/%C3%A9'`},
		{`canonical_url(x'687474703a2f2f612e636f6d2f61ff')`, `'http://a.com/a%FF'`},
		{`canonical_url('http://a.com/a' || char(0) || 'b')`, `'http://a.com/a%00b'`},
		{`canonical_url(NULL)`, `NULL`},
		{`canonical_url('')`, `NULL`},
		{`canonical_url(x'')`, `NULL`},
		{`canonical_url(42)`, `NULL`},
		{`canonical_url(3.14)`, `NULL`},
		{`canonical_url('TODO: read this')`, `NULL`},

		{`same_page(:pasted, 'https://example.com/Post')`, `1`},
		{`same_page(:pasted, 'https://example.com/post')`, `0`},
		{`same_page(:pasted, 'https://example.com/Post', 'strict')`, `0`},
		{`same_page(:pasted, NULL)`, `NULL`},
		{`same_page('junk', :pasted)`, `NULL`},
		{`same_page('junk', 'junk')`, `NULL`},

		{`canonical_url_hash(:pasted)`, fmt.Sprintf(`X'%X'`, sum[:16])},
		{`canonical_url_hash(:pasted, 'strict') = canonical_url_hash(:pasted)`, `0`},
		{`canonical_url_hash('junk')`, `NULL`},

		{`json_extract(canonical_url_explain(:pasted), '$.key')`, `'https://example.com/Post'`},
		{`json_extract(canonical_url_explain(:pasted, 'strict'), '$.key') = canonical_url(:pasted, 'strict')`, `1`},
		{`length(json_extract(canonical_url_explain('junk'), '$.reason')) > 0`, `1`},
		{`length(json_extract(canonical_url_explain(NULL), '$.reason')) > 0`, `1`},
		{`canonical_url_version()`, fmt.Sprint(canon.Version)},

		{`clean_url('https://Example.com/Post/?b=2&utm_source=tw&a=1#top')`, `'https://Example.com/Post/?b=2&a=1#top'`},
		{`clean_url('https://example.com/a?sid=1', '{"drop":["sid"]}')`, `'https://example.com/a'`},
		{`clean_url(x'687474703a2f2f612e636f6d2f61')`, `'http://a.com/a'`},
		{`clean_url('junk')`, `NULL`},
		{`clean_url(NULL)`, `NULL`},

		{`url_pattern('https://example.com/posts/42?a=1')`, `'https://example.com/posts/{id}'`},
		{`url_pattern('/posts/42', '{"placeholder":"0"}')`, `'/posts/0'`},
		{`url_pattern(' ')`, `NULL`},
		{`url_pattern(NULL)`, `NULL`},

		{`url_resolve('https://example.com/a/b', '../c?d')`, `'https://example.com/c?d'`},
		{`url_resolve('https://example.com/a/b#c', '')`, `'https://example.com/a/b'`},
		{`url_resolve('https://example.com/posts/', 42)`, `'https://example.com/posts/42'`},
		{`url_resolve(NULL, 'HTTPS://Example.com')`, `'https://example.com/'`},
		{`url_resolve(NULL, '/a')`, `NULL`},
		{`url_resolve('https://example.com/a', NULL)`, `NULL`},

		{`url_part(:pasted, 'host')`, `'example.com'`},
		{`url_part(:pasted, 'path')`, `'/Post/'`},
		{`url_part('https://example.com/a', 'query')`, `NULL`},
		{`url_part(:pasted, NULL)`, `NULL`},
		{`url_part(NULL, 'host')`, `NULL`},

		{`url_param('https://example.com/?q=caf%C3%A9+noir', 'q')`, `'café noir'`},
		{`url_param('https://example.com/?q=caf%E9', 'q')`, `'caf%E9'`},
		{`url_param('https://example.com/?q=', 'q')`, `''`},
		{`url_param('https://example.com/?q=1', 'r')`, `NULL`},
		{`url_param('https://example.com/?=1', NULL)`, `NULL`},

		{`url_domain('https://news.bbc.co.uk/a')`, `'bbc.co.uk'`},
		{`url_domain(NULL)`, `NULL`},
	}
	for _, encoding := range []string{"UTF-8", "UTF-16le", "UTF-16be"} {
		t.Run(encoding, func(t *testing.T) {
			db := d.openEncoded(t, encoding)
			for _, c := range cases {
				Expect(t, db, c.want, "SELECT quote("+strings.ReplaceAll(c.expression, ":pasted", "'"+pasted+"'")+")")
			}
		})
	}
}

func errorsNameTheFunctionAndTheCause(t *testing.T, d driver) {
	db := d.open(t, ":memory:")
	for expression, want := range map[string][2]string{
		`canonical_url('a.com', 'lose')`:           {"canonical_url: ", "lose"},
		`canonical_url(NULL, 'lose')`:              {"canonical_url: ", "lose"},
		`canonical_url('a.com', 7)`:                {"canonical_url: ", "7"},
		`same_page('a.com', 'a.com', NULL)`:        {"same_page: ", "rules is NULL"},
		`url_pattern('a.com', '{"route":[]}')`:     {"url_pattern: ", "route"},
		`url_part('https://a.com', 'hostess')`:     {"url_part: ", "hostess"},
		`url_part(NULL, 'hostess')`:                {"url_part: ", "hostess"},
		`canonical_url('a.com', 'strict', 'more')`: {"canonical_url", "wrong number of arguments"},
	} {
		_, err := db.Exec("SELECT " + expression)
		ExpectError(t, err, want[0])
		ExpectError(t, err, want[1])
	}
}

func resultsOfEverySize(t *testing.T, d driver) {
	db := d.open(t, ":memory:")
	for _, size := range []int{0, 2724, 2725, 4076, 4077, 8172, 8173, 100_000, canon.MaxLength - 20, canon.MaxLength, 3 * canon.MaxLength} {
		for _, filler := range []string{"a", "\xff"} {
			url := "https://example.com/" + strings.Repeat(filler, size)
			key, err := canon.URL(url)
			if err != nil && len(url) <= canon.MaxLength/3 {
				t.Fatalf("%d bytes: %.200v", len(url), err)
			}
			Expect(t, db, sql.NullString{String: key, Valid: err == nil}, `SELECT canonical_url(?)`, url)
			Expect(t, db, sql.NullBool{Bool: err == nil, Valid: err == nil}, `SELECT same_page(?1, ?1 || '')`, url)
			Expect(t, db, string(canon.Explain(url).JSON()), `SELECT canonical_url_explain(?)`, url)
		}
	}
}

func rulesMayDifferInEveryRow(t *testing.T, d driver) {
	db := d.open(t, ":memory:")
	// More text than the cache holds, all long enough to get tickets, beside one constant text.
	const query = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000),
		t(url, rules) AS (SELECT 'https://a.com/a?k=1&p' || (i % 700) || '=1', '{"drop":["p' || (i % 700) || '"]' || ?1 || '}' FROM n)
		SELECT sum(canonical_url(url, rules) = 'https://a.com/a?k=1' AND canonical_url(url, ?2) = replace(url, 'k=1&', '')) FROM t`
	padding := strings.Repeat(" ", 16<<10)
	Expect(t, db, 2000, query, padding, `{"drop":["k"]`+padding+`}`)
}

func preparedStatementSeesNewRules(t *testing.T, d driver) {
	statement, err := d.open(t, ":memory:").Preparex(`SELECT canonical_url('https://a.com/p?a=1&b=1', ?)`)
	if err != nil {
		t.Fatal(err)
	}
	defer statement.Close()
	for drop, want := range map[string]string{"a": "https://a.com/p?b=1", "b": "https://a.com/p?a=1"} {
		var key string
		if err := statement.Get(&key, `{"drop":["`+drop+`"]`+strings.Repeat(" ", 500)+`}`); key != want {
			t.Errorf("dropping %s gives %q (%v)", drop, key, err)
		}
	}
}
