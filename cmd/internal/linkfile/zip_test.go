package linkfile

import (
	"archive/zip"
	"io"
	"slices"
	"strings"
	"testing"
)

// zipped packs names and contents, given in turn.
func zipped(t testing.TB, members ...string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		w, err := archive.Create(member[0])
		if err == nil {
			_, err = io.WriteString(w, member[1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestZIP(t *testing.T) {
	checkAll(t, []example{
		{name: "formats", text: zipped(t, "d/", "", "d/a.csv", "url\na.com/1", "__MACOSX/d/._a.csv", "\xff", "b.json", `["a.com/2"]`), want: "d/a.csv2 a.com/1\nb.json1 a.com/2"},
		{name: "other files", text: zipped(t, "README", "Thanks", "a.png", "\x89PNG", "a.woff", "\xff", "a.txt", "a.com/1", "a.html", `<a href="https://b.com/">`),
			want: "a.txt1 a.com/1", source: "a.html   this is a web page"},
		{name: "JSON with only pictures", text: zipped(t, "a.json", `[{"avatar":"i.com/1"}]`, "a.txt", "a.com/1"), want: "a.txt1 a.com/1", source: "those of pictures"},
		{name: "logins", text: zipped(t, "a.csv", "Title,URL,Username,Password\nA,https://a.com/,ann,secret"), want: "error: a.csv: this is a list of passwords"},
		{name: "a broken member", text: zipped(t, "a.json", "["), want: "error: a.json: the JSON is cut short"},
		{name: "nested", text: zipped(t, "a.zip", zipped(t, "a.txt", "a.com/1")), want: "error: inside another archive"},
		{name: "a workbook", text: zipped(t, "[Content_Types].xml", ""), want: "error: save the sheet as CSV"},
		{name: "too many members", text: zipped(t, slices.Repeat([]string{"d/", ""}, maxMembers+1)...), want: "error: more than 100000 members"},
		{name: "cut short", text: "PK\x03\x04....", want: "error: damaged or cut short"},
	})
}
