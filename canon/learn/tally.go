package learn

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/canonurl/canonurl/canon"
)

// tally counts patterns. Whenever they outgrow the budget, it moves the counts to a temporary file.
type tally struct {
	budget, used int // bytes
	counts       map[string]int

	spool  *os.File
	sketch []int // hits by hash: an upper bound on each pattern's count, whatever the order
}

// costOf estimates the memory that a pattern takes in the end, as a branch of the tree.
func costOf(pattern string) int {
	const perSegment = 100
	return len(pattern) + perSegment*(1+strings.Count(pattern, "/"))
}

func (t *tally) add(pattern []byte) error {
	t.count(string(pattern), 1)
	if t.used <= t.budget {
		return nil
	}
	return t.spill()
}

func (t *tally) count(pattern string, hits int) {
	known := len(t.counts)
	if t.counts[pattern] += hits; len(t.counts) > known {
		t.used += costOf(pattern)
	}
}

func (t *tally) spill() (err error) {
	if t.spool == nil {
		if t.spool, err = os.CreateTemp("", "canonurl-routes-"); err != nil {
			return fmt.Errorf("too many distinct URLs for memory, and no temporary file: %w", err)
		}
		t.sketch = make([]int, 1<<20)
	}
	w := bufio.NewWriter(t.spool)
	for pattern, hits := range t.counts {
		estimate, _ := t.lookUp(pattern)
		*estimate += hits
		fmt.Fprintf(w, "%d %s\n", hits, pattern)
	}
	clear(t.counts)
	t.used = 0
	return w.Flush()
}

// lookUp returns a pattern's place in the sketch, and a number that stands in for a random draw.
func (t *tally) lookUp(pattern string) (estimate *int, draw uint64) {
	hash := canon.HashKey([]byte(pattern))
	return &t.sketch[binary.LittleEndian.Uint64(hash[:8])%uint64(len(t.sketch))], binary.LittleEndian.Uint64(hash[8:])
}

// sample returns the exact counts of as many patterns as fit the budget. A pattern's chance of being
// among them grows with its hits, so frequent ones stay, and its rank is a function of the whole input.
func (t *tally) sample() (map[string]int, error) {
	if t.spool == nil {
		return t.counts, nil
	}
	if err := t.spill(); err != nil {
		return nil, err
	}
	worstRank := uint64(math.MaxUint64)
	isOut := func(pattern string) bool {
		estimate, draw := t.lookUp(pattern)
		return draw/uint64(*estimate) > worstRank
	}
	lines := bufio.NewScanner(io.NewSectionReader(t.spool, 0, math.MaxInt64))
	for lines.Scan() {
		number, pattern, _ := strings.Cut(lines.Text(), " ")
		hits, err := strconv.Atoi(number)
		if err != nil {
			return nil, err
		}
		if !isOut(pattern) {
			t.count(pattern, hits)
		}
		for t.used > t.budget {
			worstRank -= worstRank / 4
			for pattern := range t.counts {
				if isOut(pattern) {
					delete(t.counts, pattern)
					t.used -= costOf(pattern)
				}
			}
		}
	}
	return t.counts, lines.Err()
}

// Close removes the temporary file, if there is one.
func (t *tally) Close() error {
	if t.spool == nil {
		return nil
	}
	return errors.Join(t.spool.Close(), os.Remove(t.spool.Name()))
}
