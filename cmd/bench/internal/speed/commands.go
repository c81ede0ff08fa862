package speed

import (
	"bufio"
	"bytes"
	"database/sql"
	"errors"
	"io"
	"os"
	"os/exec"

	"github.com/canonurl/canonurl/canon"
)

var startSection = section{
	name: "start", title: "Starting a process, ns (target under 10,000,000)", inputs: firstCorpus,
	contenders: func(t *trial) []contender {
		return []contender{
			{name: "canonurl key URL", units: 1, run: command(t.canonurl(), "key", t.urls[0])},
			{name: "true", units: 1, run: command("true")},
		}
	},
}

var pipeSection = section{
	name: "pipe", title: "Filters on a pipe, ns a line", inputs: stretchedCorpora,
	contenders: func(t *trial) []contender {
		canonurl := t.canonurl()
		text, err := os.ReadFile(t.file("links.txt", t.urls))
		t.check(err)
		piping := func(label, name string, args ...string) contender {
			return contender{name: label, run: func() error {
				filter := exec.Command(name, args...)
				filter.Stdin, filter.Stdout = bytes.NewReader(text), io.Discard // both become pipes
				return run(filter)
			}}
		}
		return []contender{
			piping("cat", "cat"),
			t.appending("canon.Append", canon.Append),
			piping("canonurl key", canonurl, "key"),
			piping("canonurl key --unique", canonurl, "key", "--unique"),
			piping("canonurl pattern", canonurl, "pattern"),
		}
	},
	ratios: []ratio{{label: "key / Append", target: "≤ 1.5", of: "canonurl key", to: "canon.Append"}},
}

var importSection = section{
	name: "import", title: "Import into a new file, ns a link", inputs: stretchedCorpora,
	contenders: func(t *trial) []contender {
		links, database := t.file("links.txt", t.urls), t.path("links.db")
		remove := func() error { return os.RemoveAll(database) }
		return []contender{
			{name: "canonurl import", prepare: remove, run: command(t.canonurl(), "import", database, links)},
			{name: "recipe, a prepared loop", prepare: remove, run: func() error { return importWithRecipe(database, links) }},
		}
	},
	ratios: []ratio{{label: "recipe / import", target: "≥ 2", of: "recipe, a prepared loop", to: "canonurl import"}},
}

// importWithRecipe has go-sqlite3's default journal and durability, as the command has.
func importWithRecipe(database, links string) error {
	file, err := os.Open(links)
	if err != nil {
		return err
	}
	defer file.Close()
	db, err := sql.Open(recipeDriver, database)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(keyedTable("recipe(url)")); err != nil {
		return err
	}
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, canon.MaxLength)
	err = insertAll(db, `INSERT OR IGNORE INTO links(url) VALUES (?)`, func(yield func(string) bool) {
		for lines.Scan() {
			if !yield(lines.Text()) {
				return
			}
		}
	})
	return errors.Join(err, lines.Err())
}

var verbsSection = section{
	name: "verbs", title: "The other commands, ns a row", inputs: stretchedCorpora,
	contenders: func(t *trial) []contender {
		canonurl, original, copied := t.canonurl(), t.path("original.db"), t.path("copy.db")
		source := t.source("sqlite3", original)
		restore := func() error {
			if err := os.RemoveAll(copied); err != nil {
				return err
			}
			_, err := source.Exec(`VACUUM INTO ?`, copied)
			return err
		}
		return []contender{
			{name: "copy the table and index it", prepare: restore, run: func() error {
				db, err := sql.Open("sqlite3", copied)
				if err != nil {
					return err
				}
				defer db.Close()
				return executing(db, `BEGIN; CREATE TABLE copy AS SELECT * FROM source; CREATE INDEX copy_url ON copy(url); COMMIT`)()
			}},
			{name: "canonurl dupes", run: command(canonurl, "dupes", original, "source")},
			{name: "canonurl migrate", prepare: restore, run: command(canonurl, "migrate", copied, "source", "--keep", "first")},
			{name: "canonurl check", run: command(canonurl, "check", copied)},
			{name: "canonurl routes", run: command(canonurl, "routes", t.file("links.txt", t.urls))},
		}
	},
	ratios: []ratio{{label: "migrate / copy", of: "canonurl migrate", to: "copy the table and index it"}},
}

func command(name string, args ...string) func() error {
	return func() error { return run(exec.Command(name, args...)) }
}
