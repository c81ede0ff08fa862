package linkfile

import (
	"bytes"
	"fmt"
	"io"
	"sort"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// goldmark holds a whole document, so a long one is parsed in parts.
const (
	partSize    = 32 << 10  // after which a part ends at the next block
	maxPartSize = 256 << 10 // after which it ends at the next line
	maxMarks    = 20_000    // brackets and the like in a part, on which goldmark can spend quadratic time
)

type markdown struct {
	in      *input
	parser  parser.Parser
	heading string

	part      []byte
	marks     int    // in part
	fence     string // of the code block that is open at its end
	cutInList bool   // whether it began in a nested list, whose indented lines would now read as code
	line      int    // the number of its first line
	lineEnds  []int  // the offset of each line's end
}

// readMarkdown reads links, and bare URLs, outside code. It passes over pictures and links within the page.
func readMarkdown(in *input, text io.Reader) error {
	m := markdown{in: in, line: 1, parser: goldmark.DefaultParser()}
	lines := in.lines(text)
	if err := lines.each(func(line string) error { return m.addLine(strings.TrimSuffix(line, "\r"), lines.number) }); err != nil {
		return err
	}
	return m.readPart()
}

func (m *markdown) addLine(line string, number int) error {
	marks, err := countMarks(line)
	if err != nil {
		return atLine(number, err)
	}
	text := strings.TrimLeft(line, " \t")
	isFlush := text == line && line != ""
	startsBlock := isFlush && m.fence == "" && (strings.Contains("-*+#", line[:1]) || bytes.HasSuffix(m.part, []byte("\n\n")))
	if len(m.part) > partSize && startsBlock || len(m.part) > maxPartSize || m.marks+marks > maxMarks {
		if err := m.readPart(); err != nil {
			return err
		}
		m.part, m.lineEnds = append(m.part[:0], m.fence+"\n"...), []int{len(m.fence)}
		m.line, m.marks, m.cutInList = number-1, 0, true
	}
	m.cutInList = m.cutInList && !isFlush
	if m.cutInList {
		line = text
	}
	if opening := strings.TrimPrefix(text, "- "); m.fence == "" && (strings.HasPrefix(opening, "~~~") || opensFence(opening)) {
		m.fence = opening[:3]
	} else if m.fence != "" && strings.HasPrefix(text, m.fence) {
		m.fence = ""
	}
	m.part, m.marks = append(append(m.part, line...), '\n'), m.marks+marks
	m.lineEnds = append(m.lineEnds, len(m.part)-1)
	return nil
}

func opensFence(text string) bool {
	return strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`")
}

// countMarks counts the marks in a line, and refuses one that is past a limit.
func countMarks(line string) (marks int, err error) {
	for _, mark := range "[])<>*_`" {
		marks += strings.Count(line, string(mark))
	}
	bullets := strings.TrimLeft(line[:len(line)-len(strings.TrimLeft(line, "-+*>0123456789.) \t"))], " \t")
	switch {
	case len(line) > maxValue:
		return 0, errTooLong
	case marks > maxMarks:
		return 0, fmt.Errorf("more than %d marks of Markdown", maxMarks)
	case len(bullets) > maxDepth && len(strings.Fields(bullets)) > maxDepth:
		return 0, errTooDeep
	}
	return marks, nil
}

func (m *markdown) readPart() error {
	used := map[string]bool{} // destinations that need no entry for their definition
	linkEnd := 0              // a URL with an underscore spans several nodes
	var definitions []*ast.LinkReferenceDefinition
	err := ast.Walk(m.parser.Parse(gmtext.NewReader(m.part)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var err error
		switch n := node.(type) {
		case *ast.Heading:
			m.heading = folderName(m.text(n))
		case *ast.Image:
			used[string(n.Destination)] = true
			return ast.WalkSkipChildren, nil
		case *ast.Link:
			used[string(n.Destination)] = true
			return ast.WalkSkipChildren, m.emit(n.Pos(), unescape(n.Destination), m.text(n))
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			for err == nil {
				start, link := bareLink(m.part, max(n.Segment.Start, linkEnd), n.Segment.Stop, n.Parent().Kind() == ast.KindEmphasis)
				if link == nil {
					break
				}
				linkEnd, err = start+len(link), m.emit(start, unescape(link), "")
			}
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL {
				err = m.emit(n.Pos(), string(n.Label(m.part)), "")
			}
		case *ast.LinkReferenceDefinition:
			definitions = append(definitions, n)
		case *ast.RawHTML:
			err = scanHTML(bytes.NewReader(n.Segments.Value(m.part)), m.lineAt(n.Pos()), m.emitRecord)
		case *ast.HTMLBlock:
			if n.HTMLBlockType >= ast.HTMLBlockType6 { // the others are comments, scripts and the like
				err = scanHTML(bytes.NewReader(n.Lines().Value(m.part)), m.lineAt(n.Pos()), m.emitRecord)
			}
		}
		return ast.WalkContinue, err
	})
	// A definition that is not used here may be used in another part.
	for _, d := range definitions {
		if err == nil && !used[string(d.Destination)] {
			err = m.emit(d.Pos(), unescape(d.Destination), string(d.Label))
		}
	}
	return err
}

func (m *markdown) emit(offset int, link, title string) error {
	return m.emitRecord(Record{Line: m.lineAt(offset), URL: link, Fields: []Field{{"title", title}}})
}

func (m *markdown) emitRecord(r Record) error {
	if strings.HasPrefix(r.URL, "#") {
		return nil
	}
	r.add("folder", m.heading)
	return m.in.emit(r)
}

func (m *markdown) lineAt(offset int) int {
	return m.line + sort.SearchInts(m.lineEnds, offset)
}

// text is what a reader sees of a node.
func (m *markdown) text(node ast.Node) string {
	var text []byte
	_ = ast.Walk(node, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if t, ok := node.(*ast.Text); ok && entering {
			text = append(text, t.Value(m.part)...)
			if t.SoftLineBreak() {
				text = append(text, ' ')
			}
		}
		return ast.WalkContinue, nil
	})
	return unescape(text)
}

func unescape(text []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text))))
}
