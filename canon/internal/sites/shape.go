package sites

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/ids"
)

// shape is the text that a placeholder matches.
type shape struct {
	chars    *ascii.Set // nil for any
	min, max int
	check    func(string) bool // a further test, or nil
}

var idChars = ascii.Of("-_", ascii.Alnum)

var shapes = map[string]shape{
	"":       {nil, 1, math.MaxInt, nil},
	"digits": {ascii.Digit, 1, math.MaxInt, nil},
	"hex":    {ascii.Hex, 1, math.MaxInt, nil},
	"base36": {ascii.Of("", ascii.Lower, ascii.Digit), 1, math.MaxInt, nil},
	"id":     {idChars, 1, math.MaxInt, nil},
	"slug":   {ascii.Of(".").Not(), 1, math.MaxInt, nil},
	"year":   {ascii.Digit, 4, 4, ids.IsYear},
	"uuid":   {ascii.Of("-", ascii.Hex), ids.UUIDLength, ids.UUIDLength, ids.IsUUID},
	// Medium writes 12 hex digits without leading zeros. Eleven must not be a plain number or word.
	"medium-id": {ascii.Of("abcdef", ascii.Digit), 11, 12, func(s string) bool {
		return len(s) == 12 || ascii.Letter.Any(s) && ascii.Digit.Any(s)
	}},
}

// parseShape reads a shape's name or a class such as "[a-p]", and then an optional length, "{32}" or "{8,12}".
func parseShape(text string) (shape, error) {
	name, length, hasLength := strings.Cut(strings.TrimSuffix(text, "}"), "{")
	s, known := shapes[name]
	if class, isClass := strings.CutPrefix(name, "["); isClass && strings.HasSuffix(class, "]") {
		s = shape{parseClass(strings.TrimSuffix(class, "]")), 1, math.MaxInt, nil}
		known = s.chars != nil
	}
	if !known {
		return s, fmt.Errorf("unknown shape %.60q: want a class such as [a-z0-9], or one of %s",
			name, strings.Join(slices.Sorted(maps.Keys(shapes))[1:], ", "))
	}
	if !hasLength {
		return s, nil
	}
	least, most, isRange := strings.Cut(length, ",")
	var errLeast, errMost error
	s.min, errLeast = strconv.Atoi(least)
	if !isRange {
		s.max = s.min
	} else if most != "" {
		s.max, errMost = strconv.Atoi(most)
	}
	if errLeast != nil || errMost != nil || s.min < 1 || s.max < s.min {
		return s, fmt.Errorf("{%.60s} is not a length such as {32}, {8,12} or {8,}", length)
	}
	return s, nil
}

// parseClass reads characters and ranges such as "a-z". It returns nil for anything else, such as "^a" or "\d".
func parseClass(class string) *ascii.Set {
	if class == "" || class[0] == '^' || strings.ContainsAny(class, `\[]`) {
		return nil
	}
	var set ascii.Set
	for class != "" {
		first, last, size := class[0], class[0], 1
		if len(class) >= len("a-z") && class[1] == '-' {
			last, size = class[2], len("a-z")
		}
		if first > last || last > '~' {
			return nil
		}
		for c := first; c <= last; c++ {
			set[c] = 1
		}
		class = class[size:]
	}
	return &set
}

func (s *shape) accepts(text string) bool {
	return s.min <= len(text) && len(text) <= s.max && (s.chars == nil || s.chars.All(text)) && (s.check == nil || s.check(text))
}

// longestPrefix returns how many bytes at the start of text the shape could take.
func (s *shape) longestPrefix(text string) int {
	limit := min(len(text), s.max)
	for n := 0; s.chars != nil && n < limit; n++ {
		if !s.chars.Has(text[n]) {
			return n
		}
	}
	return limit
}

// longestSuffix returns how many bytes at the end of text the shape could take.
func (s *shape) longestSuffix(text string) int {
	limit := min(len(text), s.max)
	for n := 0; s.chars != nil && n < limit; n++ {
		if !s.chars.Has(text[len(text)-1-n]) {
			return n
		}
	}
	return limit
}
