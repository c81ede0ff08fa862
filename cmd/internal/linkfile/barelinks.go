package linkfile

import (
	"bytes"
	"iter"
	"strings"
)

var (
	linkStart = lazyRegexp(`(?i)(https?|ftp)://|\bwww\.`)
	linkEnds  = " \t\n<>\"`\u00a0\u3000“”、。，；！？（）「」"
)

// bareLinks yields the URLs that start in source[from:to], less the punctuation after them. goldmark's own
// search cuts a URL at a final underscore or a letter beyond ASCII, and misses one after a colon or bracket.
func bareLinks(source []byte, from, to int, emphasised bool) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for from < to {
			match := linkStart().FindIndex(source[from:to])
			if match == nil {
				return
			}
			start, ends, marks := from+match[0], linkEnds, ".,:;!?*~'"
			if before := bytes.TrimRight(source[:start], " "); bytes.HasSuffix(before, []byte("|")) {
				ends += "|" // a table's cell
			}
			if emphasised {
				marks += "_"
			}
			link := source[start : start+bytes.IndexAny(source[start:], ends)] // each line has its end
			for {
				link = bytes.TrimRight(link, marks)
				last := link[len(link)-1:]
				if i := strings.Index(")]", string(last)); i < 0 || bytes.Count(link, last) <= bytes.Count(link, []byte{"(["[i]}) {
					break
				}
				link = link[:len(link)-1]
			}
			from = start + len(link)
			if !yield(start, link) {
				return
			}
		}
	}
}
