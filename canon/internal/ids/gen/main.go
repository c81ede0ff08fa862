// Command gen writes the letter model of package ids to standard output. It reads words from
// standard input, one a line, and counts each distinct word once:
//
//	go run ./gen < /usr/share/dict/american-english > trigrams.bin
//
// That list is SCOWL 2020.12.07, from Debian's package wamerican; see ../NOTICE.
// Patterns can be stored in indexes, so the table must not change once released.
package main

import (
	"bufio"
	"log"
	"math"
	"os"
	"strings"
)

const (
	symbols  = 27 // a word boundary, then a to z
	stride   = 32
	perBit   = 8  // costs are stored in eighths of a bit
	maxBits  = 11 // so that one odd letter does not condemn a word
	backedBy = 12 // how many observations the shorter context counts for
)

type counts [symbols]float64

// smoothed gives the probability of each symbol, leaning on prior where the counts are few.
func (c *counts) smoothed(prior counts) (p counts) {
	total := float64(backedBy)
	for _, n := range c {
		total += n
	}
	for i, n := range c {
		p[i] = (n + backedBy*prior[i]) / total
	}
	return p
}

func main() {
	var (
		unigrams, uniform counts
		bigrams           [symbols]counts
		trigrams          [symbols][symbols]counts
	)
	seen := map[string]bool{}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		word := strings.ToLower(lines.Text())
		if seen[word] || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != "" {
			continue
		}
		seen[word] = true
		var a, b byte
		for _, letter := range append([]byte(word), 0) {
			c := letter % stride
			unigrams[c]++
			bigrams[b][c]++
			trigrams[a][b][c]++
			a, b = b, c
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}

	for i := range uniform {
		uniform[i] = 1.0 / symbols
	}
	table := make([]byte, stride*stride*stride)
	for a := range symbols {
		for b := range symbols {
			for c, p := range trigrams[a][b].smoothed(bigrams[b].smoothed(unigrams.smoothed(uniform))) {
				table[(a*stride+b)*stride+c] = byte(math.Round(perBit * min(-math.Log2(p), maxBits)))
			}
		}
	}
	if _, err := os.Stdout.Write(table); err != nil {
		log.Fatal(err)
	}
}
