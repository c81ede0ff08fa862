package main

import (
	"fmt"
	"os"
	"regexp"
	"testing"
)

// format1Dump returns the dump of a table that the release with key format 1 imported.
func format1Dump(t *testing.T) string {
	t.Helper()
	dump, err := os.ReadFile("testdata/postgres-format-1.sql")
	noError(t, err)
	return string(dump)
}

const (
	heldLinks     = "SELECT string_agg(id::text, ' ' ORDER BY id) FROM links WHERE url_key LIKE 'held:%'"
	linkContents  = "SELECT id, url, title FROM links ORDER BY id"
	hashesAreSane = "SELECT bool_and(url_hash = substr(sha256(url_key::bytea), 1, 16)) FROM links"
	renewedLinks  = `links renewed: 6 rows with another key
  2 duplicates held, and nothing removed; to merge: run this again with --keep first
  1 row with no URL held under a stand-in key
`
)

// expectRenewed checks the rows of the dump after a renewal, and takes them through a merge and back.
func expectRenewed(t *testing.T, server postgresServer, contents string) {
	t.Helper()
	equal(t, server.query(t, linkContents), contents)
	equal(t, server.query(t, heldLinks), `("3 5 7")`)
	equal(t, server.query(t, hashesAreSane), "(t)")
	expectParts(t, mustRun(t, "migrate", server.url, "links"), "links is up to date")

	links := "https://github.com/ANN/tool\nhttps://example.com/changelog#v1.2.0\nhttps://example.com/changelog\n"
	expectParts(t, run(t, links, "import", server.url, "-").stdout, "1 new, 2 duplicate")
	server.exec(t, "DELETE FROM links WHERE url = 'https://example.com/changelog'")

	expectParts(t, mustRun(t, "migrate", server.url, "links", "--keep", "last"), "2 duplicates archived in _canonurl_archive_links")
	equal(t, server.query(t, "SELECT id FROM _canonurl_archive_links ORDER BY id"), "(2)\n(6)")
	equal(t, server.query(t, heldLinks), "(5)")
	server.exec(t, "INSERT INTO links OVERRIDING SYSTEM VALUE SELECT * FROM _canonurl_archive_links; DROP TABLE _canonurl_archive_links")
	equal(t, server.query(t, linkContents), contents)
}

func TestRenewPostgres(t *testing.T) {
	t.Parallel()
	server := startPostgres(t)
	mustFail(t, "no such table", "migrate", server.url, "links")
	server.exec(t, format1Dump(t)+"CREATE TABLE notes (link bigint REFERENCES links ON DELETE CASCADE); INSERT INTO notes SELECT id FROM links")
	contents := server.query(t, linkContents)

	mustFail(t, "canonurl migrate", "import", server.url, "testdata/pocket.csv")
	mustFail(t, "name the table", "migrate", server.url)
	mustFail(t, "no recorded rules", "migrate", server.url, "notes")
	mustFail(t, "table notes refers to links", "migrate", server.url, "links", "--keep", "first")
	expectParts(t, mustRun(t, "migrate", server.url, "links", "--dry-run"), "links would be renewed: 6 rows")
	server.exec(t, `CREATE TABLE bodies (hash bytea CONSTRAINT page REFERENCES links (url_hash) ON UPDATE SET NULL, link bigint);
		INSERT INTO bodies SELECT url_hash, id FROM links`)
	mustFail(t, "page of table bodies", "migrate", server.url, "links")
	server.exec(t, "ALTER TABLE bodies DROP CONSTRAINT page, ADD FOREIGN KEY (hash) REFERENCES links (url_hash) ON UPDATE CASCADE")
	equal(t, mustRun(t, "migrate", server.url, "links"), renewedLinks)
	equal(t, server.query(t, "SELECT count(*) FROM notes"), "(8)")
	equal(t, server.query(t, "SELECT count(*) FROM bodies JOIN links ON hash = url_hash AND link = id"), "(8)")
	server.exec(t, "DROP TABLE notes, bodies; CREATE TABLE visits (link_id bigint)")
	mustFail(t, "table visits refers to links", "migrate", server.url, "links", "--keep", "first")
	server.exec(t, "DROP TABLE visits")
	expectRenewed(t, server, contents)

	t.Run("a writer with the old format stores a held URL again", func(t *testing.T) {
		server.exec(t, "INSERT INTO links (url, url_key, url_hash) SELECT url, url, 'old' || id::text::bytea FROM links WHERE id IN (2, 3)")
		expectParts(t, mustRun(t, "migrate", server.url, "links"), "4 duplicates held")
		expectParts(t, mustRun(t, "migrate", server.url, "links"), "links is up to date")
	})
	t.Run("a newer format is left alone", func(t *testing.T) {
		server.exec(t, "UPDATE _canonurl_keys SET version = 99")
		mustFail(t, "newer release", "migrate", server.url, "links")
	})
}

func TestRenewShards(t *testing.T) {
	t.Parallel()
	coordinator, shards := startShards(t)
	for _, server := range append(shards[:], coordinator) {
		server.exec(t, "ALTER TABLE links ADD title text")
	}
	// The dump's rows go to the shards that the same release would have sent them to.
	dump := regexp.MustCompile(`\b(public\.)?links\b( |;|\n)`).ReplaceAllString(format1Dump(t), "dumped$2")
	coordinator.exec(t, dump)
	reset := func() {
		coordinator.exec(t, `DELETE FROM links; UPDATE _canonurl_keys SET version = 1;
			INSERT INTO links (id, url, url_key, url_hash, title) SELECT * FROM dumped`)
	}
	reset()
	contents := coordinator.query(t, linkContents)

	t.Run("rows that would lose something do not move", func(t *testing.T) {
		shards[1].exec(t, "ALTER TABLE links ADD body text")
		mustFail(t, "the column body would be lost", "migrate", coordinator.url, "links")
		shards[1].exec(t, "ALTER TABLE links DROP body; CREATE TABLE notes (link bytea REFERENCES links ON DELETE CASCADE)")
		mustFail(t, "the foreign key notes_link_fkey", "migrate", coordinator.url, "links")
		shards[1].exec(t, "DROP TABLE notes")
	})
	t.Run("in one run", func(t *testing.T) {
		equal(t, mustRun(t, "migrate", coordinator.url, "links"), renewedLinks)
		expectRenewed(t, coordinator, contents)
	})
	for i, shard := range shards {
		t.Run(fmt.Sprint("after shard ", i, " fails to commit"), func(t *testing.T) {
			reset()
			shard.exec(t, `CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''power cut''; END';
				CREATE CONSTRAINT TRIGGER fail AFTER INSERT OR DELETE ON links INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()`)
			mustFail(t, "power cut", "migrate", coordinator.url, "links")
			shard.exec(t, "DROP FUNCTION fail CASCADE")
			mustRun(t, "migrate", coordinator.url, "links")
			expectRenewed(t, coordinator, contents)
		})
	}
}
