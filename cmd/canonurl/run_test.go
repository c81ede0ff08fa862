package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain lets the test binary stand in for the command, for tests that need a process.
func TestMain(m *testing.M) {
	if os.Getenv("CANONURL_TEST_AS_COMMAND") != "" {
		main()
	}
	os.Exit(m.Run())
}

func process(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], args...)
	cmd.Env = append(os.Environ(), "CANONURL_TEST_AS_COMMAND=1")
	return cmd
}

type result struct {
	stdout, stderr string
	code           int
}

// run runs the command in this process.
func run(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	err := execute(t.Context(), append([]string{}, args...), strings.NewReader(stdin), &stdout, &stderr)
	code := exitCode(t.Context(), err, &stderr)
	return result{stdout.String(), stderr.String(), code}
}

// mustRun returns the standard output of a command that has to succeed.
func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	res := run(t, "", args...)
	if res.code != 0 {
		t.Fatalf("canonurl %q: exit %d: %s", args, res.code, res.stderr)
	}
	return res.stdout
}

// mustFail checks that a command fails with a message that holds want.
func mustFail(t *testing.T, want string, args ...string) {
	t.Helper()
	if res := run(t, "", args...); res.code == 0 || !strings.Contains(res.stderr, want) {
		t.Errorf("canonurl %q: exit %d, stderr %q; want a failure with %q", args, res.code, res.stderr, want)
	}
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// newDatabase returns the path of a new database on which script has run.
func newDatabase(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.db")
	mustRun(t, "sql", "--create", path, "--", script)
	return path
}

// query returns tab-separated rows, with no newline after the last.
func query(t *testing.T, db, sql string) string {
	t.Helper()
	return strings.TrimSuffix(mustRun(t, "sql", db, "--", sql), "\n")
}
