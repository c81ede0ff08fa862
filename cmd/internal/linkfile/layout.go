package linkfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// layout is how a file of lines is arranged.
type layout struct {
	separator  string   // "" for one URL a line
	headerLine int      // 0 without a header
	names      []string // one per column; "" where it has none
	urlColumn  int
}

// findLayout tells a list of URLs from a table, and finds the table's
// separator, header and link column.
func findLayout(s sample, opts Options) (layout, error) {
	separators := []string{"\t", ",", ";", "|"}
	switch opts.Format {
	case Lines:
		return layout{}, nil
	case TSV:
		separators = separators[:1]
	}
	var best reading
	for _, separator := range separators {
		r := newReading(s, separator, opts)
		if r.evidence > best.evidence || r.evidence == best.evidence && r.width > best.width {
			best = r
		}
	}

	list := newReading(s, "\t", opts)
	if best.evidence < namedHeader && list.header != nil && len(list.header.cells) == 1 {
		return layout{headerLine: list.header.line}, nil
	}
	switch {
	case best.evidence == noTable && opts.Column != "" && opts.Column != "1" && !isPadding(s.text):
		return layout{}, fmt.Errorf("no header names a column %q", opts.Column)
	case best.evidence == noTable && opts.Format == "" && len(list.data) > 1 && list.share(hasWordsAfterLink) > 0.5:
		spaced := list.data[slices.IndexFunc(list.data, hasWordsAfterLink)]
		return layout{}, fmt.Errorf("line %d: the space in %.80q may end the URL or be part of it: "+
			"put a tab after each URL, or pass --format lines", spaced.line, trim(spaced.text))
	case best.evidence == noTable:
		return layout{}, nil
	case best.evidence == ambiguous:
		return layout{}, fmt.Errorf("line %d: the %q in %.80q may end the URL or be part of it: pass --format csv or --format lines",
			best.data[0].line, best.separator, trim(best.data[0].text))
	}
	return best.layout(opts.Column)
}

// fileName is how a URL whose spaces are its own mostly ends.
var fileName = regexp.MustCompile(`^[^/]*\.[[:alpha:]][[:alnum:]]{1,3}$`)

// hasWordsAfterLink reports whether a line looks like a link and then a title, a number or another link.
func hasWordsAfterLink(r row) bool {
	line := trim(r.text)
	link, rest, found := strings.Cut(line, " ")
	return found && line[0] != '"' && isLink(link) && !fileName.MatchString(rest)
}

func (r *reading) layout(wanted string) (l layout, err error) {
	l = layout{separator: r.separator, names: make([]string, r.width)}
	if r.header != nil {
		l.headerLine, l.names = r.header.line, r.header.cells
	}
	l.urlColumn, err = r.urlColumn(l.names, wanted)
	return l, err
}

func (r *reading) urlColumn(names []string, wanted string) (int, error) {
	links := append(r.links, make([]int, len(names))...)[:len(names)]
	most := slices.Max(links)
	column, rank := 0, unnamed
	for i, name := range names {
		// An "address" column may hold streets.
		if n := nameRank(name, wanted); n < rank && (n == 0 || links[i] > 0 || most == 0) {
			column, rank = i, n
		}
	}
	if rank < unnamed {
		return column, nil
	}
	if wanted != "" {
		if n, err := strconv.Atoi(wanted); err == nil && n >= 1 && n <= len(names) {
			return n - 1, nil
		}
		return 0, fmt.Errorf("no column %q among %q", wanted, names)
	}

	var choices []int
	for i := range names {
		if 2*links[i] >= most {
			choices = append(choices, i)
		}
	}
	name := func(i int) string { return cmp.Or(names[i], strconv.Itoa(i+1)) }
	if choices = withoutAsides(choices, name); len(choices) > 1 {
		return 0, fmt.Errorf("the columns %q and %q both hold links: choose one with --column", name(choices[0]), name(choices[1]))
	}
	return choices[0], nil
}
