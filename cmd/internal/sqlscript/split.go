package sqlscript

// int sqlite3_complete(const char *sql);
import "C"

import (
	"errors"
	"strings"
	"unsafe"
)

// split cuts a script at each semicolon where SQLite says that a statement ends, which one in a trigger's
// body does not.
func split(script string) (statements []string, err error) {
	if strings.Contains(script, "\x00") {
		return nil, errors.New("the SQL holds a NUL byte, after which SQLite would ignore the rest")
	}
	start := 0
	for i := 0; i < len(script); i += tokenLength(script[i:]) {
		if script[i] == ';' && isComplete(script[start:i+1]) {
			statements, start = append(statements, script[start:i+1]), i+1
		}
	}
	if rest := script[start:]; strings.TrimSpace(rest) != "" {
		statements = append(statements, rest)
	}
	return statements, nil
}

func isComplete(statement string) bool {
	text := []byte(statement + "\x00")
	return C.sqlite3_complete((*C.char)(unsafe.Pointer(&text[0]))) != 0
}

// tokenLength returns the length of the quotation or comment that text starts with, or else 1. Asking SQLite
// about each semicolon inside them would read a long INSERT again and again.
func tokenLength(text string) int {
	var opening, closing string
	switch {
	case text[0] == '\'', text[0] == '"', text[0] == '`':
		opening, closing = text[:1], text[:1]
	case text[0] == '[':
		opening, closing = "[", "]"
	case strings.HasPrefix(text, "--"):
		opening, closing = "--", "\n"
	case strings.HasPrefix(text, "/*"):
		opening, closing = "/*", "*/"
	default:
		return 1
	}
	_, rest, _ := strings.Cut(text[len(opening):], closing)
	return len(text) - len(rest)
}
