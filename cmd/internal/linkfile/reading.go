package linkfile

import (
	"slices"
	"strings"
	"unicode"
)

// evidence is how strongly a sample says that it is a table with some separator.
type evidence int

const (
	noTable     evidence = iota
	ambiguous            // the separators could as well be part of the URLs
	bareRows             // rows without a header
	plainHeader          // a header that does not name the link's column
	namedHeader
)

// sampleRows is how many rows decide the layout.
const sampleRows = 200

// reading is a sample cut at one separator.
type reading struct {
	separator string
	header    *row
	data      []row // the rows that hold a link
	links     []int // how many each column holds
	width     int   // the commonest among data
	evidence  evidence
}

func newReading(s sample, separator string, opts Options) reading {
	r := reading{separator: separator}
	var above []row // rows that may be the header
	reader := rowReader{lines: newLineReader(strings.NewReader(s.text), s.lineEnd()), separator: separator}
	for seen := 0; seen < sampleRows; {
		next, ok := reader.next()
		if !ok {
			break
		}
		if filledWidth(next.cells) == 0 {
			continue
		}
		seen++
		switch {
		case r.countLinks(next):
			r.data = append(r.data, next)
		case len(r.data) == 0:
			above = append(above, next)
		case len(r.data) == 1 && len(next.cells) > 1 && bestRank(next.cells, opts.Column) == 0:
			above = append(above, next) // below a title that holds a link
		}
	}
	r.width = commonestWidth(r.data)
	r.header = r.findHeader(above, opts.Column)
	r.evidence = r.weigh(s.extension == ".csv", opts)
	return r
}

func (r *reading) countLinks(next row) (found bool) {
	for i, cell := range next.cells {
		if isLink(cell) {
			r.links = append(r.links, make([]int, max(0, i+1-len(r.links)))...)
			r.links[i]++
			found = true
		}
	}
	return found
}

func commonestWidth(rows []row) (width int) {
	counts := map[int]int{}
	for _, r := range rows {
		n := len(r.cells)
		if counts[n]++; counts[n] > counts[width] {
			width = n
		}
	}
	return width
}

func bestRank(cells []string, wanted string) int {
	rank := unnamed
	for _, cell := range cells {
		rank = min(rank, nameRank(cell, wanted))
	}
	return rank
}

// findHeader picks the row that names the link's column best or, failing that,
// the fullest one that is as wide as the data. Any others are titles.
func (r *reading) findHeader(above []row, wanted string) (header *row) {
	rank, filled := unnamed, 1
	for i, candidate := range above {
		n, width := bestRank(candidate.cells, wanted), filledWidth(candidate.cells)
		fits := n < unnamed || len(candidate.cells) == r.width
		if n < rank || n == rank && fits && width > filled {
			header, rank, filled = &above[i], n, width
		}
	}
	return header
}

func (r *reading) weigh(namedCSV bool, opts Options) evidence {
	found := bareRows
	if r.header != nil && len(r.header.cells) > 1 {
		if bestRank(r.header.cells, opts.Column) < unnamed {
			return namedHeader
		}
		found = plainHeader
	}
	switch {
	case r.separator == "\t" && r.share(func(d row) bool { return filledWidth(d.cells) > 1 }) > 0.1:
		return found
	case r.width < 2:
		return noTable
	case opts.Format != "" || opts.Column != "" || r.links[0] < slices.Max(r.links):
		return found
	}
	return r.weighLeadingLinks(found, namedCSV)
}

// weighLeadingLinks judges rows that start with their link. Each of them is
// also a valid URL as a whole, so a table needs more proof than separators.
func (r *reading) weighLeadingLinks(found evidence, namedCSV bool) evidence {
	mostly := func(test func(row) bool) bool { return r.share(test) >= 0.5 }
	quoted := mostly(func(d row) bool {
		return len(d.cells) > 1 && (d.text[0] == '"' || strings.Contains(d.text, r.separator+`"`) || strings.Contains(d.text, " | "))
	})
	prose := mostly(func(d row) bool {
		return strings.ContainsFunc(strings.Join(d.cells[1:], ""), func(c rune) bool { return c == ' ' || c > unicode.MaxASCII })
	})
	padded := mostly(func(d row) bool { return filledWidth(d.cells) == 1 })
	even := r.share(func(d row) bool { return len(d.cells) == r.width }) >= 0.9
	// "My links, by date" is a title; "page,hits" is a header.
	headed := found == plainHeader && !strings.Contains(r.header.text, r.separator+" ")
	// One site may put the same number of commas in all its URLs; several do not.
	manySites := r.share(func(d row) bool { return hostOf(d.cells[0]) != hostOf(r.data[0].cells[0]) }) > 0
	// Queries are where URLs most often hold lists and quotes.
	inQuery := mostly(func(d row) bool { return d.text[0] != '"' && strings.Contains(d.cells[0], "?") })
	likely := quoted || even && headed
	switch {
	case likely && !inQuery || namedCSV && (likely || prose || padded || even && manySites):
		return found
	case likely || even && (namedCSV || prose || manySites && len(r.data) >= 10):
		return ambiguous
	}
	return noTable
}

// share is the fraction of data rows that pass test.
func (r *reading) share(test func(row) bool) float64 {
	passed := 0
	for _, d := range r.data {
		if test(d) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(r.data)))
}
