// Package safetext escapes what must not reach a terminal as it is.
package safetext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line writes control characters and bytes that are not UTF-8 as Go escapes,
// so that stored text can neither command a terminal nor break a line.
func Line(text string) string { return escapeControls(text, "", goEscape) }

// Lines is Line for text that has lines of its own.
func Lines(text string) string { return escapeControls(text, "\n\t", goEscape) }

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

// JSON encodes v, and escapes the control characters that JSON allows raw too. An empty indent gives one line.
func JSON(v any, indent string) (string, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(v)
	return escapeControls(strings.TrimSuffix(out.String(), "\n"), "\n", func(char string) string {
		return fmt.Sprintf(`\u%04x`, []rune(char)[0])
	}), err
}
