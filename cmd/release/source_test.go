package main

import (
	"strings"
	"testing"
)

func TestVersionFromGit(t *testing.T) {
	for description, want := range map[string]string{
		"":                        "0.0.0-dev.0",
		"v1.2.10-0-gabc1234":      "1.2.10",
		"v1.2.19-3-gabc1234":      "1.2.20-dev.3",
		"v1.2.0-0-gabc1234-dirty": "1.2.1-dev.0",
		"v2.0.0-rc.1-0-gabc1234":  "2.0.0-rc.1",
		"v2.0.0-rc.1-12-g1234567": "2.0.0-rc.2.dev.12",
	} {
		if got := versionOf(description); got != want || !versionForm.MatchString(got) {
			t.Errorf("%q gives %q, want %q", description, got, want)
		}
	}
}

func TestBadOptionsAreRefusedBeforeBuilding(t *testing.T) {
	t.Setenv("CC", "false")
	out := t.TempDir()
	for want, args := range map[string][]string{
		"--out DIR":               {},
		`"1.2" is not a version`:  {"--out", out, "--version", "1.2"},
		`"1.2.0-next" is not`:     {"--out", out, "--version", "v1.2.0-next"},
		"[all unpacked] were all": {"--out", out, "--all", "--unpacked"},
	} {
		cmd := newCommand()
		cmd.SetArgs(args)
		if err := cmd.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", args, err, want)
		}
	}
}
