package linkfile

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// titleMark is what OneTab puts between a link and its title.
const titleMark = " | "

func readList(in *input, text io.Reader) error { return readListBelow(in, text, 0) }

// readListBelow reads one URL a line, passing over a one-word header.
func readListBelow(in *input, text io.Reader, headerLine int) error {
	lines := in.lines(text)
	return lines.each(func(line string) error {
		r := Record{Line: lines.number, URL: unquote(trim(line))}
		switch {
		case len(line) > maxValue:
			r.Fault = errTooLong.Error()
		case r.Line == headerLine || strings.TrimSpace(r.URL) == "":
			return nil
		case in.Format == "titled":
			if i := strings.IndexFunc(r.URL, unicode.IsSpace); i >= 0 {
				r.URL, r.Fields = r.URL[:i], []Field{{"title", trim(strings.TrimPrefix(r.URL[i:], titleMark))}}
			}
		case strings.Contains(r.URL, "\t") || strings.Contains(r.URL, "\r") || strings.Contains(r.URL, "\n"):
			// A URL parser drops these, and would glue a title or a second link on.
			r.Fault = "a tab or a stray line end in a list of one URL a line"
		case in.Format == "lines" || !strings.Contains(spaced(r.URL), " "):
		case hasTitleMark(r.URL):
			link, title, _ := strings.Cut(spaced(r.URL)+" ", titleMark)
			r.URL, r.Fields = trim(link), []Field{{columnName(1), trim(title)}}
		case hasWordsAfterLink(line):
			r.Fault = "a space may end the URL or be part of it"
		}
		return in.emit(r)
	})
}

// spaced trims a line, and turns no-break and ideographic spaces into plain ones.
func spaced(line string) string {
	return trim(strings.ReplaceAll(strings.ReplaceAll(line, "\u00a0", " "), "\u3000", " "))
}

func hasTitleMark(line string) bool {
	link, _, found := strings.Cut(spaced(line)+" ", titleMark)
	return found && hasKey(link) && !hasWordsAfterLink(link)
}

// moreURL is what follows a space that is a URL's own: the end of a file's name, or a parameter.
var moreURL = lazyRegexp(`(?i)\.(pdf|s?html?|php|aspx?|jpe?g|png|gif|svg|docx?|pptx?|xlsx?|txt|ps|zip|mp[34]|swf)([?#]|$)|[?&]\w+=|&quot;$`)

// hasWordsAfterLink reports whether a line looks like a link and then a title, a number or another link.
func hasWordsAfterLink(line string) bool {
	link, rest, found := strings.Cut(spaced(line), " ")
	return found && isLink(link) && (strings.Contains(rest, "://") || !moreURL().MatchString(rest))
}

// checkList stops at a list in which most lines would be skipped for the words after their links.
func checkList(rows []row) error {
	if share(rows, func(r row) bool { return hasWordsAfterLink(r.text) && !hasTitleMark(r.text) }) <= 0.5 {
		return nil
	}
	return &OptionError{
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
