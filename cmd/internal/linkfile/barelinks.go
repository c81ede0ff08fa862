package linkfile

import (
	"bytes"
	"strings"
)

var linkStart = lazyRegexp(`(?i)(https?|ftp)://|\bwww\.`)

// bareLink finds the first URL that starts in source[from:to], less the punctuation after it. goldmark's own
// search cuts a URL at a final underscore or a letter beyond ASCII, and misses one after a colon or bracket.
func bareLink(source []byte, from, to int, emphasised bool) (start int, link []byte) {
	match := linkStart().FindIndex(source[min(from, to):to])
	if match == nil {
		return 0, nil
	}
	start = from + match[0]
	ends, marks := " \t\n<>\"`\u00a0\u3000“”、。，；！？（）「」", ".,:;!?*~'"
	if bytes.HasSuffix(bytes.TrimRight(source[:start], " "), []byte("|")) {
		ends += "|" // a table's cell
	}
	if emphasised {
		marks += "_"
	}
	link = source[start : start+bytes.IndexAny(source[start:], ends)] // each line has its end
	for {
		link = bytes.TrimRight(link, marks)
		last := link[len(link)-1:]
		if i := strings.Index(")]", string(last)); i < 0 || bytes.Count(link, last) <= bytes.Count(link, []byte{"(["[i]}) {
			return start, link
		}
		link = link[:len(link)-1]
	}
}
