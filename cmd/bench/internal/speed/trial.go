package speed

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A trial holds what one section needs for one corpus.
type trial struct {
	corpus
	binaries string // a folder that outlives the trial
	scratch  string // a folder that does not
	cleanups []func() error
}

func newTrial(c corpus, binaries string) (*trial, error) {
	scratch, err := os.MkdirTemp(binaries, "trial")
	return &trial{corpus: c, binaries: binaries, scratch: scratch}, err
}

func (t *trial) close() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		_ = cleanup()
	}
	_ = os.RemoveAll(t.scratch)
}

// path names a file that is removed after the trial.
func (t *trial) path(name string) string { return filepath.Join(t.scratch, name) }

// file writes lines to t.path(name).
func (t *trial) file(name string, lines []string) (string, error) {
	return t.path(name), os.WriteFile(t.path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

// open returns a pool of one connection.
func (t *trial) open(driver, dsn string) (*sql.DB, error) {
	db, err := sql.Open(driver, dsn)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	t.cleanups = append(t.cleanups, db.Close)
	return db, nil
}

// source opens a database and stores the corpus in its table source.
func (t *trial) source(driver, dsn string) (*sql.DB, error) {
	db, err := t.open(driver, dsn)
	if err != nil {
		return nil, err
	}
	if _, err := db.Exec(`CREATE TABLE source(url TEXT)`); err != nil {
		return nil, err
	}
	return db, insertAll(db, `INSERT INTO source VALUES (?)`, slices.Values(t.urls))
}

// build compiles a package of the main module, once in a run.
func (t *trial) build(name, folder, flag string) (string, error) {
	path := filepath.Join(t.binaries, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/canonurl/canonurl").Output()
	if err != nil {
		return "", fmt.Errorf("run this from cmd/bench, so that it can build %s: %w", name, err)
	}
	return path, run(exec.Command("go", "build", "-C", strings.TrimSpace(string(root)), flag, "-o", path, folder))
}

func (t *trial) canonurl() (string, error) {
	return t.build("canonurl", "./cmd/canonurl", "-tags=sqlite_fts5")
}

// commandAndLinks returns the paths of the command, and of a file that holds the corpus.
func (t *trial) commandAndLinks() (canonurl, links string, err error) {
	canonurl, err = t.canonurl()
	if err != nil {
		return "", "", err
	}
	links, err = t.file("links.txt", t.urls)
	return canonurl, links, err
}

func run(command *exec.Cmd) error {
	var messages bytes.Buffer
	command.Stderr = &messages
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w: %.1000s", err, messages.Bytes())
	}
	return nil
}
