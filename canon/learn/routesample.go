package learn

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/learn/internal/pathtree"
)

// patternBudget is the bytes that the patterns of a sample may take in the end, as a tree.
const patternBudget = 64 << 20

// patternSample counts patterns exactly. When they outgrow the budget it keeps those of the highest rank,
// which depends on a pattern's text alone, so the sample does not depend on their order.
type patternSample struct {
	hits    map[string]*int
	bytes   int
	minRank uint64
}

func (s *patternSample) add(pattern []byte) {
	if hits := s.hits[string(pattern)]; hits != nil {
		*hits++
		return
	}
	if s.minRank > 0 && !patternReaches(ascii.View(pattern), s.minRank) {
		return
	}
	if s.hits == nil {
		s.hits = map[string]*int{}
	}
	s.hits[string(pattern)] = new(1)
	for s.bytes += patternBytes(ascii.View(pattern)); s.bytes > patternBudget; {
		s.thin()
	}
}

// thin drops about a quarter of the patterns.
func (s *patternSample) thin() {
	s.minRank += (math.MaxUint64 - s.minRank) / 4
	for pattern := range s.hits {
		if !patternReaches(pattern, s.minRank) {
			delete(s.hits, pattern)
			s.bytes -= patternBytes(pattern)
		}
	}
}

func patternBytes(pattern string) int {
	const perSegment = 100
	return len(pattern) + perSegment*(1+strings.Count(pattern, "/"))
}

// patternReaches reports whether a pattern's rank, which is a hash, is at least minRank. Patterns of familiar words
// rank far higher: a sample of names serves as well as all, but a lost /users/me would be taken for /users/{name}.
func patternReaches(pattern string, minRank uint64) bool {
	const advantage = 16 // bits
	hash := canon.HashKey(ascii.Bytes(pattern))
	rank := binary.LittleEndian.Uint64(hash[:])
	if rank >= minRank || ^(^rank>>advantage) < minRank {
		return rank >= minRank
	}
	_, path := cutRouteHost(pattern)
	for segment := range strings.SplitSeq(path, "/") {
		if !pathtree.IsFamiliar(segment) {
			return false
		}
	}
	return true
}
