package rowfmt_test

import (
	"bufio"
	"database/sql/driver"
	"slices"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/cmd/internal/rowfmt"
)

// The other formats are tested through the command, whose tests have no terminal.
func TestTable(t *testing.T) {
	var text strings.Builder
	out := bufio.NewWriter(&text)
	rows := [][]driver.Value{{"a\x1b", nil}, {"b", int64(2)}}
	if err := rowfmt.Table(out, []string{"url", "n"}, slices.Values(rows)); err != nil || out.Flush() != nil {
		t.Fatal(err)
	}
	if got, want := text.String(), "url    n\n---    -\na\\x1b  NULL\nb      2\n"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
