package linkfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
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
	"xbel":         {"XBEL", "bookmark", hrefRecord},
	"posts":        {"Pinboard XML", "post", hrefRecord},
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
		return unreadError(fmt.Sprintf("XML with the root <%s>, and only RSS, Atom, OPML, XBEL and sitemaps are read", root.name))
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
	for _, f := range r.Fields {
		if strings.EqualFold(f.Name, in.Column) {
			chosen.URL, _ = f.Value.(string)
		} else {
			chosen.Fields = append(chosen.Fields, f)
		}
	}
	if r.Fault == "" && r.URL != chosen.URL {
		chosen.add("link", r.URL)
	}
	return chosen
}
