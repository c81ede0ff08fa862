package speed

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"

	"github.com/canonurl/canonurl/sqlfunc"
)

var extensionSection = section{
	name: "extension", title: "The extension in the sqlite3 shell, ns a row",
	contenders: func(t *trial) ([]contender, error) {
		file := t.path("source.db")
		db, err := t.source(sqlfunc.DriverName, file)
		if err != nil {
			return nil, err
		}
		inShell, err := t.shell(file)
		if err != nil {
			return nil, err
		}
		return []contender{
			scan(db, "driver, count(url)", "url"),
			scan(db, "driver, canonical_url", "canonical_url(url)"),
			{name: "shell, count(url)", run: func() error { return inShell(scanQuery("url")) }},
			{name: "shell, canonical_url", run: func() error { return inShell(scanQuery("canonical_url(url)")) }},
		}, nil
	},
	ratios: []ratio{{
		label: "added cost, extension / driver", target: "≤ 1.5",
		of: "shell, canonical_url", ofOverhead: "shell, count(url)", to: "driver, canonical_url", toOverhead: "driver, count(url)",
	}},
}

// shell starts one sqlite3 for all rounds, and returns a function that runs a one-row query in it.
func (t *trial) shell(database string) (func(query string) error, error) {
	library, err := t.build("canonurl.so", "./sqlfunc/loadable", "-buildmode=c-shared")
	if err != nil {
		return nil, err
	}
	command := exec.Command("sqlite3", "-bail", "-init", os.DevNull, "-cmd", ".load '"+library+"'", database)
	command.Stderr = os.Stderr
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	t.cleanups = append(t.cleanups, command.Wait, input.Close)
	rows := bufio.NewReader(output)
	return func(query string) error {
		if _, err := io.WriteString(input, query+";\n"); err != nil {
			return err
		}
		_, err := rows.ReadString('\n')
		return err
	}, nil
}
