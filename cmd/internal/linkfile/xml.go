package linkfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
)

// xmlKind is a vocabulary of XML.
type xmlKind struct {
	title  string
	entry  string                // the name of the elements that are entries
	record func(*element) Record // what an entry says
}

// xmlKinds are listed by the name of their root element.
var xmlKinds = map[string]xmlKind{
	"rss":          {"RSS", "item", feedRecord},
	"rdf":          {"RSS", "item", feedRecord},
	"feed":         {"Atom", "entry", feedRecord},
	"urlset":       {"a sitemap", "url", sitemapRecord},
	"sitemapindex": {"an index of sitemaps", "sitemap", sitemapRecord},
	"opml":         {title: "OPML"},
}

// xmlRoot is the name of the root element in lower case, or "" if head is no XML.
func xmlRoot(head string) string {
	if !strings.HasPrefix(head, "<") {
		return ""
	}
	root, _ := newXMLReader(strings.NewReader(head)).nextElement()
	return root.name
}

func readXML(in *input, text io.Reader) error {
	x := newXMLReader(text)
	root, err := x.nextElement()
	kind := xmlKinds[root.name]
	in.source.Format = cmp.Or(kind.title, "XML")
	switch {
	case err != nil:
	case root.name == "plist":
		return errPlist
	case kind.title == "":
		return unreadError(fmt.Sprintf("XML with the root <%s>, and only RSS, Atom, OPML and sitemaps are read", root.name))
	case root.name == "opml":
		err = readOPML(in, x)
	default:
		err = x.readEntries(in, kind)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// element is an XML element. Its text includes that of the elements inside it.
type element struct {
	space, name, text string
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
	decoder *xml.Decoder
	gauge   gauge
	bases   []string // one for each open element
}

func newXMLReader(text io.Reader) *xmlReader {
	x := &xmlReader{gauge: gauge{r: text}}
	x.decoder = xml.NewDecoder(&x.gauge)
	// Real feeds have bare ampersands and HTML's entities. The text is decoded already.
	x.decoder.Strict, x.decoder.Entity = false, xml.HTMLEntity
	x.decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return x
}

// token returns the next token and, if that is a start tag, its element.
func (x *xmlReader) token() (xml.Token, element, error) {
	line, _ := x.decoder.InputPos()
	token, err := x.decoder.Token()
	if errors.Is(err, errTooLong) {
		err = atLine(line, err)
	}
	switch tag := token.(type) {
	case xml.EndElement:
		x.bases = x.bases[:len(x.bases)-1]
	case xml.StartElement:
		e := element{space: tag.Name.Space, name: strings.ToLower(tag.Name.Local), attributes: tag.Attr, line: line, depth: len(x.bases)}
		if e.depth > 0 {
			e.base = x.bases[e.depth-1]
		}
		e.base = cmp.Or(e.resolve(e.attribute("base")), e.base)
		x.bases = append(x.bases, e.base)
		if e.depth == maxDepth {
			err = atLine(line, errTooDeep)
		} else if len(e.base) > maxFolder {
			err = fmt.Errorf("line %d: xml:base is longer than %d bytes", line, maxFolder)
		}
		return token, e, err
	}
	return token, element{}, err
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
	for len(x.bases) > entry.depth {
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
		case len(x.bases) > entry.depth+1:
			text = append(text, data...)
		case len(text) > 0:
			entry.children[len(entry.children)-1].text, text = trim(string(text)), text[:0]
		}
	}
	return nil
}

func (x *xmlReader) readEntries(in *input, kind xmlKind) error {
	for {
		e, err := x.nextElement()
		if err == nil && e.name == kind.entry {
			if err = x.readChildren(&e); err == nil {
				err = in.emit(in.withColumn(kind.record(&e)))
			}
		}
		if err != nil {
			return err
		}
	}
}

// withColumn swaps a record's link with the field that the user chose, such as a podcast's enclosure.
func (in *input) withColumn(r Record) Record {
	if in.Column == "" || nameRank(in.Column, "") < unusual || in.Column == "loc" || in.Column == "xmlUrl" {
		return r
	}
	in.source.Field = in.Column
	chosen := Record{Line: r.Line}
	chosen.add("link", r.URL)
	for _, f := range r.Fields {
		if strings.EqualFold(f.Name, in.Column) {
			chosen.URL, _ = f.Value.(string)
		} else {
			chosen.Fields = append(chosen.Fields, f)
		}
	}
	return chosen
}
