package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// safeText writes control characters and bytes that are not UTF-8 as Go escapes,
// so that stored text can neither command a terminal nor break a line.
func safeText(text string) string { return escapeControls(text, "", goEscape) }

// safeLines is safeText for text that has lines of its own.
func safeLines(text string) string { return escapeControls(text, "\n\t", goEscape) }

func goEscape(char string) string { return strings.Trim(strconv.QuoteToASCII(char), `"`) }

// escapeControls applies escape to each unsafe character that is not in keep.
func escapeControls(text, keep string, escape func(char string) string) string {
	var out strings.Builder
	done := 0
	for i, r := range text {
		if r >= ' ' && r <= '~' || strings.ContainsRune(keep, r) {
			continue
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		reorders := r > '\u200f' && unicode.Is(unicode.Bidi_Control, r) // the marks below are ordinary in Arabic and Hebrew
		if unicode.IsControl(r) || reorders || r == utf8.RuneError && size == 1 {
			out.WriteString(text[done:i])
			out.WriteString(escape(text[i : i+size]))
			done = i + size
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// writeJSON prints v indented, with the controls that JSON allows raw escaped too.
func writeJSON(w io.Writer, v any) error {
	text, err := marshalJSON(v, "  ")
	if err == nil {
		_, err = fmt.Fprintln(w, text)
	}
	return err
}

func marshalJSON(v any, indent string) (string, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return escapeControls(strings.TrimSuffix(out.String(), "\n"), "\n", func(char string) string {
		return fmt.Sprintf(`\u%04x`, []rune(char)[0])
	}), err
}

// plural counts a noun that takes an s: "1 row", "2 rows".
func plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
