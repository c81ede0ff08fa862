package linkfile

import (
	"fmt"
	"io"
	"strings"
)

func readList(in *input, text io.Reader) error {
	return layout{titled: in.Format == "titled"}.readList(in, text)
}

// readList reads one URL a line, passing over a one-word header.
func (l layout) readList(in *input, text io.Reader) error {
	lines := in.lines(text)
	return lines.each(func(line string) error {
		r := Record{Line: lines.number, URL: unquote(trim(line))}
		link, words, kind := cutWords(r.URL)
		switch {
		case len(line) > maxValue:
			r.Fault = errTooLong.Error()
		case r.Line == l.headerLine || strings.TrimSpace(r.URL) == "":
			return nil
		case l.titled && words != "" && (kind != noWords || in.Format != "") && !strings.Contains(r.URL, "\r"):
			r.URL, r.Fields = link, []Field{{"title", words}}
		case strings.Contains(r.URL, "\t") || strings.Contains(r.URL, "\r") || strings.Contains(r.URL, "\n"):
			// A URL parser drops these, and would glue a title or a second link on.
			r.Fault = "a tab or a stray line end in a list of one URL a line"
		case in.Format == "lines":
		case kind == oneTabTitle:
			r.URL, r.Fields = link, []Field{{columnName(1), words}}
		case kind == plainTitle:
			r.URL, r.Fields = link, []Field{{"title", words}}
		case kind == doubtfulWords && trim(line)[0] != '"':
			r.Fault = "a space may end the URL or be part of it"
		}
		return in.emit(r)
	})
}

// wordsKind is what follows the first space after a link.
type wordsKind int

const (
	noWords       wordsKind = iota
	restOfURL               // "https://a.com/My notes.pdf"
	doubtfulWords           // "https://a.com/New York"
	plainTitle              // "https://a.com/ Home"
	oneTabTitle             // "https://a.com/1 | One"
)

var (
	// urlEnd matches the end of a file's name, or a parameter.
	urlEnd = lazyRegexp(`(?i)\.(pdf|s?html?|php|aspx?|jpe?g|png|gif|svg|docx?|pptx?|xlsx?|txt|ps|zip|mp[34]|swf|xml|rss|atom)([?#]|$)|[?&]\w+=|&quot;$`)
	// wholeURL matches a URL that ends with its host, a slash or the name of a page or feed.
	wholeURL = lazyRegexp(`^\w+://([^/?]+|[^?]*(/|\.(html?|php|pdf|xml|rss|atom)))$`)
)

// cutWords cuts a line after its link.
func cutWords(line string) (link, words string, kind wordsKind) {
	for _, space := range []string{"\t", "\u00a0", "\u3000"} {
		line = strings.ReplaceAll(line, space, " ")
	}
	if !strings.Contains(line, " ") {
		return line, "", noWords
	}
	if link, title, found := strings.Cut(line+" ", " | "); found && hasKey(link) {
		if _, _, kind := cutWords(trim(link)); kind <= restOfURL {
			return trim(link), trim(title), oneTabTitle
		}
	}
	switch link, words, _ = strings.Cut(line, " "); {
	case trim(words) == "" || !isLink(link):
		kind = noWords
	case strings.Contains(words, "://"):
		kind = doubtfulWords
	case wholeURL().MatchString(link) || strings.HasPrefix(trim(words), "# "):
		kind = plainTitle
	case urlEnd().MatchString(words):
		kind = restOfURL
	default:
		kind = doubtfulWords
	}
	return link, trim(words), kind
}

func hasWords(kind wordsKind) func(row) bool {
	return func(r row) bool {
		_, _, found := cutWords(trim(r.text))
		return found == kind
	}
}

// listLayout decides on a list in which most lines have words after their links: titles, if many plainly are.
func listLayout(rows []row) (layout, error) {
	plain, doubtful := share(rows, hasWords(plainTitle)), share(rows, hasWords(doubtfulWords))
	if titled := plain+doubtful > 0.5; !titled || 3*plain >= doubtful {
		return layout{titled: titled}, nil
	}
	return layout{}, &OptionError{
		Problem: fmt.Sprintf("in lines such as %.80q, a space may end the URL or be part of it", trim(rows[len(rows)/2].text)),
		Option:  "Format", Values: []string{"titled", "lines"},
	}
}

// unquote undoes what a spreadsheet does to the lines of a one-column file.
func unquote(line string) string {
	if len(line) < 2 || line[0] != '"' || line[len(line)-1] != '"' {
		return line
	}
	return trim(strings.ReplaceAll(line[1:len(line)-1], `""`, `"`))
}
