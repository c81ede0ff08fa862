package speed

import (
	"bytes"
	"database/sql"
	"io"
	"os"
	"os/exec"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/sqlfunc"
)

var startSection = section{
	name: "start", title: "Starting a process, ns (target under 10,000,000)", inputs: firstCorpus,
	contenders: func(t *trial) ([]contender, error) {
		canonurl, err := t.canonurl()
		return []contender{
			{name: "canonurl key URL", units: 1, run: command(canonurl, "key", t.urls[0])},
			{name: "true", units: 1, run: command("true")},
		}, err
	},
}

var pipeSection = section{
	name: "pipe", title: "Filters on a pipe, ns a line", inputs: stretchedCorpora,
	contenders: func(t *trial) ([]contender, error) {
		canonurl, links, err := t.commandAndLinks()
		if err != nil {
			return nil, err
		}
		text, err := os.ReadFile(links)
		if err != nil {
			return nil, err
		}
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
		}, nil
	},
	ratios: []ratio{{label: "key / Append", target: "≤ 1.5", of: "canonurl key", to: "canon.Append"}},
}

var verbsSection = section{
	name: "verbs", title: "The other commands, ns a row", inputs: stretchedCorpora,
	contenders: func(t *trial) ([]contender, error) {
		canonurl, links, err := t.commandAndLinks()
		if err != nil {
			return nil, err
		}
		original, folder := t.path("original.db"), t.path("work") // migrate leaves backups in the folder
		if _, err := t.source("sqlite3", original); err != nil {
			return nil, err
		}
		copied := t.path("work/copy.db")
		restore := func() error {
			if err := os.RemoveAll(folder); err != nil {
				return err
			}
			if err := os.Mkdir(folder, 0o700); err != nil {
				return err
			}
			return copyFile(original, copied)
		}
		// check and integrity_check read the file that migrate has left.
		return []contender{
			{name: "copy the table and index it", prepare: restore,
				run: executingIn(copied, `BEGIN; CREATE TABLE copy AS SELECT * FROM source; CREATE INDEX copy_url ON copy(url); COMMIT`)},
			{name: "canonurl dupes", run: command(canonurl, "dupes", original, "source")},
			{name: "canonurl migrate", prepare: restore, run: command(canonurl, "migrate", copied, "source", "--keep", "first")},
			{name: "canonurl check", run: command(canonurl, "check", copied)},
			{name: "PRAGMA integrity_check", run: executingIn(copied, `SELECT count(*) FROM pragma_integrity_check`)},
			{name: "canonurl routes", run: command(canonurl, "routes", links)},
		}, nil
	},
	ratios: []ratio{
		{label: "migrate, with its backup / copy", of: "canonurl migrate", to: "copy the table and index it"},
		{label: "check / integrity_check", target: "≤ 1.5", of: "canonurl check", to: "PRAGMA integrity_check"},
	},
}

func command(name string, args ...string) func() error {
	return func() error { return run(exec.Command(name, args...)) }
}

// executingIn opens the file afresh for each run, as a command does.
func executingIn(path, query string) func() error {
	return func() error {
		db, err := sql.Open(sqlfunc.DriverName, path)
		if err != nil {
			return err
		}
		defer db.Close()
		return executing(db, query)()
	}
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}
