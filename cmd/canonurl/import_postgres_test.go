package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func TestImportIntoPostgres(t *testing.T) {
	t.Parallel()
	server := startPostgres(t)

	t.Run("the first spelling stays", func(t *testing.T) {
		equal(t, mustRun(t, "import", server.url, "testdata/instapaper.csv"), "3 read: 2 new, 1 duplicate, 0 not a URL\n")
		equal(t, mustRun(t, "import", server.url, "testdata/instapaper.csv"), "3 read: 0 new, 3 duplicate, 0 not a URL\n")
		equal(t, server.query(t, "SELECT url, title, url_hash = substr(sha256(url_key::bytea), 1, 16) FROM links ORDER BY id LIMIT 1"),
			"(https://example.com/one,One,t)")
	})
	t.Run("long URLs fit and a NUL stops nothing", func(t *testing.T) {
		long := "https://a.com/"
		for range 1000 {
			long += rand.Text()
		}
		res := run(t, long+"\nhttps://a.com/\x00/x\n"+long+"#top", "import", server.url, "-")
		equal(t, res.stdout, "3 read: 1 new, 1 duplicate, 1 not a URL\n")
	})
	t.Run("a keyed table brings its rules", func(t *testing.T) {
		db := missingDatabase(t)
		run(t, "url,n\nhttps://a.com/1,7\nhttps://a.com/1/,\n", "import", db, "-", "--rules", "strict")
		mustFail(t, "keyed with the rules default, not strict", "import", server.url, db)
		server.exec(t, "CREATE SCHEMA s; CREATE TABLE s.typed (url text, url_hash bytea UNIQUE, n integer)")
		mustRun(t, "import", server.url, db, "--table", "s.typed")
		equal(t, server.query(t, "SELECT id, n + 1 FROM s.typed ORDER BY 1"), "(1,8)\n(2,)")
		equal(t, server.query(t, "SELECT * FROM s._canonurl_keys"), fmt.Sprintf("(typed,strict,%d)", canon.Version))
	})
	t.Run("other keys are refused", func(t *testing.T) {
		server.exec(t, "UPDATE s._canonurl_keys SET version = 99; CREATE TABLE own AS SELECT 'https://a.com' AS url, 'x'::bytea AS url_hash")
		mustFail(t, "keys of format 99", "import", server.url, "testdata/pocket.csv", "--table", "s.typed")
		server.exec(t, "UPDATE s._canonurl_keys SET version = 1")
		mustFail(t, "`canonurl migrate postgres://... s.typed`", "import", server.url, "testdata/pocket.csv", "--table", "s.typed")
		mustFail(t, "no recorded rules", "import", server.url, "testdata/pocket.csv", "--table", "own")
	})
	t.Run("values arrive exactly", func(t *testing.T) {
		server.exec(t, `CREATE DOMAIN mood AS text DEFAULT 'calm';
			CREATE TABLE exact (url text, url_hash bytea UNIQUE, big bigint DEFAULT date_part('epoch', now()), at timestamp DEFAULT now(),
				tag text DEFAULT gen_random_uuid(), mood mood, score text, hits bigint)`)
		const first = `{"url":"a.com/1","big":13350000000000001,"at":"2024-03-10 02:30","tag":"a\tb\\N","mood":"","score":1700000000.5,"hits":2.5e6}`
		const want = `(13350000000000001,"2024-03-10 02:30:00",t,"",1700000000.5,2500000)`
		for _, text := range []string{first, first + "\n" + `{"url":"a.com/2"}`} { // by COPY, and with defaults by INSERT
			server.exec(t, "TRUNCATE exact")
			mustRun(t, "import", server.url+"?timezone=America/New_York", writeFile(t, "a.jsonl", text), "--table", "exact")
			equal(t, server.query(t, `SELECT big, at, tag = E'a\tb\\N', mood, score, hits FROM exact WHERE url = 'a.com/1'`), want)
		}
		equal(t, server.query(t, "SELECT big > 0, length(tag), mood FROM exact WHERE url = 'a.com/2'"), "(t,36,calm)")
	})
	t.Run("no link is cut or dropped", func(t *testing.T) {
		server.exec(t, `CREATE DOMAIN short AS varchar(20); CREATE TABLE cut (url short, url_hash bytea UNIQUE);
			CREATE TABLE loose (url text, url_hash bytea); CREATE TABLE picky (url text, url_hash bytea UNIQUE);
			CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
			CREATE TRIGGER refuse BEFORE INSERT ON picky FOR EACH ROW EXECUTE FUNCTION refuse()`)
		for table, want := range map[string]string{"cut": "value too long", "loose": "needs a unique index", "picky": "no duplicates"} {
			mustFail(t, want, "import", server.url, "testdata/pocket.csv", "--table", table)
		}
	})
	t.Run("another program adds a key meanwhile", func(t *testing.T) {
		cmd := process(t, "import", server.url, "-", "--table", "raced")
		var out strings.Builder
		cmd.Stdout = &out
		stdin, _ := cmd.StdinPipe()
		noError(t, cmd.Start())
		_, err := io.WriteString(stdin, manyLinks(12_000))
		noError(t, err)
		eventually(t, "the table is made", func() bool { return server.query(t, "SELECT to_regclass('raced') IS NULL") == "(f)" })
		server.exec(t, "INSERT INTO raced (url, url_key, url_hash) VALUES ('b.com/1', '', substr(sha256('https://b.com/1'), 1, 16))")
		_, err = io.WriteString(stdin, "https://b.com/1\nhttps://b.com/2\n")
		noError(t, errors.Join(err, stdin.Close(), cmd.Wait()))
		equal(t, out.String(), "24002 read: 12001 new, 12001 duplicate, 0 not a URL\n")
	})
	t.Run("libpq's options and few rights", func(t *testing.T) {
		server.exec(t, "CREATE USER bob PASSWORD 'x'; REVOKE TEMP ON DATABASE postgres FROM public; GRANT SELECT, INSERT ON links, _canonurl_keys TO bob")
		url, file := fmt.Sprintf("postgres://bob:x@db.invalid:%d/postgres?hostaddr=127.0.0.1&keepalives=1", server.port), writeFile(t, "a.txt", "c.com/1")
		equal(t, mustRun(t, "import", url, file), "1 read: 1 new, 0 duplicate, 0 not a URL\n")
		mustFail(t, "missing.crt: no such file", "import", url+"&sslmode=verify-full&sslrootcert=missing.crt", file)
		mustFail(t, "sslcrl is not supported", "import", url+"&sslcrl=a.crl", file)
	})
	t.Run("passwords stay out of messages", func(t *testing.T) {
		address := fmt.Sprintf("127.0.0.1:%d", server.port)
		for _, url := range []string{
			"postgres://ann:wrong-s3cret@" + address + "/postgres", server.url + "x", server.url + "?sslmode=x",
			"postgres://ann:s3cret%@" + address, "postgres://" + address + "/postgres?user=ann&password=wrong-s3cret",
			"postgres://" + address + "/s3cret@" + address, "postgres://" + address + "?s3cret@" + address,
		} {
			for _, args := range [][]string{{"import", url, "testdata/pocket.csv"}, {"import", missingDatabase(t), url}} {
				if res := run(t, "", args...); res.code == 0 || strings.Contains(res.stdout+res.stderr, postgresPassword) {
					t.Errorf("canonurl %q: %+v", args, res)
				}
			}
		}
	})
}

// startShards sets up a coordinator and two shards with the SQL of the manual.
func startShards(t *testing.T) (coordinator postgresServer, shards [2]postgresServer) {
	t.Helper()
	page, err := os.ReadFile("../../docs/servers.md")
	noError(t, err)
	scripts := regexp.MustCompile("(?s)```postgresql\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	replacements := []string{"'secret'", "'" + postgresPassword + "'", "'crawl'", "'postgres'"}
	for i := range shards {
		shards[i] = startPostgres(t)
		shards[i].exec(t, scripts[0][1])
		replacements = append(replacements, fmt.Sprintf("'shard%d.internal'", i), fmt.Sprintf("'127.0.0.1', port '%d'", shards[i].port))
	}
	coordinator = startPostgres(t)
	coordinator.exec(t, strings.NewReplacer(replacements...).Replace(scripts[1][1]))
	return coordinator, shards
}

func TestImportIntoShards(t *testing.T) {
	t.Parallel()
	coordinator, shards := startShards(t)
	text := manyLinks(12_000)
	file := writeFile(t, "links.txt", text)
	checkAndEmpty := func(t *testing.T) {
		t.Helper()
		equal(t, coordinator.query(t, "SELECT count(*), count(DISTINCT url_key), bool_and(url = url_key) FROM links"), "(12000,12000,t)")
		for _, shard := range shards {
			equal(t, shard.query(t, "SELECT count(*) > 5000 FROM links"), "(t)")
			shard.exec(t, "TRUNCATE links")
		}
	}

	t.Run("two loaders at once", func(t *testing.T) {
		equal(t, fmt.Sprint(importAtOnce(t, coordinator.url, file)), "12000")
		checkAndEmpty(t)
	})
	t.Run("one killed and run again", func(t *testing.T) {
		cmd := process(t, "import", coordinator.url, "-")
		stdin, _ := cmd.StdinPipe()
		noError(t, cmd.Start())
		_, err := io.WriteString(stdin, text[:len(text)*2/5])
		noError(t, err)
		eventually(t, "rows arrive", func() bool { return coordinator.query(t, "SELECT count(*) FROM links") != "(0)" })
		noError(t, cmd.Process.Kill())
		_ = cmd.Wait()
		mustRun(t, "import", coordinator.url, file)
		checkAndEmpty(t)
	})
	t.Run("from a keyed table", func(t *testing.T) {
		db := missingDatabase(t)
		mustRun(t, "import", db, file)
		mustRun(t, "import", coordinator.url, db)
		checkAndEmpty(t)
	})
	t.Run("shards that would lose or repeat links are refused", func(t *testing.T) {
		mustFail(t, "add the column", "import", coordinator.url, "testdata/pocket.csv")
		shards[0].exec(t, "CREATE UNIQUE INDEX other ON links (length(url))")
		mustFail(t, "no duplicates", "import", coordinator.url, file)
		shards[0].exec(t, "DROP INDEX other; ALTER TABLE links DROP CONSTRAINT links_pkey")
		mustRun(t, "import", coordinator.url, file)
		mustFail(t, "needs a unique index", "import", coordinator.url, file)
	})
}
