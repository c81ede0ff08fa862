package whatwg

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// readCases reads the objects of a web-platform-tests file, which has comments between them.
func readCases[T any](t *testing.T, name string) []T {
	t.Helper()
	folder := os.Getenv("CANONURL_DATA")
	if folder == "" {
		t.Skip("CANONURL_DATA does not name the folder of public test data")
	}
	data, err := os.ReadFile(filepath.Join(folder, "wpt", name))
	if err != nil {
		t.Fatal(err)
	}
	var entries []json.RawMessage
	if err := json.Unmarshal(data, &entries); err != nil {
		t.Fatal(err)
	}
	var cases []T
	for _, entry := range entries {
		if entry[0] == '{' {
			cases = append(cases, *new(T))
			if err := json.Unmarshal(entry, &cases[len(cases)-1]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return cases
}

func TestStandardURLs(t *testing.T) {
	cases := readCases[struct{ Input, Base, Href string }](t, "urltestdata.json")
	if len(cases) < 891 {
		t.Fatalf("read only %d cases", len(cases))
	}
	for _, c := range cases {
		if got, _ := Resolve(c.Base, c.Input); got != c.Href {
			t.Errorf("Resolve(%q, %q) = %q, want %q", c.Base, c.Input, got, c.Href)
		}
	}
}

func TestStandardHosts(t *testing.T) {
	for _, name := range []string{"toascii.json", "IdnaTestV2.json"} {
		cases := readCases[struct{ Input, Output string }](t, name)
		newer := 0
		for _, c := range cases {
			if c.Input == "" { // the next segment would be read as the host
				continue
			}
			var p Parser
			if p.Parse("https://"+strings.NewReplacer("?", "%3F", "#", "%23", "/", "%2F").Replace(c.Input)+"/x", nil) != "" {
				p.Host = ""
			}
			switch {
			case p.Host == c.Output:
			case p.Host == "" && strings.ContainsFunc(c.Input, dependsOnToolchain):
				newer++
			default:
				t.Errorf("%s: host %+q is %q, want %q", name, c.Input, p.Host, c.Output)
			}
		}
		t.Logf("%s: %d cases, of which %d need a Unicode newer than 15", name, len(cases), newer)
	}
}
