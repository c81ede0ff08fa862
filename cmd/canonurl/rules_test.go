package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestPrintedRulesCanBeEditedAndPassedBack(t *testing.T) {
	const video = "http://m.youtube.com/watch?v=AAAAbbbb111&list=PL1&feature=share"
	printed := mustRun(t, "rules", "youtube.com", "https://example.com/a")
	key := func(rules string) string {
		return mustRun(t, "key", "--rules", writeFile(t, "rules.json", rules), video)
	}

	equal(t, key(printed), "https://www.youtube.com/watch?list=PL1&v=AAAAbbbb111\n")
	equal(t, key(strings.ReplaceAll(printed, `"list",`, "")), "https://www.youtube.com/watch?v=AAAAbbbb111\n")
	equal(t, key(strings.ReplaceAll(printed, `"m.youtube.com"`, `"tv.youtube.com"`)), "http://m.youtube.com/watch?feature=share&list=PL1&v=AAAAbbbb111\n")

	fromPowerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(printed, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, key(fromPowerShell), key(printed))
	equal(t, key("\ufeff"+printed), key(printed))
	mustRun(t, "rules", "--check", writeFile(t, "rules.json", printed))
}

func TestRulesForAnUnknownHost(t *testing.T) {
	res := run(t, "", "rules", "Example.com")
	equal(t, strings.Join(strings.Fields(res.stdout), ""), `{"hosts":{"example.com":{}}}`)
	equal(t, res.stderr, "canonurl: nothing is built in for example.com, so its entry is empty\n")
	mustFail(t, "not a host name", "rules", "a b")
	mustFail(t, "name a host", "rules")
}

func TestRulesCheck(t *testing.T) {
	equal(t, mustRun(t, "rules", "--check", `{"drop":["b","a"], "examples":["a.com/?a=1 == a.com"]}`), `{"drop":["a","b"]}`+"\n")
	mustFail(t, "the key is https://a.com?c=1", "rules", "--check", `{"examples":["a.com/?c=1 -> https://a.com"]}`)
}

func TestClean(t *testing.T) {
	equal(t, run(t, "http://A.com/1/?z=1&utm_source=x&sid=2#top\r\nno link\n", "clean", "--rules", `{"drop":["sid"]}`).stdout, "http://A.com/1/?z=1#top\n\n")
}
