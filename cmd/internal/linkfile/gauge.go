package linkfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// maxBreaks bounds the attributes of a tag, each of which costs a decoder far more memory than its text.
const maxBreaks = 300_000

var errTooManyBreaks = fmt.Errorf("a tag has more than %d spaces, quotes and slashes", maxBreaks)

// gauge keeps a decoder from buffering a value of any size: it fails once maxValue bytes have passed since used was last zeroed.
type gauge struct {
	r           io.Reader
	used, lines int
	inTag       bool
	breaks      int // bytes of the tag after which an attribute could start
}

func (g *gauge) startToken(isTag bool) { g.inTag, g.breaks = isTag, 0 }

func (g *gauge) Read(p []byte) (int, error) {
	const step = 8 << 10 // how far the decoder may get ahead of its value
	switch {
	case g.used > maxValue+step:
		return 0, fmt.Errorf("a value is %w", errTooLong)
	case g.breaks > maxBreaks:
		return 0, errTooManyBreaks
	}
	n, err := g.r.Read(p[:min(len(p), step)])
	g.used += n
	g.lines += countLines(p[:n])
	if g.inTag {
		for _, c := range " \t\n\r\f\"'/" {
			g.breaks += bytes.Count(p[:n], []byte{byte(c)})
		}
	}
	return n, err
}

// atLimit adds the line to a gauge's error, and leaves others as they are.
func atLimit(line int, err error) error {
	if errors.Is(err, errTooLong) || errors.Is(err, errTooManyBreaks) {
		return atLine(line, err)
	}
	return err
}
