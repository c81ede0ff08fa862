#!/bin/sh
# Makes the files of this folder, and the PostgreSQL dump, with the release that had key format 1.
# They stand for users' files, so run this only to add one.
#
#   make.sh [postgres://USER@HOST/EMPTY_DATABASE]
#
# It builds that release from the repository's history, unless RELEASED names its command.
set -eu
cd "$(dirname "$0")"
root=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [ -z "${RELEASED:-}" ]; then
	RELEASED=$work/canonurl
	git -C "$root" archive ce04535 | tar -x -C "$work"
	go build -C "$work" -tags sqlite_fts5 -o "$RELEASED" ./cmd/canonurl
fi

# create NAME BEFORE [AFTER] makes NAME.sqlite from SQL that runs before and after links.sql.
create() {
	db=$1.sqlite
	rm -f "$db"
	"$RELEASED" sql --create "$db" "PRAGMA page_size = 512; $2; $(cat links.sql)
${3:-}"
}

table='CREATE TABLE links (id INTEGER PRIMARY KEY, url TEXT NOT NULL, title TEXT'
stored='url_key TEXT GENERATED ALWAYS AS (canonical_url(url)) STORED'
index='CREATE UNIQUE INDEX links_url_key ON links (url_key)'
guard="CREATE TRIGGER links_url_key_guard BEFORE UPDATE ON links
WHEN OLD.url_key IS NOT canonical_url(OLD.url)
BEGIN
  SELECT RAISE(ABORT, 'links.url_key is stale: run canonurl migrate to renew it');
END"

create key "$table)"
"$RELEASED" migrate "$db" links

create hash "$table)"
"$RELEASED" migrate "$db" links --hash

create pattern "$table)"
"$RELEASED" migrate "$db" links --pattern

# Row 9 is merged into row 4, from which format 2 tells it apart, and row 10 into row 1.
create merged "$table); CREATE TABLE notes (id INTEGER PRIMARY KEY, link_id REFERENCES links ON DELETE CASCADE)" \
	"INSERT INTO links (id, url) VALUES (9, 'https://example.com/changelog#v1.3.0'), (10, 'https://example.com/a/');
INSERT INTO notes SELECT id, id FROM links"
"$RELEASED" migrate "$db" links --keep first

# Rows 9 to 12 are merged into rows on other hosts. Format 2 tells row 9 from its survivor, and merges that of row 12 again.
create aliases "$table)" "INSERT INTO links (id, url) VALUES
  (9, 'https://www.google.com/url?q=https%3A%2F%2Fexample.com%2Fchangelog%23v1.3.0'), (10, 'https://model.pt'),
  (11, 'https://www.google.com/url?q=https://example.com/a'), (12, 'https://www.google.com/url?q=https://github.com/ann/tool')"
"$RELEASED" migrate "$db" links --keep first

create taken-off "$table)"
"$RELEASED" migrate "$db" links
"$RELEASED" undo "$db" links --key-only

create url-primary-key "CREATE TABLE links (id INTEGER, url TEXT PRIMARY KEY, title TEXT) WITHOUT ROWID"
"$RELEASED" migrate "$db" links

# That release held rows only when keys changed under it. Relabelling a strict key as a default one does that.
create held "$table)" "INSERT INTO links (id, url) VALUES (9, 'https://example.com/a/')"
"$RELEASED" migrate "$db" links --rules strict
"$RELEASED" sql "$db" "UPDATE _canonurl_keys SET rules = 'default'; PRAGMA writable_schema = ON;
UPDATE sqlite_master SET sql = replace(sql, ', ''strict''', '')"
"$RELEASED" migrate "$db" links

create guarded "$table, $stored); $index; $guard"
create unguarded "$table, $stored UNIQUE)"
create virtual "$table, url_key AS (canonical_url(url))); $index"
create expression "$table, url_key AS (coalesce(canonical_url(trim(url)), url)) STORED, folded AS (upper(url_key)) STORED); $index;
CREATE INDEX links_folded ON links (folded)"
create index "$table); CREATE UNIQUE INDEX links_url_key ON links (canonical_url(url));
CREATE INDEX links_route ON links (url_pattern(url) DESC, id)"
create referenced "$table, $stored NOT NULL); $index; $guard;
CREATE TABLE bodies (page TEXT PRIMARY KEY REFERENCES links (url_key) ON DELETE CASCADE, link_id)" \
	"INSERT INTO bodies SELECT url_key, id FROM links"
create repeated-field "$table, url_key TEXT AS (canonical_url(url, '{\"drop\":[\"a\"],\"Drop\":[\"b\"]}')) STORED); $index"

if [ $# -gt 0 ]; then
	"$RELEASED" sql key.sqlite --csv 'SELECT url, id AS title FROM links ORDER BY id' >"$work/links.csv"
	"$RELEASED" import "$1" "$work/links.csv"
	pg_dump --no-owner --no-privileges --inserts "$1" | grep -Ev '^(--|\\|SET |SELECT pg_catalog.set_config|$)' \
		>"$root/cmd/canonurl/testdata/postgres-format-1.sql"
fi
