package recipes_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	gomigrate "github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database/sqlite3"
	"github.com/golang-migrate/migrate/v4/source/iofs"

	"github.com/canonurl/canonurl/sqlfunc"
)

func migrateUp(path string, migrations fs.FS) error {
	db := must(sql.Open(sqlfunc.DriverName, path+"?_foreign_keys=off"))
	defer db.Close()
	source := must(iofs.New(migrations, "."))
	target := must(sqlite3.WithInstance(db, &sqlite3.Config{}))
	migrator := must(gomigrate.NewWithInstance("iofs", source, "sqlite3", target))
	if err := migrator.Up(); errors.Is(err, gomigrate.ErrNoChange) {
		return nil
	} else if err != nil {
		return err
	}
	var orphans int
	check(db.QueryRow(`SELECT count(*) FROM pragma_foreign_key_check`).Scan(&orphans))
	if orphans > 0 {
		return fmt.Errorf("%d rows break a foreign key", orphans)
	}
	return nil
}

func Example_golangMigrate() {
	dir := must(os.MkdirTemp("", "recipe"))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "links.db")
	migrations := linkMigrations()
	second := migrations[keyMigration]

	// The first release of the program has no key.
	delete(migrations, keyMigration)
	check(migrateUp(path, migrations))
	db := must(sqlfunc.Open(path + "?_foreign_keys=on"))
	defer db.Close()
	db.MustExec(`INSERT INTO links (id, url) VALUES (7, 'https://example.com/a'); INSERT INTO tags VALUES (7, 'go')`)

	migrations[keyMigration] = second
	for range 2 {
		check(migrateUp(path, migrations))
	}

	var tagged []string
	db.MustExec(`INSERT INTO links (url) VALUES ('https://example.com/a/') ON CONFLICT (url_key) DO NOTHING`)
	check(db.Select(&tagged, `SELECT url_key || ' ' || coalesce(tag, 'untagged') FROM links LEFT JOIN tags ON link_id = id`))
	fmt.Println(tagged)
	_, err := db.Exec(`INSERT INTO tags VALUES (8, 'of no link')`)
	fmt.Println(err)
	// Output:
	// [https://example.com/a go]
	// FOREIGN KEY constraint failed
}
