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
	contenders: func(t *trial) []contender {
		file := t.path("source.db")
		db := t.source(sqlfunc.DriverName, file)
		inShell := t.shell(file)
		return []contender{
			scan(db, "driver, count(url)", "url"),
			scan(db, "driver, canonical_url", "canonical_url(url)"),
			{name: "shell, count(url)", run: func() error { return inShell(scanQuery("url")) }},
			{name: "shell, canonical_url", run: func() error { return inShell(scanQuery("canonical_url(url)")) }},
		}
	},
	ratios: []ratio{{
		label: "added cost, extension / driver", target: "≤ 1.5",
		of: "shell, canonical_url", ofOverhead: "shell, count(url)", to: "driver, canonical_url", toOverhead: "driver, count(url)",
	}},
}

// shell starts one sqlite3 for all rounds, and returns a function that runs a one-row query in it.
func (t *trial) shell(database string) func(query string) error {
	if !t.require("sqlite3") {
		return nil
	}
	library := t.build("canonurl.so", "./sqlfunc/loadable", "-buildmode=c-shared")
	command := exec.Command("sqlite3", "-bail", "-init", os.DevNull, "-cmd", ".load '"+library+"'", database)
	command.Stderr = os.Stderr
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if !t.check(errors.Join(inputErr, outputErr)) || !t.check(command.Start()) {
		return nil
	}
	t.cleanups = append(t.cleanups, command.Wait, input.Close)
	rows := bufio.NewReader(output)
	return func(query string) error {
		if _, err := io.WriteString(input, query+";\n"); err != nil {
			return err
		}
		_, err := rows.ReadString('\n')
		return err
	}
}
