package speed

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A trial holds what one section needs for one corpus. It remembers the first error in setting up.
type trial struct {
	corpus
	binaries string // a folder that outlives the trial
	scratch  string
	cleanups []func() error
	err      error
}

func (t *trial) check(err error) bool {
	t.err = cmp.Or(t.err, err)
	return t.err == nil
}

func (t *trial) close() {
	for _, cleanup := range slices.Backward(t.cleanups) {
		_ = cleanup()
	}
}

// path names a file that is removed after the trial.
func (t *trial) path(name string) string {
	if t.scratch == "" {
		var err error
		if t.scratch, err = os.MkdirTemp(t.binaries, "trial"); t.check(err) {
			t.cleanups = append(t.cleanups, func() error { return os.RemoveAll(t.scratch) })
		}
	}
	return filepath.Join(t.scratch, name)
}

func (t *trial) file(name string, lines []string) string {
	path := t.path(name)
	t.check(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

// require makes the section skip if the program is not installed.
func (t *trial) require(program string) bool {
	_, err := exec.LookPath(program)
	return t.check(err)
}

// build compiles a package of the main module, once in a run.
func (t *trial) build(name, folder, flag string) string {
	path := filepath.Join(t.binaries, name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/canonurl/canonurl").Output()
	if err != nil {
		t.check(fmt.Errorf("run this from cmd/bench, so that it can build %s: %w", name, err))
		return path
	}
	t.check(run(exec.Command("go", "build", "-C", strings.TrimSpace(string(root)), flag, "-o", path, folder)))
	return path
}

func (t *trial) canonurl() string {
	return t.build("canonurl", "./cmd/canonurl", "-tags=sqlite_fts5")
}

func run(command *exec.Cmd) error {
	var messages bytes.Buffer
	command.Stderr = &messages
	if err := command.Run(); err != nil {
		return fmt.Errorf("%w: %.1000s", err, messages.Bytes())
	}
	return nil
}
