package grouping

import (
	"math"
	"net/url"
	"os"
	"path/filepath"
	"testing"
)

func TestScore(t *testing.T) {
	request := func(path, template string) Request { return Request{&url.URL{Path: path}, template} }
	requests := []Request{request("/a/1", "/a/{n}"), request("/a/2", "/a/{n}"), request("/a/x", "/a/{n}"), request("/a/new", "/a/new")}
	groups := map[string]string{"/a/1": "/a/*", "/a/2": "/a/*", "/a/x": "/a/x", "/a/new": "/a/*"}
	got := score("", requests, func(u *url.URL) string { return groups[u.Path] })
	// Precision by request is 2/3, 2/3, 1 and 1/3; recall is 2/3, 2/3, 1/3 and 1.
	if math.Abs(got.Precision-2.0/3) > 1e-9 || math.Abs(got.Recall-2.0/3) > 1e-9 || got.LiteralsKept != 0.8 {
		t.Errorf("got %+v", got)
	}
}

func TestRecordedAPIs(t *testing.T) {
	folder := os.Getenv("CANONURL_DATA")
	if folder == "" {
		t.Skip("CANONURL_DATA is not set")
	}
	for _, file := range []string{"routes-datadog.tsv", "routes-linode.tsv"} {
		requests, err := Read(filepath.Join(folder, file))
		if err != nil {
			t.Fatal(err)
		}
		scores, err := Compare(requests)
		if err != nil {
			t.Fatal(err)
		}
		plain, learned, peer := scores[0], scores[1], scores[2]
		if plain.Precision < 0.99 || plain.Recall <= peer.Recall || plain.LiteralsKept < 0.999 || learned.Precision < 0.98 {
			t.Errorf("%s: %+v", file, scores)
		}
	}
}
