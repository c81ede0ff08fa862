package speed

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"os/exec"
	"strings"
)

// fileFormat writes links as its start, an entry for each, and its end.
type fileFormat struct {
	name, start, entry, end string
	escape                  func(string) string
}

var (
	csvEscape      = strings.NewReplacer(`"`, `""`).Replace
	markdownEscape = strings.NewReplacer(`<`, `\<`, `>`, `\>`, `\`, `\\`).Replace
	lineEscape     = strings.NewReplacer(" ", "%20", `"`, "%22").Replace
)

func jsonEscape(link string) string {
	quoted, _ := json.Marshal(link) // a string cannot fail
	return string(quoted)
}

var fileFormats = []fileFormat{
	{"list.txt", "", "%s\n", "", lineEscape},
	{"table.csv", "title,url\n", "A title,\"%s\"\n", "", csvEscape},
	{"table.zip", "title,url\n", "A title,\"%s\"\n", "", csvEscape},
	{"bookmarks.html", "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL>\n", "<DT><A HREF=\"%s\">A title</A>\n", "</DL>", html.EscapeString},
	{"chrome.json", `{"roots":{"bookmark_bar":{"children":[`, "{\"name\":\"A title\",\"url\":%s},\n", `{"children":[]}]}}}`, jsonEscape},
	{"firefox.json", `{"type":"text/x-moz-place-container","children":[`, "{\"title\":\"A title\",\"uri\":%s},\n", `{"children":[]}]}`, jsonEscape},
	{"feed.json", `{"version":"https://jsonfeed.org/version/1","items":[`, "{\"title\":\"A title\",\"url\":%s},\n", `{}]}`, jsonEscape},
	{"lines.jsonl", "", "{\"title\":\"A title\",\"url\":%s}\n", "", jsonEscape},
	{"rss.xml", "<rss><channel>\n", "<item><title>A title</title><link>%s</link></item>\n", "</channel></rss>", html.EscapeString},
	{"atom.xml", "<feed>\n", "<entry><title>A title</title><link href=\"%s\"/></entry>\n", "</feed>", html.EscapeString},
	{"feeds.opml", "<opml><body>\n", "<outline text=\"A title\" xmlUrl=\"%s\"/>\n", "</body></opml>", html.EscapeString},
	{"sitemap.xml", "<urlset>\n", "<url><loc>%s</loc></url>\n", "</urlset>", html.EscapeString},
	{"list.md", "# Links\n\n", "- [A title](<%s>)\n", "", markdownEscape},
	{"access.log", "", "::1 - - [02/Jan/2024:03:04:05 +0000] \"GET %s HTTP/1.1\" 200 5\n", "", lineEscape},
}

func (f fileFormat) write(path string, links []string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	var out io.Writer = file
	finish := func() error { return nil }
	if strings.HasSuffix(f.name, ".zip") {
		archive := zip.NewWriter(file)
		if out, err = archive.Create("links.csv"); err != nil {
			return errors.Join(err, file.Close())
		}
		finish = archive.Close
	}
	text := bufio.NewWriter(out) // it keeps its first error for Flush
	fmt.Fprint(text, f.start)
	for _, link := range links {
		fmt.Fprintf(text, f.entry, f.escape(link))
	}
	fmt.Fprint(text, f.end)
	return errors.Join(text.Flush(), finish(), file.Close())
}

var formatsSection = section{
	name: "formats", title: "Importing each format: ns a link, and peak memory in KiB", inputs: firstStretchedOnce,
	contenders: func(t *trial) ([]contender, error) {
		if _, err := exec.LookPath("time"); err != nil {
			return nil, err
		}
		canonurl, err := t.canonurl()
		if err != nil {
			return nil, err
		}
		var contenders []contender
		for _, f := range fileFormats {
			for _, links := range [][]string{t.urls[:min(1000, len(t.urls)-1)], t.urls} {
				name, database, input := fmt.Sprintf("%s, %d links", f.name, len(links)), t.path("links.db"), t.path(f.name)
				args := []string{canonurl, "import", database, input}
				if f.name == "access.log" {
					args = []string{canonurl, "routes", input}
				}
				var peak float64
				contenders = append(contenders, contender{
					name: name + ", ns", units: len(links),
					prepare: func() error { return errors.Join(os.RemoveAll(database), f.write(input, links)) },
					run: func() (err error) {
						peak, err = peakMemory(t.path("peak.txt"), os.DevNull, args)
						return err
					},
				}, contender{name: name + ", KiB", gauge: func() (float64, error) { return peak, os.Remove(input) }})
			}
		}
		return contenders, nil
	},
}
