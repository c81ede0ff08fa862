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
	reference     = lazyRegexp(`&amp;(#?\w+;)`)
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
	g := gauge{r: text}
	tokens := html.NewTokenizer(&g)
	for {
		next := tokens.Buffered()
		g.used = 0
		g.startToken(len(next) < 2 || next[0] == '<' && next[1] != '!')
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
			err = b.open(tokens, start)
		case html.EndTagToken:
			err = b.close(tagOf(tokens))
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
	if err := tokens.Err(); !errors.Is(err, io.EOF) {
		return atLimit(line, err)
	}
	if err := b.flush(); err != nil || len(tokens.Raw()) == 0 {
		return err
	}
	return b.emit(Record{Line: line, URL: string(tokens.Raw()), Fault: "the file ends inside a tag"})
}

func tagOf(tokens *html.Tokenizer) atom.Atom {
	name, _ := tokens.TagName()
	return atom.Lookup(name)
}

func (b *bookmarks) open(tokens *html.Tokenizer, line int) (err error) {
	switch tagOf(tokens) {
	case atom.A:
		err = b.flush()
		b.startLink(tokens, line)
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

func (b *bookmarks) startLink(tokens *html.Tokenizer, line int) {
	// Browsers export & unescaped, and HTML would read the "&copy" of "&copy_id=1" as ©, so only references with a semicolon count.
	if raw := tokens.Raw(); bytes.IndexByte(raw, '&') >= 0 {
		escaped := reference().ReplaceAll(bytes.ReplaceAll(raw, []byte("&"), []byte("&amp;")), []byte("&$1"))
		tokens = html.NewTokenizer(bytes.NewReader(escaped))
		tokens.Next()
	}
	link := Record{Line: line, Fields: []Field{{Name: "title"}}}
	for more := true; more; {
		var name, value []byte
		name, value, more = tokens.TagAttr()
		if string(name) == "href" {
			link.URL, b.link, b.text = trim(string(value)), &link, &b.title
		} else if i := slices.Index(keptAttributes, string(name)); i >= 0 {
			link.Fields = append(link.Fields, Field{keptAttributes[i], string(value)})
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
