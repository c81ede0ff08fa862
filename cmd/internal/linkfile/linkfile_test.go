package linkfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// example is a file and its records, each as "LINE URL name=value...", or as
// "LINE ! fault". A last line "error: part" is the error that ends the reading, with " [Option]" if one settles it.
type example struct {
	name, file, text string
	opts             Options
	want             string
	source           string // the format, field and what was left out, if they matter
}

func (e example) check(t *testing.T) {
	t.Helper()
	t.Run("file", func(t *testing.T) { e.checkReader(t, strings.NewReader(e.text)) })
	t.Run("pipe", func(t *testing.T) { e.checkReader(t, io.MultiReader(strings.NewReader(e.text))) })
}

func (e example) checkReader(t *testing.T, r io.Reader) {
	var got []string
	sources, err := Read(r, e.file, e.opts, func(r Record) error {
		line := fmt.Sprint(r.Member, r.Line, " ", r.URL)
		for _, f := range r.Fields {
			line += fmt.Sprintf(" %s=%#v", f.Name, f.Value)
		}
		if r.Fault != "" {
			line = fmt.Sprint(r.Line, " ! ", r.Fault)
		}
		got = append(got, line)
		return nil
	})
	if open, ok := errors.AsType[*OptionError](err); ok {
		err = fmt.Errorf("%w [%s] %s", err, open.Option, strings.Join(open.Places, "; "))
	}
	if !strings.Contains(fmt.Sprint(sources), e.source) {
		t.Errorf("sources %v, want %q", sources, e.source)
	}
	records, failure, fails := strings.Cut(e.want, "error: ")
	if fails != (err != nil) || fails && !strings.Contains(err.Error(), failure) {
		t.Errorf("error %v, want %q", err, failure)
	}
	if diff := cmp.Diff(strings.TrimSpace(records), strings.Join(got, "\n")); diff != "" {
		t.Errorf("records (-want +got):\n%s", diff)
	}
}

func checkAll(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, e.check)
	}
}

func TestLines(t *testing.T) {
	checkAll(t, []example{
		{name: "empty"},
		{name: "padding and blank lines", text: "\n  https://a.com/1 \r\n\r\nnot a link\nb.com/2",
			want: "2 https://a.com/1\n4 not a link\n5 b.com/2"},
		{name: "separators inside URLs", text: "https://a.com/@1,2\nhttps://a.com/x;y\nhttps://a.com/a|b\n",
			want: "1 https://a.com/@1,2\n2 https://a.com/x;y\n3 https://a.com/a|b"},
		{name: "commas in every URL", text: "https://a.com/0,1,00.html\nhttps://a.com/0,2,00.html\n",
			want: "1 https://a.com/0,1,00.html\n2 https://a.com/0,2,00.html"},
		{name: "a title with a comma", text: "Links, by date\nhttps://a.com/1,2\nhttps://a.com/1,3\n",
			want: "1 Links, by date\n2 https://a.com/1,2\n3 https://a.com/1,3"},
		{name: "one column with a header", file: "a.csv", text: "URL\n\"https://a.com/1,2\"\nhttps://a.com/3,4\n",
			want: "2 https://a.com/1,2\n3 https://a.com/3,4"},
		{name: "titles after spaces", text: "https://a.com/1\nhttps://a.com/2 Two\nhttps://a.com/3 Three\n",
			want: "error: a space may end the URL or be part of it [Format]"},
		{name: "titles after whole URLs", text: "https://a.com/f.xml news\nhttps://a.com/2 Notes.pdf\nhttps://a.com/3 Three\nNote: none\nhttps://a.com/5 Five",
			want: "1 https://a.com/f.xml title=\"news\"\n2 https://a.com/2 title=\"Notes.pdf\"\n3 https://a.com/3 title=\"Three\"\n4 Note: none\n5 https://a.com/5 title=\"Five\""},
		{name: "a plain title among bare links", text: "https://a.com/1\nhttps://a.com/2\nhttps://b.com/ Home\nhttps://a.com/4 # later",
			want: "1 https://a.com/1\n2 https://a.com/2\n3 https://b.com/ title=\"Home\"\n4 https://a.com/4 title=\"# later\""},
		{name: "two links a line", text: "https://a.com/1 https://b.com/1.png\nhttps://a.com/2 https://b.com/2.png\n",
			want: "error: a space may end"},
		{name: "spaces said to be the URLs'", opts: Options{Format: "lines"}, text: "https://a.com/1 a\nhttps://a.com/2 b\n",
			want: "1 https://a.com/1 a\n2 https://a.com/2 b"},
		{name: "spaces in file names", text: "https://a.com/My notes.pdf\nhttps://a.com/My song.mp3\n",
			want: "1 https://a.com/My notes.pdf\n2 https://a.com/My song.mp3"},
		{name: "a first line like HTML", text: "<a href=x>\nhttps://a.com/1\n", want: "1 <a href=x>\n2 https://a.com/1"},
		{name: "a first line like JSON", text: "{}\nhttps://a.com/1\n", want: "1 {}\n2 https://a.com/1"},
		{name: "joined files", text: "\ufeffhttps://a.com/1\n\ufeffhttps://a.com/2\n", want: "1 https://a.com/1\n2 https://a.com/2"},
		{name: "CR alone", text: "https://a.com/1\rhttps://a.com/2\r", want: "1 https://a.com/1\n2 https://a.com/2"},
		{name: "a tab would glue two links", opts: Options{Format: "lines"}, text: "https://a.com/1\thttps://a.com/2\na.com/3",
			want: "1 ! a tab or a stray line end in a list of one URL a line\n2 a.com/3"},
		{name: "words after one link", text: "https://a.com/1\nhttps://a.com/2\nhttps://a.com/3 read later\n",
			want: "1 https://a.com/1\n2 https://a.com/2\n3 ! a space may end the URL or be part of it"},
		{name: "words said to be titles", opts: Options{Format: "titled"}, text: "mailto:a@a.com One two\nhttps://a.com/2\n",
			want: "1 mailto:a@a.com title=\"One two\"\n2 https://a.com/2"},
		{name: "OneTab", text: "a.com/1 | A\na.com/2?b|c | B | C\n\na.com/3\na.com/4 | \n",
			want: "1 a.com/1 column_2=\"A\"\n2 a.com/2?b|c column_2=\"B | C\"\n4 a.com/3\n5 a.com/4 column_2=\"\""},
		{name: "no-break spaces", text: "https://a.com/1\u00a0|\u00a0A\na.com/2 | B", want: "1 https://a.com/1 column_2=\"A\"\n2 a.com/2 column_2=\"B\""},
		{name: "no link", text: "Dear Ann,\nthank you.\n", want: `error: no links found in 2 entries, reading it as a list; line 1 is "Dear Ann,"`},
		{name: "no link for long", text: strings.Repeat("words\n", 2*maxLeading) + "a.com/1", want: "error: no links found in 100001 entries"},
		{name: "paths", opts: Options{Paths: true}, text: "/a\n/b", want: "1 /a\n2 /b"},
		{name: "an access log", opts: Options{Paths: true}, source: "an access log",
			text: `::1 - ann [02/Jan/2024:03:04:05 +0000] "GET /a?b=1 HTTP/1.1" 200 5 "https://b.com/" "curl"` + "\n" +
				`a.com:443 ::1 - - [02/Jan/2024:03:04:05 +0000] "POST /c HTTP/2.0" 200 5` + "\n" + `::1 - - [02/Jan/2024:03:04:05 +0000] "-" 408 0 "-" "a b"`,
			want: "1 /a?b=1\n2 /c\n3 ! no request"},
		{name: "a line too long", text: "https://a.com/1\nhttps://a.com/" + strings.Repeat("x", 2*maxValue) + "\nhttps://a.com/3",
			want: "1 https://a.com/1\n2 ! longer than 16 MiB\n3 https://a.com/3"},
	})
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEncodings(t *testing.T) {
	const text, want = "https://a.com/é\n", "1 https://a.com/é"
	marked, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String("https://a.com/\n")
	packed := gzipped(t, text)
	checkAll(t, []example{
		{name: "UTF-16", text: marked, want: want},
		{name: "gzip", text: packed, want: want},
		{name: "gzip of UTF-16", text: gzipped(t, marked), want: want},
		{name: "gzip cut short", text: packed[:len(packed)-10], want: "error: unexpected EOF"},
		{name: "UTF-16 without a mark", text: unmarked, want: "error: [Encoding]"},
		{name: "Latin-1", text: "https://a.com/\nhttps://a.com/\xe9\n", want: "error: line 2 is not UTF-8 [Encoding]"},
		{name: "Latin-1 named", opts: Options{Encoding: "latin1"}, text: "https://a.com/\xe9\n", want: want},
		{name: "bytes as they are", opts: Options{Encoding: "utf-8"}, text: "https://a.com/\xe9\n", want: "1 https://a.com/\xe9"},
		{name: "unknown encoding", opts: Options{Encoding: "klingon"}, want: `error: unknown encoding "klingon"`},
		{name: "xz", text: "\xfd7zXZ\x00", want: "error: unpack it first"},
		{name: "gzip of a database", text: gzipped(t, SQLiteMagic), want: "error: is an SQLite database"},
		{name: "half a surrogate pair", text: strings.Replace(marked, "\x00\xe9", "\xd8\x00", 1) + marked[2:],
			want: "1 ! a character is damaged, so it could be taken for another URL\n2 https://a.com/é"},
		{name: "a binary property list", text: "bplist00", want: "error: a property list"},
		{name: "Firefox's backup", text: "mozLz40\x00", want: "error: Firefox's compressed JSON"},
	})
}

func TestFailedReadGivesNoPartOfALine(t *testing.T) {
	failure := errors.New("disk failure")
	lines := newLineReader(io.MultiReader(strings.NewReader("whole\npa"), iotest.ErrReader(failure)), '\n')
	first, _ := lines.next()
	if second, ok := lines.next(); first != "whole" || ok || !errors.Is(lines.failure(), failure) {
		t.Errorf("got %q, %q and %v", first, second, lines.failure())
	}
}
