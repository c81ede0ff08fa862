package linkfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// keptAttributes are what browsers and bookmark services record about a link.
var keptAttributes = []string{"add_date", "time_added", "last_modified", "last_visit", "tags", "shortcuturl", "private", "toread"}

// bookmarks follows the Netscape bookmark format, whose tags are mostly left open.
type bookmarks struct {
	emit      func(Record) error
	ampersand *regexp.Regexp

	link                 *Record // held back until its description has passed
	title, note, heading strings.Builder
	text                 *strings.Builder // which of those the text belongs to, if any
	folders              []string
}

func readHTML(r io.Reader, emit func(Record) error) error {
	b := bookmarks{emit: emit, ampersand: regexp.MustCompile(`&(#?\w+;)?`)}
	tokens := html.NewTokenizer(r)
	tokens.SetMaxBuf(maxEntry)
	for line := 1; ; {
		kind := tokens.Next()
		start := line
		line += countLines(tokens.Raw())
		var err error
		switch kind {
		case html.ErrorToken:
			return b.finish(tokens, start)
		case html.TextToken:
			if b.text != nil {
				b.text.Write(tokens.Text())
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			// Bookmark files have no scripts, and an unescaped <title> in a title must not hide the rest.
			if b.text != nil {
				tokens.NextIsNotRawText()
			}
			err = b.open(b.tag(tokens), start)
		case html.EndTagToken:
			err = b.close(tokens.Token().DataAtom)
		}
		if err != nil {
			return err
		}
	}
}

func (b *bookmarks) finish(tokens *html.Tokenizer, line int) error {
	switch err := tokens.Err(); {
	case errors.Is(err, html.ErrBufferExceeded):
		return fmt.Errorf("line %d: a tag or text %s", line, tooLong)
	case !errors.Is(err, io.EOF):
		return err
	}
	if err := b.flush(); err != nil || len(tokens.Raw()) == 0 {
		return err
	}
	return b.emit(Record{Line: line, URL: string(tokens.Raw()), Fault: "the file ends inside a tag"})
}

// tag parses the current tag. Browsers export & unescaped, and HTML would read
// the "&copy" of "&copy_id=1" as ©, so only references with a semicolon count.
func (b *bookmarks) tag(tokens *html.Tokenizer) html.Token {
	if raw := tokens.Raw(); bytes.IndexByte(raw, '&') >= 0 {
		tokens = html.NewTokenizer(bytes.NewReader(b.ampersand.ReplaceAllFunc(raw, func(ref []byte) []byte {
			if len(ref) == 1 {
				return []byte("&amp;")
			}
			return ref
		})))
		tokens.Next()
	}
	return tokens.Token()
}

func (b *bookmarks) open(tag html.Token, line int) (err error) {
	switch tag.DataAtom {
	case atom.A:
		err = b.flush()
		b.startLink(tag.Attr, line)
	case atom.Dd:
		b.text = &b.note
	case atom.H3:
		err = b.flush()
		b.heading.Reset()
		b.text = &b.heading
	case atom.Dl:
		err = b.flush()
		b.folders = append(b.folders, trim(b.heading.String()))
		b.heading.Reset()
	case atom.Dt, atom.Li:
		err = b.flush()
	}
	return err
}

func (b *bookmarks) close(tag atom.Atom) (err error) {
	switch tag {
	case atom.A, atom.H3, atom.Dd:
		b.text = nil
	case atom.Dl:
		err = b.flush()
		b.folders = b.folders[:max(0, len(b.folders)-1)]
	}
	return err
}

func (b *bookmarks) startLink(attributes []html.Attribute, line int) {
	link := Record{Line: line, Fields: []Field{{Name: "title"}}}
	for _, a := range attributes {
		if a.Key == "href" {
			link.URL, b.link, b.text = trim(a.Val), &link, &b.title
		} else if slices.Contains(keptAttributes, a.Key) {
			link.Fields = append(link.Fields, Field{a.Key, a.Val})
		}
	}
}

// flush emits the link that was held back, if there is one.
func (b *bookmarks) flush() error {
	link, title, note := b.link, trim(b.title.String()), trim(b.note.String())
	b.link, b.text = nil, nil
	b.title.Reset()
	b.note.Reset()
	if link == nil {
		return nil
	}
	link.Fields[0].Value = title
	if folder := strings.TrimLeft(strings.Join(b.folders, "/"), "/"); folder != "" {
		link.Fields = append(link.Fields, Field{"folder", folder})
	}
	if note != "" {
		link.Fields = append(link.Fields, Field{"description", note})
	}
	return b.emit(*link)
}
