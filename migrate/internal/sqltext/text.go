// Package sqltext writes SQL names and literals, and finds its way in SQL that SQLite has accepted.
package sqltext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/sqlfunc/sqlname"
)

// Name quotes an identifier.
func Name(name string) string { return sqlname.Quote(name) }

// Main names an object of the main database.
func Main(name string) string { return "main." + Name(name) }

// String quotes a text literal.
func String(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Names lists quoted identifiers.
func Names(names []string) string {
	return Join(names, ", ", func(_ int, name string) string { return Name(name) })
}

// Strings lists text literals.
func Strings(texts []string) string {
	return Join(texts, ", ", func(_ int, text string) string { return String(text) })
}

// Join formats each item and puts separator between them.
func Join[T any](items []T, separator string, format func(i int, item T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = format(i, item)
	}
	return strings.Join(parts, separator)
}

// Fold gives the form in which SQLite compares names: only ASCII letters lose their case.
func Fold(name string) string {
	folded := []byte(name)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c + 'a' - 'A'
		}
	}
	return string(folded)
}

// Same reports whether a and b name the same thing.
func Same(a, b string) bool { return len(a) == len(b) && Fold(a) == Fold(b) }

// Has reports whether names holds name.
func Has(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return Same(other, name) })
}

// A Token is a word, a quoted name, a string or one character of punctuation.
type Token struct {
	Text       string
	Start, End int // byte offsets in the source
	Depth      int // parentheses around it; a parenthesis is outside itself
}

// Is reports whether t is one of the given keywords or marks, unquoted.
func (t Token) Is(words ...string) bool { return Has(words, t.Text) }

// Value is the token without its quotes.
func (t Token) Value() string {
	if len(t.Text) < 2 {
		return t.Text
	}
	inner := t.Text[1 : len(t.Text)-1]
	switch quote := t.Text[:1]; quote {
	case "[":
		return inner
	case `"`, "'", "`":
		return strings.ReplaceAll(inner, quote+quote, quote)
	}
	return t.Text
}

// Tokens is a run of SQL without its white space and comments.
type Tokens []Token

var token = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|(?:'[^']*')+|(?:"[^"]*")+|` +
	"(?:`[^`]*`)+" + `|\[[^\]]*\]|[\w$[:^ascii:]]+|\S`)

// Scan splits sql into tokens.
func Scan(sql string) Tokens {
	var tokens Tokens
	depth := 0
	for _, at := range token.FindAllStringIndex(sql, -1) {
		text := sql[at[0]:at[1]]
		if strings.HasPrefix(text, "--") || strings.HasPrefix(text, "/*") {
			continue
		}
		if text == ")" {
			depth--
		}
		tokens = append(tokens, Token{text, at[0], at[1], depth})
		if text == "(" {
			depth++
		}
	}
	return tokens
}

// At returns token i, or an empty token if there is none.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}

// Find returns the position of the first of the words at the outermost depth, or -1.
func (ts Tokens) Find(words ...string) int {
	return slices.IndexFunc(ts, func(t Token) bool { return t.Depth == ts[0].Depth && t.Is(words...) })
}

// After returns what follows the token that Find finds, or nothing.
func (ts Tokens) After(words ...string) Tokens {
	if at := ts.Find(words...); at >= 0 {
		return ts[at+1:]
	}
	return nil
}

// Before returns what precedes the token that Find finds, or everything.
func (ts Tokens) Before(words ...string) Tokens {
	if at := ts.Find(words...); at >= 0 {
		return ts[:at]
	}
	return ts
}

// Inside returns what the first pair of parentheses holds.
func (ts Tokens) Inside() Tokens {
	open, end := ts.Find("("), ts.Find(")")
	if open < 0 || end < open {
		return nil
	}
	return ts[open+1 : end]
}

// Split cuts at each separator of the outermost depth.
func (ts Tokens) Split(separator string) []Tokens {
	var parts []Tokens
	for len(ts) > 0 {
		end := ts.Find(separator)
		if end < 0 {
			return append(parts, ts)
		}
		parts, ts = append(parts, ts[:end]), ts[end+1:]
	}
	return parts
}

// Mentions counts the tokens that could be the identifier name.
func (ts Tokens) Mentions(name string) int {
	count := 0
	for _, t := range ts {
		if t.Text[0] != '\'' && Same(t.Value(), name) {
			count++
		}
	}
	return count
}

// In returns the stretch of source that the tokens cover.
func (ts Tokens) In(source string) string {
	if len(ts) == 0 {
		return ""
	}
	return source[ts[0].Start:ts[len(ts)-1].End]
}

// Replace returns source with text in place of the tokens.
func (ts Tokens) Replace(source, text string) string {
	return source[:ts[0].Start] + text + source[ts[len(ts)-1].End:]
}

// Equal reports whether two runs differ only in layout, quoting and the case of names.
func (ts Tokens) Equal(other Tokens) bool {
	return slices.EqualFunc(ts, other, func(a, b Token) bool {
		if a.Text[0] == '\'' || b.Text[0] == '\'' {
			return a.Text == b.Text
		}
		return Same(a.Value(), b.Value())
	})
}

// Fragment trims the comments around sql, and reports whether it can be put
// inside a larger statement without ending it.
func Fragment(sql string) (string, bool) {
	tokens := Scan(sql)
	open := 0
	for _, t := range tokens {
		if t.Depth < 0 || t.Is(";", "'", `"`, "`", "[") {
			return "", false
		}
		if open = t.Depth; t.Is("(") {
			open++
		}
	}
	return tokens.In(sql), open == 0
}

// Unambiguous turns double quotes into backticks. Between double quotes SQLite takes a mistyped name for a string.
func Unambiguous(sql string) string {
	for _, t := range slices.Backward(Scan(sql)) {
		if t.Text[0] == '"' {
			sql = Tokens{t}.Replace(sql, "`"+strings.ReplaceAll(t.Value(), "`", "``")+"`")
		}
	}
	return sql
}
