package linkfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// layout is how a file of lines is arranged.
type layout struct {
	separator  string   // "" for one URL a line
	headerLine int      // 0 without a header
	names      []string // one per column; "" where it has none
	urlColumn  int
	titled     bool // whether each URL of a list ends at its first space
}

// evidence is how strongly a sample says that it is a table with some separator.
type evidence int

const (
	noTable     evidence = iota
	ambiguous            // the separators could as well be part of the URLs
	bareRows             // rows without a header
	plainHeader          // a header that does not name the link's column
	namedHeader
)

// findLayout tells a list of URLs from a table, and finds the table's separator, header and link column.
func findLayout(in *input) (layout, error) {
	list := newSample(in, "\t")
	best := list
	for _, separator := range []string{",", ";", "|"} {
		s := newSample(in, separator)
		if in.Format != "tsv" && (s.evidence > best.evidence || s.evidence == best.evidence && s.width > best.width) {
			best = s
		}
	}
	switch {
	case best.evidence == namedHeader:
	case list.header != nil && len(list.header.cells) == 1:
		return layout{headerLine: list.header.line}, nil
	case in.Column == "" && best.evidence < plainHeader && share(best.data, hasWords(oneTabTitle)) >= 0.5:
		return layout{}, nil
	case best.evidence == noTable && in.Column != "" && in.Column != "1":
		return layout{}, fmt.Errorf("no header names a column %q", in.Column)
	case best.evidence == noTable:
		return listLayout(list.data)
	case best.evidence == ambiguous:
		return layout{}, &OptionError{
			Problem: fmt.Sprintf("line %d: the %q in %.80q may end the URL or be part of it", best.data[0].line, best.separator, trim(best.data[0].text)),
			Option:  "Format", Values: []string{"csv", "lines"},
		}
	}
	l := layout{separator: best.separator, names: make([]string, best.width)}
	if best.header != nil {
		l.headerLine, l.names = best.header.line, best.header.cells
	}
	err := l.chooseColumn(append(best.links, make([]int, len(l.names))...)[:len(l.names)], in.Column)
	return l, err
}

// chooseColumn takes the column with a usual name, or else the only one that holds links.
func (l *layout) chooseColumn(links []int, wanted string) error {
	most, rank := slices.Max(links), unusual
	var choices, asides []int
	for i, name := range l.names {
		// An "address" column may hold streets.
		if n := nameRank(name, wanted); n < rank && (n <= urlRank || links[i] > 0 || most == 0) {
			l.urlColumn, rank = i, n
		}
		if 2*links[i] >= most && isAside(name) {
			asides = append(asides, i)
		} else if 2*links[i] >= most {
			choices = append(choices, i)
		}
	}
	if len(choices) == 0 {
		choices = asides
	}
	switch number, _ := strconv.Atoi(wanted); {
	case rank < unusual:
	case number >= 1 && number <= len(l.names):
		l.urlColumn = number - 1
	case wanted != "":
		return fmt.Errorf("no column %q among %.40q", wanted, l.names)
	case len(choices) > 1:
		return &OptionError{Problem: fmt.Sprintf("the columns %q and %q both hold links", l.name(choices[0]), l.name(choices[1])), Option: "Column"}
	default:
		l.urlColumn = choices[0]
	}
	return nil
}

// sample is the first rows of a file, cut at one separator.
type sample struct {
	separator string
	header    *row
	data      []row // the rows that hold a link
	links     []int // how many each column holds
	width     int   // the commonest among data
	quoted    bool  // whether a row of a .csv file ends in a quoted cell
	evidence  evidence
}

func newSample(in *input, separator string) sample {
	const sampleRows = 200
	s, widths := sample{separator: separator}, map[int]int{}
	var above []row // rows that may be the header
	rows := rowReader{lines: in.lines(strings.NewReader(in.head)), separator: separator}
	for next, ok := rows.next(); ok && len(above)+len(s.data) < sampleRows; next, ok = rows.next() {
		switch n := len(next.cells); {
		case filledWidth(next.cells) == 0:
		case s.countLinks(next):
			s.data = append(s.data, next)
			if widths[n]++; widths[n] > widths[s.width] {
				s.width = n
			}
		case len(s.data) == 0, len(s.data) == 1 && n > 1 && bestRank(next.cells, in.Column) <= urlRank: // below a title that holds a link
			above = append(above, next)
		}
	}
	for _, r := range s.data {
		// Only a table's writer quotes a last cell, so rows with fewer cells are short ones.
		if in.extension() == ".csv" && strings.HasSuffix(strings.TrimRight(trim(r.text), separator), separator+`"`+r.cells[filledWidth(r.cells)-1]+`"`) {
			s.width, s.quoted = max(s.width, len(r.cells)), true
		}
	}
	s.findHeader(above, in.Column)
	s.evidence = s.weigh(in)
	return s
}

func (s *sample) countLinks(r row) (found bool) {
	for i, cell := range r.cells {
		if isLink(cell) {
			s.links = append(s.links, make([]int, max(0, i+1-len(s.links)))...)
			s.links[i]++
			found = true
		}
	}
	return found
}

func bestRank(cells []string, wanted string) int {
	rank := unusual
	for _, cell := range cells {
		rank = min(rank, nameRank(cell, wanted))
	}
	return rank
}

// findHeader picks the row that names the link's column best or, failing that,
// the fullest one that is as wide as the data. Any others are titles.
func (s *sample) findHeader(above []row, wanted string) {
	rank, filled := unusual, 1
	for i, candidate := range above {
		n, width := bestRank(candidate.cells, wanted), filledWidth(candidate.cells)
		if fits := n < unusual || len(candidate.cells) == s.width; n < rank || n == rank && fits && width > filled {
			s.header, rank, filled = &above[i], n, width
		}
	}
}

func (s *sample) weigh(in *input) evidence {
	found := bareRows
	if s.header != nil && len(s.header.cells) > 1 {
		if bestRank(s.header.cells, in.Column) < unusual {
			return namedHeader
		}
		found = plainHeader
	}
	switch {
	case s.separator == "\t" && share(s.data, func(r row) bool { return filledWidth(r.cells) > 1 }) > 0.1:
		return found
	case s.width < 2 && in.extension() == ".csv" && s.separator != "," && share(s.data, hasPlainCells) >= 0.2:
		// Most rows may be a link alone because the writer leaves out empty cells.
		for _, r := range s.data {
			s.width = max(s.width, len(r.cells))
		}
		if in.Format == "" {
			return ambiguous
		}
		return found
	case s.width < 2:
		return noTable
	case in.Format != "" || in.Column != "" || s.quoted || s.links[0] < slices.Max(s.links):
		return found
	}

	// Each row starts with its link, and may as well be one URL, so a table needs more proof than separators.
	mostly := func(test func(row) bool) bool { return share(s.data, test) >= 0.5 }
	even := share(s.data, func(r row) bool { return len(r.cells) == s.width }) >= 0.9
	quoted := mostly(func(r row) bool { return r.text[0] == '"' || strings.Contains(r.text, s.separator+`"`) })
	// "My links, by date" is a title; "page,hits" is a header.
	likely := quoted || even && found == plainHeader && (s.separator == "|" || !strings.Contains(s.header.text, s.separator+" "))
	// Queries are where URLs most often hold lists and quotes.
	inQuery := mostly(func(r row) bool { return r.text[0] != '"' && strings.Contains(r.cells[0], "?") })
	noURLs := mostly(func(r row) bool {
		isProse := strings.ContainsFunc(strings.Join(r.cells[1:], ""), func(c rune) bool { return c == ' ' || c > unicode.MaxASCII })
		return isProse || filledWidth(r.cells) == 1 || !isLink(r.text)
	})
	// One site may put the same number of commas in all its URLs. A few may too, and then cutting
	// there makes links alike or leaves the end of a URL; five do not.
	sites, links := map[string]bool{}, map[string]bool{}
	for _, r := range s.data {
		sites[hostOf(r.cells[0])], links[r.cells[0]] = true, true
	}
	cutsWell := len(links) == len(s.data) && !inQuery && !mostly(func(r row) bool { return urlEnd().MatchString(r.cells[len(r.cells)-1]) })
	switch namedCSV := in.extension() == ".csv"; {
	case likely && !inQuery || namedCSV && (likely || noURLs || even && (len(sites) >= 5 || len(sites) > 1 && cutsWell)):
		return found
	case likely || namedCSV || even && (noURLs || len(sites) > 1 && len(s.data) >= 10):
		return ambiguous
	}
	return noTable
}

// hasPlainCells reports whether a row has more cells that do not look like a URL's parameters, as ";jsessionid=1" does.
func hasPlainCells(r row) bool { return filledWidth(r.cells) > 1 && !strings.ContainsAny(r.text, "?=") }

// share is the fraction of rows that pass test.
func share(rows []row, test func(row) bool) float64 {
	passed := 0
	for _, r := range rows {
		if test(r) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(rows)))
}
