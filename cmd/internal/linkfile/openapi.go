package linkfile

import (
	"io"
	"regexp"
)

// openAPIStart matches the version of an OpenAPI document, in YAML and in JSON.
// Sorted keys put the version late, so it also matches the keys that then come first.
var openAPIStart = regexp.MustCompile(`(?m)^["']?(openapi|swagger)["']?:[\s\p{Zs}]*["']?\d|^(basePath|components|definitions):|` +
	`\A\s*\{((?s:.*)"(openapi|swagger)"\s*:\s*"\d\.\d|\s*"(basePath|components|consumes|definitions)"\s*:)`)

// openAPIFormat is not among formats, as such a document has no links.
var openAPIFormat = &format{name: "openapi", title: "an OpenAPI document", read: func(in *input, text io.Reader) error {
	in.isEmpty = true
	return in.OpenAPI(text)
}}

// isOpenAPI reports whether text that starts with head goes to o.OpenAPI.
func (o Options) isOpenAPI(head string) bool {
	return o.OpenAPI != nil && (o.Format == openAPIFormat.name || o.Format == "" && openAPIStart.MatchString(head))
}
