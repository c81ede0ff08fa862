package canon_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func checkCleaned(t *testing.T, spec string, cases [][2]string) {
	t.Helper()
	rules := mustRules(t, spec)
	for _, c := range cases {
		raw, want := c[0], c[1]
		if want == same {
			want = raw
		}
		if got, err := rules.Clean(raw); got != want || err != nil {
			t.Errorf("%q\n got %q, %v\nwant %q", raw, got, err, want)
		}
		key, _ := rules.URL(raw)
		checkClean(t, rules, raw, key)
	}
}

func TestCleanRemovesNoiseAndNothingElse(t *testing.T) {
	checkCleaned(t, "", [][2]string{
		{"HTTP://Example.com:80/a/../%7eB/?z=%41+b&UTM_source=x&a=é&&fbclid=1&k#Top", "HTTP://Example.com:80/a/../%7eB/?z=%41+b&a=é&&k#Top"},
		{"https://example.com/?utm_source=x#top", "https://example.com/#top"},
		{"https://example.com/a?utm_source=x&", "https://example.com/a"},
		{"https://example.com/a?", same},
		{"example.com/a?ref=hn&b=1", "example.com/a?b=1"},
		{"https://example.com/item.php?ref=home&utm_source=x", "https://example.com/item.php?ref=home"},
		{"https://example.com/a?utm_source=x&amp;b=1&amp;gclid=2&amp;c=3", "https://example.com/a?b=1&amp;c=3"},
		{"https://example.com/a?utm_source=x;b=1", same},
		{"https://example.com/a/;JSESSIONID=A1?PHPSESSID=2&b", "https://example.com/a/?b"},
		{"https://example.com/a;jsessionid=A1/", "https://example.com/a/"},
		{"https://example.com/a#utm_source=x", "https://example.com/a"},
		{"https://example.com/a#:~:text=tide", same},
		{"https://youtu.be/AAAAbbbb111?si=x&t=90s", "https://youtu.be/AAAAbbbb111?t=90s"},
		{"http://amazon.com/Blue-Kettle/dp/B000000001?tag=a-20", "http://amazon.com/Blue-Kettle/dp/B000000001"},
		{"mailto:ann@example.com?utm_source=x", same},
	})
}

func TestCleanUnwraps(t *testing.T) {
	checkCleaned(t, "", [][2]string{
		{"https://www.google.com/url?q=http%3A%2F%2FExample.com%2FA%2F%3Fz%3D1%26utm_source%3Dx%26a%3D2%23top&sa=t", "http://Example.com/A/?z=1&a=2#top"},
		{"https://www.google.com/url?q=https%3A%2F%2Fexample.com%2Fa%0A%1B%FF", "https://example.com/a%1B%FF"},
		{"https://www.google.com/amp/s/example.com/a/amp/", "https://example.com/a/amp/"},
		{"https://href.li/?https://example.com/%7eann?b=%41", "https://example.com/%7eann?b=%41"},
		{"https://www.google.com/url?q=tea&utm_source=x", same},
	})
}

func TestCleanLeavesWhatAPageNeedsToLoad(t *testing.T) {
	checkCleaned(t, "", [][2]string{
		{"https://files.example.com/f?utm_source=x&Signature=a1", same},
		{"https://www.google.com/url?q=https://files.example.com/f%3Futm_source%3Dx%26Signature%3Da1", "https://files.example.com/f?utm_source=x&Signature=a1"},
		{"https://www.nytimes.com/2020/01/02/science/tides.html?unlocked_article_code=A1&smid=url-share",
			"https://www.nytimes.com/2020/01/02/science/tides.html?unlocked_article_code=A1"},
		{"https://www.theatlantic.com/science/archive/2020/01/tides/604/?gift=A1&utm_source=copy", "https://www.theatlantic.com/science/archive/2020/01/tides/604/?gift=A1"},
		{"https://blog.example.com/on-tides-0123456789ab?gi=1&sk=A1", "https://blog.example.com/on-tides-0123456789ab?sk=A1"},
		{"https://example.com/unsubscribe?mkt_tok=A1", same},
	})
}

func TestCleanFollowsTheRules(t *testing.T) {
	const raw = "http://www.example.com/a/?sid=1&source=x&pass=2&utm_source=y"
	for spec, want := range map[string]string{
		"strict":                              same,
		"loose":                               "http://www.example.com/a/?sid=1&pass=2",
		`{"profile":"strict","drop":["sid"]}`: "http://www.example.com/a/?source=x&pass=2&utm_source=y",
		`{"keep":["utm_source"]}`:             same,
		`{"hosts":{"example.com":{"https":true,"www":true,"only":[],"access":["pass"]}}}`: "http://www.example.com/a/?pass=2",
	} {
		checkCleaned(t, spec, [][2]string{{raw, want}})
	}
}

// checkClean checks the laws of Clean. key is that of raw, or "".
func checkClean(t *testing.T, rules *canon.Rules, raw, key string) {
	t.Helper()
	link, err := rules.Clean(raw)
	if appended, _ := rules.AppendClean([]byte("x"), raw); string(appended) != "x"+link || (err != nil) != (key == "") {
		t.Fatalf("%s: %q, whose key is %q, is cleaned to %q, %v, and appended as %q", rules, raw, key, link, err, appended)
	}
	if err != nil || link == raw {
		return
	}
	if got, _ := rules.URL(link); got != key {
		t.Fatalf("%s: %q has the key %q, but is cleaned to %q, whose key is %q", rules, raw, key, link, got)
	}
	if again, _ := rules.Clean(link); again != link {
		t.Fatalf("%s: %q is cleaned to %q, and that to %q", rules, raw, link, again)
	}
}

func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

func TestCleanOnRealLinks(t *testing.T) {
	rules := canon.Default()
	for _, name := range []string{"access-log", "directory", "feeds", "newsletter", "reddit"} {
		for _, raw := range corpus(t, "urls-"+name+".txt") {
			explained := rules.Explain(raw)
			if key, _ := rules.URL(raw); key != explained.Key {
				t.Errorf("%q has the key %q, and without shortcuts %q", raw, key, explained.Key)
			}
			checkClean(t, rules, raw, explained.Key)
			used := func(names ...string) bool {
				return slices.ContainsFunc(explained.Steps, func(step canon.Step) bool { return slices.Contains(names, step.Rule) })
			}
			switch link, err := rules.Clean(raw); {
			case err != nil || used("wrapper"):
			case link == raw && used("session") || !isSubsequence(link, raw):
				t.Errorf("%q is cleaned to %q", raw, link)
			case link != raw && !used("tracker", "session", "ref", "site-parameter", "fragment"):
				t.Errorf("%q has no noise, but is cleaned to %q", raw, link)
			case strings.Contains(link, "?utm_source=") && used("tracker"):
				t.Errorf("%q keeps a tracker: %q", raw, link)
			}
		}
	}
}
