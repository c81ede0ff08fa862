package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestEveryVerbHasAnExample(t *testing.T) {
	for _, verb := range newRootCommand().Commands() {
		_, examples, _ := strings.Cut(mustRun(t, verb.Name(), "--help"), "Examples:")
		if !strings.Contains(examples, "canonurl "+verb.Name()) {
			t.Errorf("the help of %s has no example", verb.Name())
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	for want, args := range map[string][]string{
		"key format 2":     {"--version"},
		"__start_canonurl": {"completion", "bash"},
		"loose":            {"__complete", "key", "--rules", ""},
	} {
		if got := mustRun(t, args...); !strings.Contains(got, want) {
			t.Errorf("canonurl %q printed %.100q, without %q", args, got, want)
		}
	}
}

func TestMistakesInUsageExitWith2(t *testing.T) {
	for _, args := range [][]string{
		{"nonsense"}, {"explain"}, {"key", "--nonsense"}, {"key", "--rules", "nonsense"}, {"sql", "--csv", "--json", ":memory:", "SELECT 1"},
	} {
		if res := run(t, "", args...); res.code != exitUsage || res.stdout != "" || !strings.Contains(res.stderr, "--help") {
			t.Errorf("canonurl %q: %+v", args, res)
		}
	}
}

func TestMisplacedPasswordsAreHidden(t *testing.T) {
	const server = "postgres://ann:s3cret@localhost/db"
	for _, args := range [][]string{
		{server}, {"sql", server, "SELECT 1"}, {"key", "--rules", server}, {"key", "--unique=" + server},
		{"sql", "host=localhost password=s3cret", "SELECT 1"},
	} {
		if res := run(t, "", args...); res.code == 0 || strings.Contains(res.stdout+res.stderr, "s3cret") {
			t.Errorf("canonurl %q: %+v", args, res)
		}
	}
}

func TestLibrariesLeaveOutTheCommandsDependencies(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "../../canon", "../../sqlfunc", "../../migrate").CombinedOutput()
	if err != nil || strings.Contains(string(out), "pgx") || strings.Contains(string(out), "cobra") {
		t.Errorf("%v: %s", err, out)
	}
}
