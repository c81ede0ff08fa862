package sites

import (
	"fmt"
	"strings"
)

// maxGrowth is how many times longer a pattern may become when its alternatives are spelled out.
// It keeps the memory for rules in step with their text.
const maxGrowth = 50

// Alternatives spells out each "(a|b)" of pattern. Parentheses without a "|" are ordinary text.
func Alternatives(pattern string) ([]string, error) {
	starts, limit := []string{""}, maxGrowth*len(pattern)
	for {
		before, choices, after, found := CutAlternatives(pattern)
		if !found {
			for i := range starts {
				starts[i] += pattern
			}
			return starts, nil
		}
		var longer []string
		size := 0
		for _, start := range starts {
			for _, choice := range choices {
				longer = append(longer, start+before+choice)
				if size += len(start) + len(before) + len(choice) + len(after) + 1; size > limit {
					return nil, fmt.Errorf("too many alternatives: spelled out, they are over %d times as long", maxGrowth)
				}
			}
		}
		starts, pattern = longer, after
	}
}

// CutAlternatives slices pattern around its first "(a|b)".
func CutAlternatives(pattern string) (before string, choices []string, after string, found bool) {
	bar := strings.IndexByte(pattern, '|')
	if bar < 0 {
		return pattern, nil, "", false
	}
	open, length := strings.LastIndexByte(pattern[:bar], '('), strings.IndexByte(pattern[bar:], ')')
	if open < 0 || length < 0 {
		return pattern, nil, "", false
	}
	return pattern[:open], strings.Split(pattern[open+1:bar+length], "|"), pattern[bar+length+1:], true
}
