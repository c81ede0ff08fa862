package linkfile

import (
	"io"
	"strings"
)

// readAccessLog reads the target of each request in the common or combined log format.
func readAccessLog(in *input, text io.Reader) error {
	if !in.Paths && in.Format == "" {
		return unreadError("a web server's access log, whose requests are paths with no host")
	}
	lines := in.lines(text)
	return lines.each(func(line string) error {
		if line = trim(line); line == "" {
			return nil
		}
		_, request, _ := strings.Cut(line, `] "`)
		request, _, _ = strings.Cut(request, `" `)
		_, target, found := strings.Cut(request, " ")
		if !found {
			return in.emit(Record{Line: lines.number, URL: line, Fault: "no request"})
		}
		target, _, _ = strings.Cut(target, " HTTP/")
		return in.emit(Record{Line: lines.number, URL: target})
	})
}
