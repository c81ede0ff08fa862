package linkfile

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const maxNodes = 50_000

// survey counts the links at each path.
type survey struct {
	jsonStream
	column  string
	nodes   int
	sawText bool // whether there was anything but brackets
}

// held says whether a value has a link of its own, and whether it has lists with links.
type held struct{ link, entries bool }

// value surveys a list, an object, or an item that is neither.
func (s *survey) value(n *node) (found held, err error) {
	n.visits++
	s.gauge.used = 0
	switch s.PeekKind() {
	case '[':
		n.items = cmp.Or(n.items, &node{rank: unusual})
		err = s.each(func(string) error {
			item, err := s.value(n.items)
			found.entries = found.entries || item.link || item.entries
			return err
		})
	case '{':
		err = s.each(func(name string) error { return s.member(n, name, &found) })
		n.nests = n.nests || found.link && found.entries
	default:
		_, err = s.scalar("", func() *node { return n })
	}
	return found, err
}

func (s *survey) member(parent *node, name string, found *held) error {
	if s.nodes > maxNodes {
		return fmt.Errorf("line %d: the JSON has more than %d different paths", s.line(), maxNodes)
	}
	kind := s.PeekKind()
	if kind != '{' && kind != '[' {
		var n *node
		isLink, err := s.scalar(name, func() *node { n = s.node(parent, name, kind); n.visits++; return n })
		found.link = found.link || isLink && !n.aside
		parent.hasPlain = parent.hasPlain || n == nil && kind != 'n'
		return err
	}
	n := s.node(parent, name, kind)
	inner, err := s.value(n)
	if !n.aside {
		isItem := n == parent.items
		found.link = found.link || inner.link && !isItem
		found.entries = found.entries || inner.entries || inner.link && isItem
	}
	return err
}

func (s *survey) node(parent *node, name string, kind jsontext.Kind) *node {
	if parent.byName[name] == nil && parent.isTooWide() {
		s.nodes -= parent.keyByID()
	}
	if parent.items == nil && kind == '{' && isNumber(name) {
		parent.items = &node{rank: unusual}
	}
	n := parent.member(name, kind)
	if n == nil {
		s.nodes++
		n = &node{name: name, rank: s.rank(name), aside: isAside(name)}
		parent.add(n)
	}
	return n
}

// rank is 0 for the name that ends the user's column, and otherwise as for a CSV header.
func (s *survey) rank(name string) int {
	if s.column == "" {
		return nameRank(name, "")
	}
	if at := len(s.column) - len(name); name != "" && at >= 0 && strings.EqualFold(s.column[at:], name) && (at == 0 || s.column[at-1] == '.') {
		return 0
	}
	return unusual
}

// scalar reads a value, and counts it at its node if it may be a link. In a field called url, any text may.
func (s *survey) scalar(name string, at func() *node) (isFullLink bool, err error) {
	raw, err := s.ReadValue()
	s.sawText = true
	if err != nil || raw.Kind() != '"' || len(raw) == len(`""`) {
		return false, err
	}
	rank := s.rank(name)
	if rank == unusual && (bytes.IndexByte(raw, ' ') >= 0 || !bytes.ContainsAny(raw, "./")) {
		return false, nil
	}
	text := unquoteJSON(raw)
	if rank == unusual && !isLink(text) || rank > urlRank && rank < unusual && !hasKey(text) {
		return false, nil
	}
	n := at()
	if isFullLink = rank < unusual || strings.Contains(text, "://"); isFullLink {
		n.links++
	} else {
		n.bare++
	}
	if n.example == "" {
		n.example = fmt.Sprintf("%.80s", text)
	}
	return isFullLink, nil
}

func isNumber(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }
