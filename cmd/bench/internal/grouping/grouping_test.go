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

// compareOn checks what holds for every set, and returns the scores with learned routes and of clusterurl.
func compareOn(t *testing.T, file string, read func(string) ([]Request, error)) (learned, peer Score) {
	t.Helper()
	folder := os.Getenv("CANONURL_DATA")
	if folder == "" {
		t.Skip("CANONURL_DATA is not set")
	}
	requests, err := read(filepath.Join(folder, file))
	if err != nil {
		t.Fatal(err)
	}
	scores, err := Compare(requests)
	if err != nil {
		t.Fatal(err)
	}
	plain, learned, peer := scores[0], scores[1], scores[2]
	if plain.Precision < 0.999 || plain.LiteralsKept < 0.998 || plain.Recall <= peer.Recall {
		t.Errorf("%s: got %+v beside %+v", file, plain, peer)
	}
	if learned.Precision < 0.98 || learned.LiteralsKept < 0.99 {
		t.Errorf("%s: fixed words were joined: %+v", file, learned)
	}
	return learned, peer
}

func TestRecordedAPIs(t *testing.T) {
	for _, file := range []string{"routes-datadog.tsv", "routes-linode.tsv"} {
		if learned, peer := compareOn(t, file, Read); 1-learned.Recall > (1-peer.Recall)/2 {
			t.Errorf("%s: %+v has more than half the misses of %+v", file, learned, peer)
		}
	}
}

func TestWebsites(t *testing.T) {
	label := func(file string) ([]Request, error) { return Label(file, "../../testdata/website-templates.txt") }
	if learned, _ := compareOn(t, "urls-reddit.txt", label); learned.Recall < 0.94 {
		t.Errorf("got %+v", learned)
	}
}
