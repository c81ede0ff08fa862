// Package grouping scores how well tools group URLs by route.
package grouping

import (
	"net/url"
	"strings"

	"github.com/grafana/clusterurl/pkg/clusterurl"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/learn"
)

// Score is one tool's result. All figures are from 0 to 1.
type Score struct {
	Tool                            string
	Precision, Recall, LiteralsKept float64
}

// Compare scores canonurl without routes, canonurl with routes learned from the URLs, and clusterurl.
func Compare(requests []Request) ([]Score, error) {
	learned, err := learnRules(requests)
	if err != nil {
		return nil, err
	}
	peer, err := clusterurl.NewClusterURLClassifier(clusterurl.DefaultConfig())
	if err != nil {
		return nil, err
	}
	return []Score{
		score("canonurl", requests, func(u *url.URL) string { return canon.Pattern(u.String()) }),
		score("canonurl, learned routes", requests, func(u *url.URL) string { return learned.Pattern(u.String()) }),
		// clusterurl is written for paths.
		score("clusterurl", requests, func(u *url.URL) string { return origin(u) + peer.ClusterURL(u.EscapedPath()) }),
	}, nil
}

func learnRules(requests []Request) (*canon.Rules, error) {
	var learner learn.RouteLearner
	for _, r := range requests {
		learner.Add(r.String())
	}
	return canon.Spec{Routes: learner.Routes()}.Compile()
}

func origin(u *url.URL) string { return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String() }

// score is B-cubed: for each request, the share of its group that has its route (precision) and the
// share of its route that is in its group (recall), averaged.
func score(tool string, requests []Request, patternOf func(*url.URL) string) Score {
	type cell struct{ group, route string }
	var (
		groups, routes = map[string]float64{}, map[string]float64{}
		cells          = map[cell]float64{}
		literals, kept float64
	)
	for _, r := range requests {
		c := cell{patternOf(r.URL), r.Host + r.Template}
		groups[c.group]++
		routes[c.route]++
		cells[c]++
		got := strings.Split(strings.TrimPrefix(c.group, origin(r.URL)), "/")
		for i, want := range strings.Split(r.Template, "/") {
			if want == "" || strings.Contains(want, "{") {
				continue
			}
			if literals++; i < len(got) && got[i] == want {
				kept++
			}
		}
	}
	s := Score{Tool: tool, LiteralsKept: kept / literals}
	for c, n := range cells {
		weight := n / float64(len(requests))
		s.Precision += weight * n / groups[c.group]
		s.Recall += weight * n / routes[c.route]
	}
	return s
}
