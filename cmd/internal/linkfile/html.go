package linkfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// keptAttributes are what browsers and bookmark services record about a link.
var keptAttributes = []string{"add_date", "time_added", "last_modified", "last_visit", "tags", "shortcuturl", "private", "toread"}

var (
	bookmarkMarks = lazyRegexp(`(?i)<!doctype netscape|<dt><a href|<title>(pocket|instapaper:) export`)
	ampersand     = lazyRegexp(`&(#?\w+;)?`)
)

func isBookmarkHTML(head string) bool { return bookmarkMarks().MatchString(head) }

// bookmarks follows the Netscape bookmark format, whose tags are mostly left open. In other pages it finds the links.
type bookmarks struct {
	emit func(Record) error

	link                 *Record // held back until its description has passed
	title, note, heading strings.Builder
	text                 *strings.Builder // which of those the text belongs to, if any
	folders              folders
}

func readHTML(in *input, text io.Reader) error {
	if isBookmarkHTML(in.head) {
		in.source.Format = "bookmark HTML"
	}
	return scanHTML(text, 1, in.emit)
}

// scanHTML reads text whose first line has the given number.
func scanHTML(text io.Reader, line int, emit func(Record) error) error {
	b := bookmarks{emit: emit}
	tokens := html.NewTokenizer(text)
	tokens.SetMaxBuf(maxValue)
	for {
		kind, start := tokens.Next(), line
		line += countLines(tokens.Raw())
		// A comment between bookmarks may hide some on purpose. One that a title opens, or a broken tag, does not.
		if kind != html.TextToken && (kind != html.CommentToken || b.text != nil) && holdsBookmark(tokens.Raw()) {
			return fmt.Errorf("line %d: %.40q runs on over other bookmarks: close it, or write its < as &lt;", start, tokens.Raw())
		}
		var err error
		switch kind {
		case html.ErrorToken:
			return b.finish(tokens, start)
		case html.TextToken:
			if b.text != nil {
				if b.text.Write(tokens.Text()); b.text.Len() > maxValue {
					return fmt.Errorf("line %d: a title or note is %w", start, errTooLong)
				}
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			// Bookmark files have no scripts, and an unescaped <title> in a title must not hide the rest.
			if b.text != nil {
				tokens.NextIsNotRawText()
			}
			err = b.open(currentTag(tokens), start)
		case html.EndTagToken:
			err = b.close(tokens.Token().DataAtom)
		}
		if err != nil {
			return err
		}
	}
}

func holdsBookmark(token []byte) bool {
	return bytes.Contains(token, []byte("<DT><A ")) || bytes.Contains(token, []byte("<dt><a "))
}

func (b *bookmarks) finish(tokens *html.Tokenizer, line int) error {
	switch err := tokens.Err(); {
	case errors.Is(err, html.ErrBufferExceeded):
		return fmt.Errorf("line %d: a tag or text is %w", line, errTooLong)
	case !errors.Is(err, io.EOF):
		return err
	}
	if err := b.flush(); err != nil || len(tokens.Raw()) == 0 {
		return err
	}
	return b.emit(Record{Line: line, URL: string(tokens.Raw()), Fault: "the file ends inside a tag"})
}

// currentTag parses the current tag. Browsers export & unescaped, and HTML would read
// the "&copy" of "&copy_id=1" as ©, so only references with a semicolon count.
func currentTag(tokens *html.Tokenizer) html.Token {
	if raw := tokens.Raw(); bytes.IndexByte(raw, '&') >= 0 {
		tokens = html.NewTokenizer(bytes.NewReader(ampersand().ReplaceAllFunc(raw, func(ref []byte) []byte {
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
		err = cmp.Or(b.flush(), b.folders.enter(trim(b.heading.String()), line))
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
		b.folders.leave()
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
	link.add("folder", b.folders.path())
	link.add("description", note)
	return b.emit(*link)
}
