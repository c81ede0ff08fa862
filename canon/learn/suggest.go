package learn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/fnv"
	"slices"

	"github.com/canonurl/canonurl/canon"
)

// A Suggester finds the parameters that never change a site's pages, and the schemes and hosts that serve
// the same ones. Its evidence is a value that is equal for equal pages, such as a content hash or a title.
//
// Its memory is bounded. Past that bound it uses temporary files, which Close removes.
type Suggester struct {
	base *canon.Rules
	rows sorter // keys, by value and then by path
	busy busyPaths
	key  []byte
}

// A Suggestion is the result of a [Suggester].
type Suggestion struct {
	// Rules are the base rules with the accepted ones added.
	Rules *canon.Rules `json:"rules"`
	// Merges is the number of distinct keys that Rules save.
	Merges int `json:"merges"`
	// Accepted has the evidence for each added rule.
	Accepted []Evidence `json:"accepted"`
	// Rejected has the rules that some pages spoke for, and the reason against each.
	Rejected []Evidence `json:"rejected"`
}

// Evidence is what the URLs say about one rule. URLs are given as their keys under the base rules.
type Evidence struct {
	Rule
	// For counts the pairs of URLs that the rule merges and whose values are equal, and Pages those values.
	For   int `json:"for"`
	Pages int `json:"pages"`
	// Against counts the pairs whose values differ.
	Against int `json:"against"`
	// Unclear counts the pairs in which one URL has a value that very many pages share, as error pages do.
	Unclear int `json:"unclear"`
	// Merges counts the URLs that would join another. One that needs two rules counts for both.
	Merges int `json:"merges"`
	// Example is a pair for an accepted rule, or against a rejected one.
	Example [2]string `json:"example"`
	// Objection is "" for an accepted rule.
	Objection Objection `json:"objection,omitempty"`
}

// An Objection says why a rule was rejected.
type Objection string

// The objections.
const (
	MergesDifferentPages Objection = "it merges different pages"
	MergesSharedPage     Objection = "it merges pages with one that many URLs lead to, such as a login page"
	MayNumberPages       Objection = "it looks like a page or item number, which a title often leaves out"
)

const maxKeyLength = 16 << 10 // a longer URL is data, and no evidence

// NewSuggester returns a Suggester that looks for what base misses. Nil means the default rules.
func NewSuggester(base *canon.Rules) *Suggester {
	return &Suggester{base: cmp.Or(base, canon.Default()), busy: busyPaths{}}
}

// Add takes in a URL and the value of its page, and reports whether the URL is an http or https one.
// A blank value is unknown: the URL is then no evidence, but counts among those that a rule would merge.
func (s *Suggester) Add(url string, value []byte) (ok bool, err error) {
	s.key, _ = s.base.Append(s.key[:0], url) // empty on error
	if !bytes.HasPrefix(s.key, []byte("https://")) && !bytes.HasPrefix(s.key, []byte("http://")) || len(s.key) > maxKeyLength {
		return false, nil
	}
	valueHash := uint64(unknown)
	if value = bytes.TrimSpace(value); len(value) > 0 {
		valueHash = digest(value) | telling
	}
	return true, s.rows.add(valueHash, digest([]byte(splitKey(string(s.key)).path)), s.key)
}

// Suggest returns the rules that the evidence supports. It has tried them together on every URL: they merge no two
// whose values tell them apart. The result does not depend on the order of the URLs. Nothing may be added afterwards.
func (s *Suggester) Suggest(ctx context.Context) (Suggestion, error) {
	nominees, err := nominate(ctx, &s.rows, s.busy)
	if err != nil {
		return Suggestion{}, err
	}
	verdicts := verdicts{refused: map[Rule]bool{}, counterexamples: map[Rule][]string{}}
	t, err := s.tryUntilPassed(ctx, nominees, &verdicts)
	if err != nil {
		return Suggestion{}, err
	}
	result := Suggestion{Rules: t.rules, Accepted: []Evidence{}, Rejected: append([]Evidence{}, verdicts.rejected...)}
	for _, site := range t.sites {
		result.Merges += site.merges
		for _, rule := range site.rules {
			result.Accepted = append(result.Accepted, rule.Evidence)
		}
	}
	for _, list := range [][]Evidence{result.Accepted, result.Rejected} {
		slices.SortFunc(list, func(a, b Evidence) int { return a.compare(b.Rule) })
	}
	return result, nil
}

// tryUntilPassed returns the first trial that finds no fault. Each other one adds to the verdicts, so there is an end.
func (s *Suggester) tryUntilPassed(ctx context.Context, n nominees, v *verdicts) (_ *trial, err error) {
	// Most sites pass the first trial, so the rows of the second are kept for the later ones.
	var doubtful sorter
	defer func() { err = errors.Join(err, doubtful.close()) }()
	earlier, sinceFull := &trial{}, 0
	for {
		t, err := newTrial(s.base, s.busy, n.choose(v), earlier)
		if err != nil {
			return nil, err
		}
		if sinceFull++; !t.continues(earlier) {
			sinceFull = 0
		}
		switch sinceFull {
		case 0:
			err = errors.Join(doubtful.close(), t.run(ctx, &s.rows, nil))
		case 1:
			err = t.run(ctx, &s.rows, &doubtful)
		default:
			err = t.run(ctx, &doubtful, nil)
		}
		if err != nil || v.judge(t) {
			return t, err
		}
		earlier = t
	}
}

// Close removes the temporary files.
func (s *Suggester) Close() error { return s.rows.close() }

// digest has no random seed, so that the same URLs give the same result in every run.
func digest(text []byte) uint64 {
	h := fnv.New64a()
	h.Write(text)
	return h.Sum64()
}
