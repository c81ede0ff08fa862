package learn

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/internal/ids"
)

// OpenAPIRoutes returns the routes of an OpenAPI 3 or Swagger 2 document in JSON or YAML: each of its paths,
// after the path of each of its servers or its basePath.
//
// The routes apply on every host, so that they also serve test hosts and logs of bare paths. One that starts with a
// placeholder, such as /v1/{name}, would match too much elsewhere, and applies only on the hosts that the document names.
func OpenAPIRoutes(document io.Reader) ([]string, error) {
	api, err := parseOpenAPI(document)
	if err != nil {
		return nil, err
	}
	var routes []string
	for _, path := range slices.Sorted(maps.Keys(api.Paths)) {
		if strings.HasPrefix(path, "x-") { // an extension
			continue
		}
		servers, err := api.serversOf(api.Paths[path])
		if err != nil {
			return nil, fmt.Errorf("path %.100q: %w", path, err)
		}
		for _, server := range servers {
			for _, address := range server.addresses() {
				routes = append(routes, openAPIRoute(address, path))
			}
		}
	}
	if len(routes) == 0 {
		return nil, errors.New("the OpenAPI document has no paths")
	}
	rules, err := canon.Spec{Routes: routes}.Compile()
	if err != nil {
		return nil, err
	}
	return rules.Spec().Routes, nil
}

// openAPIDocument is the part of a document that bears on routes.
type openAPIDocument struct {
	OpenAPI, Swagger json.RawMessage
	Host, BasePath   string // in Swagger 2
	Servers          []openAPIServer
	Paths            map[string]json.RawMessage
}

func parseOpenAPI(r io.Reader) (*openAPIDocument, error) {
	document, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	document = bytes.TrimPrefix(document, []byte("\uFEFF"))
	if !bytes.HasPrefix(bytes.TrimSpace(document), []byte("{")) {
		if document, err = yaml.YAMLToJSON(document); err != nil {
			return nil, fmt.Errorf("invalid OpenAPI document: %w", err)
		}
	}
	var api openAPIDocument
	if err := json.Unmarshal(document, &api); err != nil {
		return nil, fmt.Errorf("invalid OpenAPI document: %w", err)
	}
	if api.OpenAPI == nil && api.Swagger == nil {
		return nil, errors.New(`not an OpenAPI document: it has no "openapi" or "swagger" field`)
	}
	if api.Paths["$ref"] != nil {
		return nil, errors.New("the OpenAPI document keeps its paths in another file; bundle it into one")
	}
	if len(api.Servers) == 0 {
		api.Servers = []openAPIServer{{URL: "//" + api.Host + "/" + strings.TrimPrefix(api.BasePath, "/")}}
	}
	return &api, nil
}

// serversOf returns the servers of a path's operations. Each has its own, or else the path's, or else the document's.
func (api *openAPIDocument) serversOf(pathItem json.RawMessage) ([]openAPIServer, error) {
	type operation struct{ Servers []openAPIServer }
	var item struct {
		Servers                                                    []openAPIServer
		Get, Put, Post, Delete, Options, Head, Patch, Trace, Query *operation
	}
	if err := json.Unmarshal(pathItem, &item); err != nil {
		return nil, err
	}
	if len(item.Servers) == 0 {
		item.Servers = api.Servers
	}
	var own []openAPIServer
	inherits := false
	for _, o := range []*operation{item.Get, item.Put, item.Post, item.Delete, item.Options, item.Head, item.Patch, item.Trace, item.Query} {
		if o != nil {
			own, inherits = append(own, o.Servers...), inherits || len(o.Servers) == 0
		}
	}
	if inherits || len(own) == 0 {
		own = append(own, item.Servers...)
	}
	return own, nil
}

type openAPIServer struct {
	URL       string
	Variables map[string]struct {
		Default any // a string, or in careless YAML a number
		Enum    []any
	}
}

// addresses returns the server's URL with each listed value of its variables.
func (s openAPIServer) addresses() []string {
	const most = 64 // the combinations grow exponentially
	addresses := []string{s.URL}
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		var filled []string
		for _, value := range append([]any{s.Variables[name].Default}, s.Variables[name].Enum...) {
			for _, address := range addresses {
				if value != nil {
					address = strings.ReplaceAll(address, "{"+name+"}", fmt.Sprint(value))
				}
				if len(filled) < most && !slices.Contains(filled, address) {
					filled = append(filled, address)
				}
			}
		}
		addresses = filled
	}
	return addresses
}

var (
	// An address may be relative, and careless ones lack their scheme.
	openAPIAddress   = regexp.MustCompile(`^(?:[^/]*//([^/]*)|([^/]+[.:][^/]+|\{[^/]*\})|\.*)(.*)`)
	openAPIHost      = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*(:\d{1,4})?$`)
	openAPIParameter = regexp.MustCompile(`\{[^{}]*\}`)
	// The spellings of AWS, ASP.NET and Express for the rest of a path.
	openAPIRest          = regexp.MustCompile(`/(\{[^{}]+[+*]\}|\{\*[^{}]+\}|\*+)$`)
	notInPlaceholderName = regexp.MustCompile(`[^\w-]+`)
)

// openAPIRoute joins a server's address and a path into a route.
func openAPIRoute(address, path string) string {
	parts := openAPIAddress.FindStringSubmatch(strings.TrimSpace(address))
	host, base := parts[1]+parts[2], strings.Trim(parts[3], "/")
	template := openAPITemplate("/" + strings.TrimLeft(base+"/"+strings.TrimLeft(path, "/"), "/"))
	if !openAPIHost.MatchString(host) || !startsWithPlaceholder(template) {
		host = ""
	}
	return spellRoute(host, template)
}

// openAPITemplate spells a path as a route's template.
func openAPITemplate(path string) string {
	placeholder := func(parameter, ending string) string {
		name := strings.Trim(notInPlaceholderName.ReplaceAllString(parameter, "_"), "_")
		if name == "" {
			name = "name"
		}
		return "{" + name + ending + "}"
	}
	path, _, _ = strings.Cut(strings.NewReplacer("{?", "?", "#", "?").Replace(path), "?")
	rest := openAPIRest.FindString(path)
	path = openAPIParameter.ReplaceAllStringFunc(strings.TrimSuffix(path, rest), func(p string) string { return placeholder(p, "") })
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if ids.IsForeignPlaceholder(strings.NewReplacer("<", "%3C", ">", "%3E").Replace(segment)) {
			segments[i] = placeholder(segment, "")
		}
	}
	if rest != "" {
		segments = append(segments, placeholder(rest, "..."))
	}
	return strings.Join(segments, "/")
}

// startsWithPlaceholder reports whether no fixed word, but for one such as api or v1, comes before the first placeholder.
func startsWithPlaceholder(template string) bool {
	for segment := range strings.SplitSeq(template[1:], "/") {
		if !ids.IsAPIRoot(segment) {
			return strings.HasPrefix(segment, "{")
		}
	}
	return false
}
