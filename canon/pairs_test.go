package canon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func readLines(t testing.TB, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}

func corpus(t testing.TB, name string) []string {
	t.Helper()
	folder := os.Getenv("CANONURL_DATA")
	if folder == "" {
		t.Skip("CANONURL_DATA does not name the folder of public test data")
	}
	return readLines(t, filepath.Join(folder, name))
}

func TestLabelledPairs(t *testing.T) {
	for _, line := range readLines(t, "../testdata/pairs.tsv")[1:] {
		fields := strings.Split(line, "\t")
		verdict, a, b, kind := fields[0], fields[1], fields[2], fields[3]
		if canon.SamePage(a, b) != (verdict == "same") {
			t.Errorf("%s: want %s\n%s\n%s", kind, verdict, canon.Explain(a).JSON(), canon.Explain(b).JSON())
		}
	}
}
