package linkfile

import (
	"io"
	"path"
	"slices"
	"strings"
)

// format is a way of reading text. A reader may refine the title that the summary shows.
type format struct {
	name, title string
	read        func(*input, io.Reader) error
	readsTwice  bool
	hasEscapes  bool // whether it can spell half of a surrogate pair
}

var formats = []*format{
	{name: "lines", title: "a list", read: readList},
	{name: "titled", title: "a list with titles", read: readList},
	{name: "csv", title: "CSV", read: readCSV},
	{name: "tsv", title: "TSV", read: readCSV},
	{name: "json", title: "JSON", read: readJSON, readsTwice: true, hasEscapes: true},
	{name: "jsonl", title: "JSON Lines", read: readJSON, readsTwice: true, hasEscapes: true},
	{name: "html", title: "HTML", read: readHTML, hasEscapes: true},
	{name: "xml", title: "XML", read: readXML, hasEscapes: true},
	{name: "markdown", title: "Markdown", read: readMarkdown, hasEscapes: true},
	{name: "log", title: "an access log", read: readAccessLog},
}

// FormatNames lists the values of Options.Format.
func FormatNames() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

func formatNamed(name string) *format {
	if i := slices.Index(FormatNames(), name); i >= 0 {
		return formats[i]
	}
	return nil
}

// headSize is how much of a file decides its format and layout.
const headSize = 256 << 10

func (in *input) recognise() error {
	text, err := in.text()
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(text, headSize))
	if err != nil {
		return err
	}
	in.head = string(head)
	if in.Encoding == "" && strings.Count(in.head, "\x00") > len(head)/4 {
		return notUTF8("the file is full of NUL bytes, so it is not UTF-8 text")
	}
	if in.isOpenAPI(in.head) {
		in.format = openAPIFormat
	} else if in.format = formatNamed(in.Format); in.format == nil {
		in.format = formatNamed(formatOf(strings.TrimSpace(in.head), in.extension()))
	}
	return nil
}

func (in *input) extension() string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(in.name), ".gz"))
}

// formatOf names the format of text that starts with head. The CSV reader passes on what has no columns to the list reader.
func formatOf(head, extension string) string {
	switch root := xmlRoot(head); {
	case xmlKinds[root].title != "", root == "plist", strings.HasPrefix(head, "<?xml") && root != "html" && !isBookmarkHTML(head):
		return "xml"
	case extension == ".md" || extension == ".markdown":
		return "markdown"
	case 2*strings.Count(head, "\nhttp") > strings.Count(head, "\n"):
		return "csv" // whatever its first line holds
	case root != "" && root != "html" && !isBookmarkHTML(head) && strings.Count(head, "](http") > strings.Count(head, "href="):
		return "markdown" // that opens with HTML, as many a README does
	case strings.HasPrefix(head, "<") && htmlTag().MatchString(head):
		return "html"
	case root != "" && extension == ".xml":
		return "xml"
	case isJSONLines(head, extension == ".jsonl" || extension == ".ndjson"):
		return "jsonl"
	case extension == ".json" || jsonStart().MatchString(head):
		return "json"
	case logStart().MatchString(head):
		return "log"
	case extension != ".csv" && extension != ".tsv" && isMarkdown(head[:min(len(head), 8<<10)]):
		return "markdown"
	}
	return "csv"
}

var (
	htmlTag      = lazyRegexp(`(?i)<(!doctype\s+(html|netscape)|(html|dl|a)[\s>])`)
	jsonStart    = lazyRegexp(`^(\[\s*([\[{"]|\]$)|\{\s*["}])`)
	logStart     = lazyRegexp(`^(\S+ ){3,4}\[\d\d/\w{3}/\d{4}:[^]]*\] "`)
	markdownLink = lazyRegexp(`(?m)^ *(([-*+]|\d+\.) +<?|<)http|\]\(http`)
)

// isMarkdown reports whether most links in text are written as only Markdown has them.
func isMarkdown(text string) bool {
	return 2*len(markdownLink().FindAllStringIndex(text, -1)) > strings.Count(text, "://")
}
