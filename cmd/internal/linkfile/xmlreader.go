package linkfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// element is an XML element. Its text includes that of the elements inside it.
type element struct {
	space, name, text string // space is the name's prefix
	attributes        []xml.Attr
	children          []element
	line, depth       int
	base              string // of its relative links
}

func (e *element) attribute(name string) string {
	if i := slices.IndexFunc(e.attributes, func(a xml.Attr) bool { return strings.EqualFold(a.Name.Local, name) }); i >= 0 {
		return trim(e.attributes[i].Value)
	}
	return ""
}

// resolve applies the element's xml:base to a relative link.
func (e *element) resolve(link string) string {
	if e.base == "" || link == "" || strings.Contains(link, "://") {
		return link
	}
	base, err := url.Parse(e.base)
	if err == nil {
		base, err = base.Parse(link)
	}
	if err != nil {
		return link
	}
	return base.String()
}

type xmlReader struct {
	decoder   *xml.Decoder
	text      *bufio.Reader
	gauge     gauge
	open      []element
	afterText bool // whether the decoder may have taken the next tag's < already
}

// newXMLReader accepts what real feeds have: control characters, bare ampersands, HTML's entities and unpaired tags.
func newXMLReader(text io.Reader) *xmlReader {
	x := &xmlReader{gauge: gauge{r: transform.NewReader(text, runes.Map(func(c rune) rune {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' {
			return '\ufffd'
		}
		return c
	}))}}
	x.text = bufio.NewReader(&x.gauge)
	x.decoder = xml.NewDecoder(x.text)
	x.decoder.Strict, x.decoder.Entity = false, xml.HTMLEntity
	x.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is decoded already
	return x
}

// token returns the next token and, if that is a start tag, its element.
func (x *xmlReader) token() (xml.Token, element, error) {
	line, _ := x.decoder.InputPos()
	next, err := x.text.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, element{}, atLimit(line, err)
	}
	x.gauge.startToken((x.afterText || bytes.HasPrefix(next, []byte("<"))) && !bytes.Contains(next, []byte("!")))
	token, err := x.decoder.RawToken()
	_, x.afterText = token.(xml.CharData)
	if errors.Is(err, io.EOF) && len(x.open) > 0 {
		err = io.ErrUnexpectedEOF
	}
	switch tag := token.(type) {
	case xml.EndElement:
		x.close(tag.Name)
	case xml.StartElement:
		e, err := x.start(tag, line)
		return token, e, err
	}
	return token, element{}, atLimit(line, err)
}

func (x *xmlReader) start(tag xml.StartElement, line int) (element, error) {
	e := element{space: tag.Name.Space, name: strings.ToLower(tag.Name.Local), attributes: tag.Attr, line: line, depth: len(x.open)}
	if e.depth > 0 {
		e.base = x.open[e.depth-1].base
	}
	e.base = cmp.Or(e.resolve(e.attribute("base")), e.base)
	x.open = append(x.open, element{space: e.space, name: e.name, base: e.base})
	x.gauge.used += 64 * len(tag.Attr) // what an entry holds in memory for them
	switch {
	case e.depth == maxDepth:
		return e, atLine(line, errTooDeep)
	case len(e.base) > maxFolder:
		return e, fmt.Errorf("line %d: xml:base is longer than %d bytes", line, maxFolder)
	}
	return e, nil
}

// close ends the innermost open element of that name, if there is one, and all inside it.
func (x *xmlReader) close(name xml.Name) {
	for depth, e := range slices.Backward(x.open) {
		if e.space == name.Space && strings.EqualFold(e.name, name.Local) {
			x.open = x.open[:depth]
			return
		}
	}
}

// nextElement moves on to the next start tag.
func (x *xmlReader) nextElement() (element, error) {
	for {
		x.gauge.used = 0
		if _, e, err := x.token(); err != nil || e.name != "" {
			return e, err
		}
	}
}

// readChildren reads up to the end of entry.
func (x *xmlReader) readChildren(entry *element) error {
	var text []byte
	for len(x.open) > entry.depth {
		token, e, err := x.token()
		switch data, _ := token.(xml.CharData); {
		case err != nil:
			return err
		case e.name == entry.name && e.space == entry.space:
			return fmt.Errorf("line %d: <%s> is not closed before the next", entry.line, entry.name)
		case e.name != "" && e.depth == entry.depth+1:
			if len(entry.children) == 10*MaxColumns { // an entry may have thousands of categories or images
				return fmt.Errorf("line %d: more than %d elements in one <%s>", entry.line, len(entry.children), entry.name)
			}
			entry.children, text = append(entry.children, e), text[:0]
		case len(x.open) > entry.depth+1:
			text = append(text, data...)
		case len(text) > 0:
			entry.children[len(entry.children)-1].text, text = trim(string(text)), text[:0]
		}
	}
	return nil
}
