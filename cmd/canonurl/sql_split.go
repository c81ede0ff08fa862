package main

// int sqlite3_complete(const char *sql);
import "C"

import (
	"errors"
	"strings"
	"unsafe"
)

// splitStatements cuts a script where SQLite says that a statement ends, which
// a semicolon in a string, a comment or a trigger's body does not.
func splitStatements(script string) (statements []string, err error) {
	if strings.Contains(script, "\x00") {
		return nil, errors.New("the SQL holds a NUL byte, after which SQLite would ignore the rest")
	}
	text := append([]byte(script), 0)
	start := 0
	for i := range len(script) {
		if text[i] != ';' {
			continue
		}
		following := text[i+1]
		text[i+1] = 0
		if C.sqlite3_complete((*C.char)(unsafe.Pointer(&text[start]))) != 0 {
			statements, start = append(statements, script[start:i+1]), i+1
		}
		text[i+1] = following
	}
	if rest := script[start:]; strings.TrimSpace(rest) != "" {
		statements = append(statements, rest)
	}
	return statements, nil
}
