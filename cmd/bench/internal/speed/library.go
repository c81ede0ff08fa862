package speed

import (
	"fmt"
	"strings"

	"github.com/grafana/clusterurl/pkg/clusterurl"
	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/bench/internal/merges"
)

const jsonRules = `{"drop":["sid","ga_*"],"keep":["ref"],"hosts":{"example.com":{"only":["id"]}}}`

func manyRoutes() string {
	routes := make([]string, 2000)
	for i := range routes {
		routes[i] = fmt.Sprintf(`"/section%d/{name}/items"`, i)
	}
	return `{"routes":[` + strings.Join(routes, ",") + `]}`
}

var goSection = section{
	name: "go", title: "Keys in Go, ns a URL", inputs: corporaAndShapes,
	contenders: func(t *trial) ([]contender, error) {
		loose, err := canon.ParseRules("loose")
		if err != nil {
			return nil, err
		}
		custom, err := canon.ParseRules(jsonRules)
		if err != nil {
			return nil, err
		}
		return []contender{
			t.appending("canon.Append", canon.Append),
			t.appending("canon.Append, loose", loose.Append),
			t.appending("canon.Append, JSON rules", custom.Append),
			t.appending("canon.AppendClean", canon.AppendClean),
			t.calling("canon.URL", func(raw string) string {
				key, _ := canon.URL(raw)
				return key
			}),
			t.calling("recipe", Recipe),
			t.calling("purell", merges.Purell),
			t.calling("nlnwa/whatwg-url", func(raw string) string {
				parsed, err := whatwg.Parse(raw)
				if err != nil {
					return ""
				}
				return parsed.Href(true)
			}),
		}, nil
	},
	ratios: []ratio{
		{label: "recipe / Append", target: "≥ 5; non-ASCII 3; the other shapes 4", of: "recipe", to: "canon.Append"},
		{label: "AppendClean / Append", target: "≤ 1", of: "canon.AppendClean", to: "canon.Append"},
		{label: "recipe / URL", of: "recipe", to: "canon.URL"},
	},
}

var patternSection = section{
	name: "pattern", title: "Patterns in Go, ns a URL", inputs: corporaAndShapes,
	contenders: func(t *trial) ([]contender, error) {
		classifier, err := clusterurl.NewClusterURLClassifier(clusterurl.DefaultConfig())
		if err != nil {
			return nil, err
		}
		routes, err := canon.ParseRules(manyRoutes())
		if err != nil {
			return nil, err
		}
		paths := &trial{corpus: t.paths()} // what clusterurl is written for
		return []contender{
			t.calling("canon.Pattern", canon.Pattern),
			t.appending("canon.AppendPattern", canon.AppendPattern),
			t.appending("canon.AppendPattern, 2,000 routes", routes.AppendPattern),
			t.calling("clusterurl", classifier.ClusterURL),
			paths.calling("canon.Pattern, path alone", canon.Pattern),
			paths.calling("clusterurl, path alone", classifier.ClusterURL),
		}, nil
	},
	ratios: []ratio{
		{label: "clusterurl / Pattern", target: "≥ 5; access log 3; non-ASCII 1", of: "clusterurl", to: "canon.Pattern"},
		{label: "the same, path alone", of: "clusterurl, path alone", to: "canon.Pattern, path alone"},
	},
}

// The functions are called through values, so the compiler cannot drop their work.
func (t *trial) calling(name string, function func(string) string) contender {
	return contender{name: name, run: func() error {
		for _, url := range t.urls {
			function(url)
		}
		return nil
	}}
}

func (t *trial) appending(name string, function func([]byte, string) ([]byte, error)) contender {
	buffer := make([]byte, 0, 8192)
	return contender{name: name, run: func() error {
		for _, url := range t.urls {
			buffer, _ = function(buffer[:0], url)
		}
		return nil
	}}
}
