package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/canonurl/canonurl/canon"
)

// fetched is what a crawler stores of a page.
type fetched struct {
	url, title string
	hash       string // of the text that a reader sees
}

// crawl fetches up to limit pages from the server of start, breadth first.
func crawl(t *testing.T, start string, limit int) (pages []fetched) {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	defer client.CloseIdleConnections()
	queue, seen := []string{start}, map[string]bool{start: true}
	for ; len(queue) > 0 && len(pages) < limit; queue = queue[1:] {
		response, err := client.Get(queue[0])
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil {
			t.Fatal(err)
		}
		if response.StatusCode != http.StatusOK {
			continue
		}
		title, text, links := readPage(t, body)
		pages = append(pages, fetched{queue[0], title, fmt.Sprintf("%x", sha256.Sum256([]byte(text)))})
		for _, link := range links {
			if next := sameServer(response.Request.URL, link); next != "" && !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return pages
}

func sameServer(page *url.URL, link string) string {
	target, err := page.Parse(link)
	if err != nil || target.Host != page.Host || target.Scheme != page.Scheme {
		return ""
	}
	target.Fragment = ""
	return target.String()
}

func readPage(t *testing.T, body []byte) (title, text string, links []string) {
	document, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	var visible strings.Builder
	for node := range document.Descendants() {
		switch href := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "href" }); {
		case node.Data == "a" && href >= 0:
			links = append(links, node.Attr[href].Val)
		case node.Type != html.TextNode || node.Parent.Data == "script":
		case node.Parent.Data == "title":
			title = node.Data
		default:
			visible.WriteString(node.Data)
		}
	}
	return title, visible.String(), links
}

// spoil gives some pages what a server in trouble sends, and others the site's name for a title.
func spoil(pages []fetched, random *rand.Rand) []fetched {
	pages = slices.Clone(pages)
	for i := range pages {
		switch random.IntN(20) {
		case 0:
			pages[i].title, pages[i].hash = "503 Service Unavailable", "503"
		case 1:
			pages[i].title, pages[i].hash = "Log in", "login"
		case 2:
			pages[i].title = "My site"
		}
	}
	return pages
}

func crawlDatabase(t *testing.T, pages []fetched) string {
	var script strings.Builder
	script.WriteString("BEGIN; CREATE TABLE pages (url, title, hash);")
	for _, p := range pages {
		fmt.Fprintf(&script, "INSERT INTO pages VALUES (CAST(X'%x' AS TEXT), CAST(X'%x' AS TEXT), '%s');", p.url, p.title, p.hash)
	}
	return newDatabase(t, script.String()+"COMMIT;")
}

// merges counts the pages that rules save, and names the first two different ones that they merge.
func merges(t *testing.T, text string, pages []fetched, identity func(fetched) string) (count int, wrong string) {
	t.Helper()
	rules, err := canon.ParseRules(text)
	if err != nil {
		t.Fatal(err)
	}
	first := map[string]fetched{}
	for _, p := range pages {
		key, _ := rules.URL(p.url)
		if other, seen := first[key]; !seen {
			first[key] = p
		} else if identity(other) != identity(p) && identity(p) != "" {
			return 0, other.url + " and " + p.url
		}
	}
	return len(pages) - len(first), ""
}

// bestRules knows the whole crawl. It tries to drop each parameter, and each of its short values, on the whole host,
// then each parameter on each kind of page, and keeps what merges no different pages.
func bestRules(t *testing.T, pages []fetched, kinds []string, identity func(fetched) string) string {
	var names, values []string
	for _, p := range pages {
		_, query, _ := strings.Cut(p.url, "?")
		for pair := range strings.SplitSeq(query, "&") {
			if name := regexp.MustCompile(`=[^;]*`).ReplaceAllString(pair, ""); name != "" {
				names = append(names, name)
			}
			if len(pair) < 12 && strings.Contains(strings.TrimSuffix(pair, "="), "=") {
				values = append(values, pair)
			}
		}
	}
	names, values = slices.Compact(slices.Sorted(slices.Values(names))), slices.Compact(slices.Sorted(slices.Values(values)))
	host := canon.HostSpec{Exact: true, Pages: make([]canon.PageSpec, len(kinds))}
	for i, kind := range kinds {
		host.Pages[i].Path = []string{kind}
	}
	text := func() string {
		spec, _ := json.Marshal(canon.Spec{Hosts: map[string]canon.HostSpec{"127.0.0.1": host}})
		return string(spec)
	}
	try := func(list *[]string, drops []string) {
		for _, drop := range drops {
			before := *list
			*list = append(*list, strings.Split(drop, ";")...) // Apache's "C=N;O=A" goes as a whole or not at all
			if _, wrong := merges(t, text(), pages, identity); wrong != "" {
				*list = before
			}
		}
	}
	try(&host.Drop, slices.Concat(names, values))
	for i := range kinds {
		try(&host.Pages[i].Drop, names)
	}
	return text()
}

// Rules are suggested from ten random halves of each crawl, every other one spoiled, and scored on the other halves.
func TestSuggestOnRealServers(t *testing.T) {
	identities := map[string]func(fetched) string{"hash": func(p fetched) string { return p.hash }, "title": func(p fetched) string { return p.title }}
	for _, server := range []struct {
		name           string
		start          func(*testing.T) string
		columns, kinds string
	}{
		{"DokuWiki", startDokuWiki, "hash title", ""},
		{"Apache", startApacheIndex, "hash title", ""},
		{"cgit", startCgit, "hash", "/git/*/commit/** /git/*/diff/** /git/*/log/** /git/*/patch/** /git/*/plain/** /git/*/refs/** /git/*/tree/**"},
	} {
		t.Run(server.name, func(t *testing.T) {
			pages := crawl(t, server.start(t), 4000)
			for column := range strings.FieldsSeq(server.columns) {
				identity := identities[column]
				best := bestRules(t, pages, strings.Fields(server.kinds), identity)
				var found, possible int
				for seed := range uint64(10) {
					random := rand.New(rand.NewPCG(seed, 0))
					random.Shuffle(len(pages), func(i, j int) { pages[i], pages[j] = pages[j], pages[i] })
					seen, unseen := pages[:len(pages)/2], pages[len(pages)/2:]
					if seed%2 == 1 {
						seen = spoil(seen, random)
					}
					suggested := mustRun(t, "suggest", crawlDatabase(t, seen), "pages", "--same", column)
					before, _ := merges(t, "default", unseen, identity)
					most, _ := merges(t, best, unseen, identity)
					got, wrong := merges(t, suggested, unseen, identity)
					if wrong != "" {
						t.Errorf("by %s, seed %d: %s are merged by %s", column, seed, wrong, strings.Join(strings.Fields(suggested), ""))
					}
					found, possible = found+got-before, possible+most-before
				}
				report := t.Logf
				if possible == 0 || found*10 < possible*9 {
					report = t.Errorf
				}
				report("by %s: %d of %d duplicates in the unseen halves of %d pages", column, found, possible, len(pages))
			}
		})
	}
}
