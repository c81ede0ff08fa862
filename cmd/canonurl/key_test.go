package main

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func TestKey(t *testing.T) {
	const lines = "\ufeffhttps://A.com/1/?utm_source=x\r\n\nTODO: read this\nhttps://a.com/1\nhttp://www.a.com/1"
	rulesFile := writeFile(t, "rules.json", `{"drop":["x"]}`)
	for name, c := range map[string]struct {
		stdin string
		args  []string
		want  string
	}{
		"a line out for each line in": {lines, nil, "https://a.com/1\n\n\nhttps://a.com/1\nhttp://www.a.com/1\n"},
		"unique":                      {lines, []string{"--unique"}, "https://a.com/1\nhttp://www.a.com/1\n"},
		"arguments and input":         {"b.com/2\n", []string{"a.com/1", "-", "c.com/3"}, "https://a.com/1\nhttps://b.com/2\nhttps://c.com/3\n"},
		"a profile after the URL":     {"", []string{"https://A.com/1/", "--rules", "strict"}, "https://a.com/1/\n"},
		"rules in a file":             {"a.com/?x=1&y=2", []string{"--rules", rulesFile}, "https://a.com?y=2\n"},
		"a line past the limit":       {"a.com/" + strings.Repeat("x", 10*canon.MaxLength) + "\nb.com", nil, "\nhttps://b.com\n"},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, run(t, c.stdin, append([]string{"key"}, c.args...)...).stdout, c.want)
		})
	}
}

func TestKeyKeepsTheOrderOfManyLines(t *testing.T) {
	var in, want strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&in, "https://A.com/%d/\n", i)
		fmt.Fprintf(&want, "https://a.com/%d\n", i)
	}
	if run(t, in.String(), "key").stdout != want.String() {
		t.Error("the keys differ")
	}
}

func TestKeySaysWhyAnArgumentHasNone(t *testing.T) {
	_, reason := canon.URL("/relative")
	if res := run(t, "", "key", "/relative"); res.stdout != "\n" || !strings.Contains(res.stderr, reason.Error()) {
		t.Errorf("%+v", res)
	}
}

func TestKeyAnswersBeforeItsInputEnds(t *testing.T) {
	cmd := process(t, "key")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer cmd.Wait() //nolint:errcheck // only the answer matters
	defer stdin.Close()
	fmt.Fprintln(stdin, "https://A.com/")
	answer, _ := bufio.NewReader(stdout).ReadString('\n')
	equal(t, answer, "https://a.com\n")
}
