// Package speed times canonurl's interfaces side by side with the alternatives.
package speed

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/canonurl/canonurl/cmd/bench/internal/markdown"
)

// Options selects what Run measures.
type Options struct {
	Only   []string // names of sections; empty for all
	Rounds int
	URLs   int // size of the generated corpus
	Links  int // size of the commands' input
	Shapes bool
}

// A section is one table: a row for each contender and ratio, and a column for each corpus.
type section struct {
	name, title string
	inputs      inputs
	contenders  func(*trial) ([]contender, error)
	ratios      []ratio
}

type inputs int

const (
	corpora inputs = iota
	corporaAndShapes
	firstCorpus
	stretchedCorpora   // to Options.Links
	firstStretchedOnce // for figures that do not vary from round to round
)

type contender struct {
	name    string
	units   int          // of work in one run; 0 for the corpus's URLs
	prepare func() error // before each run, untimed; may be nil
	run     func() error
	gauge   func() (float64, error) // in place of run, for a figure that is not a time
}

// A ratio is the time of one contender over another's, each less its own overhead where one is named.
type ratio struct {
	label, target          string
	of, to                 string
	ofOverhead, toOverhead string
}

var sections = []section{
	goSection, patternSection, scanSection, functionsSection, rulesSection, insertSection, driversSection, extensionSection,
	connectionSection, readersSection, startSection, pipeSection, importSection, formatsSection, postgresSection, verbsSection, memorySection,
}

// SectionNames lists what Options.Only may hold.
func SectionNames() (names []string) {
	for _, s := range sections {
		names = append(names, s.name)
	}
	return names
}

// Run writes the tables for the corpus files. With none, it takes the public corpora in the folder named by
// CANONURL_DATA, or generated links if that is not set.
func Run(out io.Writer, files []string, options Options) error {
	if min(options.Rounds, options.URLs, options.Links) < 1 {
		return errors.New("rounds, urls and links must be at least 1")
	}
	for _, name := range options.Only {
		if !slices.Contains(SectionNames(), name) {
			return fmt.Errorf("no section %q; there are %s", name, strings.Join(SectionNames(), ", "))
		}
	}
	given, err := loadCorpora(files, options.URLs)
	if err != nil {
		return err
	}
	binaries, err := os.MkdirTemp("", "canonurl-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(binaries)

	version, _, _ := sqlite3.Version()
	fmt.Fprintf(out, "%s %s/%s, %d CPUs, SQLite %s\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), version)
	for _, s := range sections {
		if len(options.Only) == 0 || slices.Contains(options.Only, s.name) {
			if err := s.report(out, given, binaries, options); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
	}
	return nil
}

func (s section) report(out io.Writer, columns []corpus, binaries string, options Options) error {
	rounds := options.Rounds
	switch {
	case s.inputs == corporaAndShapes && options.Shapes:
		columns = append(slices.Clip(columns), shapes(options.URLs)...)
	case s.inputs == firstCorpus:
		columns = columns[:1]
	case s.inputs == stretchedCorpora:
		rounds = max(1, rounds/5)
	case s.inputs == firstStretchedOnce:
		columns, rounds = columns[:1], 1
	}
	fmt.Fprintf(out, "### %s\n\n", s.title)

	var rows [][]string
	for _, c := range columns {
		if s.inputs == stretchedCorpora || s.inputs == firstStretchedOnce {
			c = c.stretched(options.Links)
		}
		names, best, err := s.measure(c, binaries, rounds)
		if errors.Is(err, exec.ErrNotFound) {
			fmt.Fprintf(out, "Skipped: %v.\n\n", err)
			return nil
		} else if err != nil {
			return err
		}
		labels, cells := []string{fmt.Sprint("best of ", rounds)}, []string{c.name}
		for _, name := range names {
			labels, cells = append(labels, name), append(cells, fmt.Sprintf("%.0f", best[name]))
		}
		for _, r := range s.ratios {
			value := (best[r.of] - best[r.ofOverhead]) / (best[r.to] - best[r.toOverhead])
			labels, cells = append(labels, r.title()), append(cells, fmt.Sprintf("%.2f", value))
		}
		for i, cell := range cells {
			if i == len(rows) {
				rows = append(rows, []string{labels[i]})
			}
			rows[i] = append(rows[i], cell)
		}
	}
	return markdown.Table(out, rows)
}

func (r ratio) title() string {
	if r.target == "" {
		return "**" + r.label + "**"
	}
	return "**" + r.label + "** (target " + r.target + ")"
}

// measure returns the contenders' names in order, and each one's best time for a unit of work, in ns.
func (s section) measure(c corpus, binaries string, rounds int) (names []string, best map[string]float64, err error) {
	t, err := newTrial(c, binaries)
	if err != nil {
		return nil, nil, err
	}
	defer t.close()
	contenders, err := s.contenders(t)
	if err != nil {
		return nil, nil, err
	}
	best = map[string]float64{}
	for _, c := range contenders {
		names, best[c.name] = append(names, c.name), math.Inf(1)
	}
	for range rounds {
		for _, c := range contenders {
			cost, err := c.cost(len(t.urls))
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", c.name, err)
			}
			best[c.name] = min(best[c.name], cost)
		}
	}
	return names, best, nil
}

func (c contender) cost(urls int) (float64, error) {
	if c.prepare != nil {
		if err := c.prepare(); err != nil {
			return 0, err
		}
	}
	if c.gauge != nil {
		return c.gauge()
	}
	runtime.GC() // nobody pays for another's garbage
	start := time.Now()
	err := c.run()
	return float64(time.Since(start)) / float64(cmp.Or(c.units, urls)), err
}
