package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/canonurl/canonurl/cmd/internal/safetext"
)

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func safeText(text string) string  { return safetext.Line(text) }
func safeLines(text string) string { return safetext.Lines(text) }

// writeJSON prints v indented, with the controls that JSON allows raw escaped too.
func writeJSON(w io.Writer, v any) error {
	text, err := safetext.JSON(v, "  ")
	if err == nil {
		_, err = fmt.Fprintln(w, text)
	}
	return err
}

// plural counts a noun that takes an s: "1 row", "2 rows".
func plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
