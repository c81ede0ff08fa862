package canon_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

// orNone makes a lacking value visible in a table.
func orNone(value string, ok bool) string {
	if !ok {
		return "none"
	}
	return value
}

func TestParts(t *testing.T) {
	for raw, want := range map[string][]string{
		"HTTPS://ann@Bücher.example:8080/a b/?x=1#top": {"https", "xn--bcher-kva.example", "8080", "/a%20b/", "x=1", "top"},
		"example.com:443?":       {"https", "example.com", "none", "/", "", "none"},
		"mailto:ann@example.com": {"mailto", "none", "none", "ann@example.com", "none", "none"},
		"junk":                   {"none", "none", "none", "none", "none", "none"},
	} {
		var got []string
		for part := canon.Scheme; part <= canon.Fragment; part++ {
			got = append(got, orNone(part.Of(raw)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}

func TestParam(t *testing.T) {
	const raw = "https://example.com/?q=caf%C3%A9+noir%2B&q=2&k%5B%5D=1;2&flag&bad=50%#f=1"
	for name, want := range map[string]string{"q": "café noir+", "k[]": "1;2", "flag": "", "bad": "50%", "f": "none", "Q": "none"} {
		if got := orNone(canon.Param(raw, name)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestDomain(t *testing.T) {
	for raw, want := range map[string]string{
		"https://News.BBC.co.uk./a": "bbc.co.uk", "https://ann.github.io": "ann.github.io",
		"https://co.uk": "none", "http://localhost": "none", "http://192.0.2.1": "none", "http://[::1]": "none", "mailto:ann@example.com": "none",
	} {
		if got := orNone(canon.Domain(raw)); got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	}
}

func TestPartsAsText(t *testing.T) {
	var parts []canon.Part
	if err := json.Unmarshal([]byte(`["host","Query"]`), &parts); err != nil {
		t.Fatal(err)
	}
	if text, err := json.Marshal(parts); string(text) != `["host","query"]` || err != nil {
		t.Errorf("got %s, %v", text, err)
	}
	if err := json.Unmarshal([]byte(`["user"]`), &parts); err == nil {
		t.Error("an unknown part was read")
	}
}
