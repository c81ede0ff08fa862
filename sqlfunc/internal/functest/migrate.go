package functest

import (
	"testing"

	"github.com/canonurl/canonurl/migrate"
)

func migrateMergesAndUndoBringsRowsBack(t *testing.T, d driver) {
	db := d.open(t, TempFile(t))
	Exec(t, db, `PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF;
		CREATE TABLE links(id INTEGER PRIMARY KEY, url TEXT NOT NULL, saved DATETIME);
		CREATE TABLE notes(link_id INTEGER NOT NULL REFERENCES links ON DELETE CASCADE, note TEXT);
		INSERT INTO links VALUES (1, 'https://example.com/a', '2024-01-02'), (2, 'https://Example.com/a/#top', '2024-01-03 10:00'),
			(3, 'https://example.com/b', NULL);
		INSERT INTO notes VALUES (1, 'one'), (2, 'two'), (3, 'three')`)
	const contents = `SELECT group_concat(id || ' ' || note || ' ' || quote(saved), ', ')
		FROM (SELECT * FROM notes JOIN links ON id = link_id ORDER BY notes.rowid)`
	const original = `1 one '2024-01-02', 2 two '2024-01-03 10:00', 3 three NULL`
	key := migrate.Key{Table: "links", Column: "url", Keep: migrate.KeepFirst}

	if _, err := migrate.Plan(t.Context(), db, key); err != nil {
		t.Fatal(err)
	}
	Expect(t, db, original, contents)

	for range 2 {
		if _, err := migrate.Apply(t.Context(), db, key); err != nil {
			t.Fatal(err)
		}
		Exec(t, db, `INSERT OR IGNORE INTO links(url) VALUES ('example.com/b?utm_source=x')`)
		Expect(t, db, 2, `SELECT count(*) FROM links`)
		Expect(t, db, `1 one '2024-01-02', 1 two '2024-01-02', 3 three NULL`, contents)
	}
	if _, err := migrate.Check(t.Context(), db); err != nil {
		t.Error(err)
	}

	if _, err := migrate.Undo(t.Context(), db, key); err != nil {
		t.Fatal(err)
	}
	Expect(t, db, original, contents)
	Expect(t, db, 1, `PRAGMA foreign_keys`)
	Expect(t, db, "ok", `PRAGMA integrity_check`)
}
