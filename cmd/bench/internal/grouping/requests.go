package grouping

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
)

// Request is a URL and the template that truly serves it.
type Request struct {
	*url.URL
	Template string
}

// Read reads lines of a URL, a tab and a template.
func Read(file string) ([]Request, error) {
	lines, err := readLines(file)
	if err != nil {
		return nil, err
	}
	var requests []Request
	for i, line := range lines {
		raw, template, found := strings.Cut(strings.TrimSpace(line), "\t")
		parsed, err := url.Parse(raw)
		if !found || err != nil {
			return nil, fmt.Errorf("%s:%d: not a URL, a tab and a template", file, i+1)
		}
		requests = append(requests, Request{parsed, template})
	}
	return requests, nil
}

// Label reads a file of URLs, and gives each the first template of its host that fits. It leaves out the others.
// The templates are matched here as regular expressions, so that the truth does not rest on the code that is scored.
func Label(urlFile, templateFile string) ([]Request, error) {
	labels, err := readLabels(templateFile)
	if err != nil {
		return nil, err
	}
	lines, err := readLines(urlFile)
	if err != nil {
		return nil, err
	}
	var requests []Request
	for _, line := range lines {
		parsed, err := url.Parse(strings.TrimSpace(line))
		if err != nil {
			continue
		}
		for _, l := range labels[parsed.Host] {
			if l.paths.MatchString(parsed.EscapedPath()) {
				// A template serves both schemes.
				parsed.Scheme = "https"
				requests = append(requests, Request{parsed, l.template})
				break
			}
		}
	}
	if len(requests) == 0 {
		return nil, fmt.Errorf("no URL of %s fits a template of %s", urlFile, templateFile)
	}
	return requests, nil
}

type label struct {
	template string
	paths    *regexp.Regexp
}

var placeholder = regexp.MustCompile(`\\\{[^}]*\}`) // as QuoteMeta spells it

// readLabels reads lines such as example.com/posts/{n}/{title}, by host.
func readLabels(file string) (map[string][]label, error) {
	lines, err := readLines(file)
	if err != nil {
		return nil, err
	}
	labels := map[string][]label{}
	for _, line := range lines {
		host, path, found := strings.Cut(strings.TrimSpace(line), "/")
		if !found || strings.HasPrefix(line, "#") {
			continue
		}
		expression := placeholder.ReplaceAllStringFunc(regexp.QuoteMeta(path), func(name string) string {
			switch {
			case name == `\{n\}`:
				return `\d+`
			case strings.HasSuffix(name, `\.\}`):
				return `.+`
			}
			return `[^/]+`
		})
		labels[host] = append(labels[host], label{"/" + path, regexp.MustCompile("^/" + expression + "/*$")})
	}
	return labels, nil
}

func readLines(file string) ([]string, error) {
	text, err := os.ReadFile(file)
	return strings.Split(strings.TrimSpace(string(text)), "\n"), err
}
