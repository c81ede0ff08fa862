package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestImportStoresTheRightLinks(t *testing.T) {
	for file, c := range map[string]struct{ source, links string }{
		"by-id.json":                   {"JSON, links from .list[].given_url", "/a1 /bbb /c2 /dead"},
		"chrome-folder-like-host.json": {"Chrome bookmarks", "/0 /1 /2 /a"},
		"cr-in-header.csv":             {"CSV, links from url", "/0 /1 /2"},
		"day-anchors.json":             {"JSON Feed", "/2024/01/02.html#a100001 /2024/01/02.html#a100002 /2024/01/02.html#a100003"},
		"feeds.opml":                   {"OPML", "/1/feed /2/feed /3/feed"},
		"firefox-empty-folder.json":    {"Firefox bookmarks", "/1 /2"},
		"json-feed.json":               {"JSON Feed", "/1 /2 /3"},
		"list.md":                      {"Markdown", "/1 /2 /3"},
		"onetab-pipes.txt":             {"a list", "/1 /2 /3 /4 /5 /6 /css?family=Aa|Bb"},
		"pocket-api.json":              {"JSON", "/1 /2"},
		"pocket.zip":                   {"CSV", "/1 /2 /3"},
		"requests.har":                 {"HAR", "/1 /2 /3"},
		"rss-with-html.xml":            {"RSS", "/1 /2 /3"},
		"sitemap.xml":                  {"a sitemap", "/1 /2 /3"},
		"takeout-watch-history.json": {"Google Takeout activity, links from .[].titleUrl",
			"https://www.youtube.com/watch?v=AAAAbbbb111 https://www.youtube.com/watch?v=AAAAbbbb112 https://www.youtube.com/watch?v=AAAAbbbb113"},
	} {
		db := missingDatabase(t)
		res := run(t, "", "import", db, filepath.Join("testdata/import", file))
		if !strings.HasSuffix(res.stdout, " 0 duplicate, 0 not a URL\n") || !strings.Contains(res.stderr, "read as "+c.source) {
			t.Fatalf("%s: %+v", file, res)
		}
		equal(t, query(t, db, "SELECT group_concat(replace(url, 'https://example.com', ''), ' ' ORDER BY id) FROM links"), c.links)
	}
	equal(t, mustRun(t, "import", missingDatabase(t), "testdata/import/words-after-link.txt"), "4 read: 3 new, 0 duplicate, 1 not a URL\n")
	equal(t, mustRun(t, "import", missingDatabase(t), "testdata/import/json-feed.json", "--column", "url"), "3 read: 3 new, 0 duplicate, 0 not a URL\n")
}

func TestImportStopsAtDoubtfulFiles(t *testing.T) {
	for file, want := range map[string]string{
		"access.log":              "access log",
		"comma-and-short-row.csv": "--format csv",
		"comma-in-url.csv":        "--format csv or --format lines",
		"comment-in-title.html":   "&lt;",
		"mixed-fields.json":       ".home.link  1      https://example.com/2",
		"nested-in-list.json":     "--column",
		"safari.plist":            "property list",
		"stray-quotes.csv":        "line 2 opens a quote",
		"thumbnails-only.json":    "pictures",
	} {
		db := missingDatabase(t)
		mustFail(t, want, "import", db, filepath.Join("testdata/import", file))
		if _, err := os.Stat(db); !errors.Is(err, fs.ErrNotExist) {
			equal(t, query(t, db, "SELECT count(*) FROM links"), "0")
		}
	}
	if res := run(t, strings.Repeat("some words\n", 50), "import", missingDatabase(t), "-"); res.code != exitFailure || strings.Count(res.stderr, "\n") != 1 {
		t.Errorf("%+v", res)
	}
	mustFail(t, "under the rules strict", "import", missingDatabase(t), writeFile(t, "a.txt", "a.com/1"), "--rules", "strict")
}

func TestImportKeepsMemoryFlat(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("reads the peak from /proc, and pipes about a gigabyte")
	}
	limit := 256_000
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		limit *= 5 // the detector keeps its own records of all memory
	}
	const entry = `{"url":"https://example.com/1","title":"One of many"},`
	megabyte := func(text string) string { return strings.Repeat(text, 1<<20) }
	for name, c := range map[string]struct {
		start, repeated string
		times           int
		end, want       string
	}{
		"a large tree":     {strings.Repeat(`{"children":[`, 3), entry, 1_000_000, "{}" + strings.Repeat("]}", 3), "1000001 read"},
		"a deep tree":      {strings.Repeat(`{"a":[`, 49), entry, 100_000, "{}" + strings.Repeat("]}", 49), "100001 read"},
		"white space":      {`["a.com/1",`, megabyte(" "), 300, `"a.com/2"]`, "longer than 16 MiB"},
		"padded lines":     {"", "https://example.com/1" + megabyte(" ") + "\n", 500, "", "500 read"},
		"a long string":    {`[{"url":"a.com/1","t":"`, megabyte("x"), 200, `"}]`, "longer than 16 MiB"},
		"large values":     {"[", `{"url":"a.com/#","t":"` + strings.Repeat(megabyte("x"), 15) + `"},`, 12, "{}]", "13 read"},
		"many attributes":  {"<rss><item ", `a="" `, 3_000_000, "></item></rss>", "a tag has more than"},
		"a long title":     {`<a href="a.com/1">`, megabyte("x") + "<b>", 300, "", "longer than 16 MiB"},
		"unclosed folders": {"", `<DL><DT><A HREF="a.com/1">A</A><DT><H3>F</H3>`, 20_000, "", "nested more than 256 deep"},
	} {
		var out strings.Builder
		cmd := process(t, "import", missingDatabase(t), "-")
		cmd.Stdout, cmd.Stderr = &out, &out
		stdin, _ := cmd.StdinPipe()
		noError(t, cmd.Start())
		peak := watchPeak(cmd.Process.Pid)
		w := bufio.NewWriter(stdin) // fails once the import has refused the rest
		_, _ = io.WriteString(w, c.start)
		for i := range c.times {
			_, _ = io.WriteString(w, strings.Replace(c.repeated, "#", strconv.Itoa(i), 1))
		}
		_, _ = io.WriteString(w, c.end)
		_ = errors.Join(w.Flush(), stdin.Close(), cmd.Wait())
		if kilobytes := <-peak; kilobytes == 0 || kilobytes > limit || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: %d KB: %.300s", name, kilobytes, out.String())
		}
	}
}

// watchPeak follows a process's peak memory, in kilobytes, until it ends. Its rusage would include that of the test which forked it.
func watchPeak(pid int) <-chan int {
	result := make(chan int, 1)
	go func() {
		for peak := 0; ; time.Sleep(time.Millisecond) {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			_, line, _ := strings.Cut(string(status), "VmHWM:")
			if _, err := fmt.Sscan(line, &peak); err != nil {
				result <- peak
				return
			}
		}
	}()
	return result
}
