package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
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
		equal(t, server.query(t, "SELECT * FROM s._canonurl_keys"), "(typed,strict,1)")
	})
	t.Run("other keys are refused", func(t *testing.T) {
		server.exec(t, "UPDATE s._canonurl_keys SET version = 99; CREATE TABLE own AS SELECT 'https://a.com' AS url, 'x'::bytea AS url_hash")
		mustFail(t, "keys of format 99", "import", server.url, "testdata/pocket.csv", "--table", "s.typed")
		mustFail(t, "no recorded rules", "import", server.url, "testdata/pocket.csv", "--table", "own")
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
		mustFail(t, "needs a unique index", "import", coordinator.url, file)
	})
}
