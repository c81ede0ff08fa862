package learn_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/canon/learn"
)

// madeUpName returns the i-th of many distinct words that canon.Pattern leaves alone.
func madeUpName(i int) string {
	syllables := strings.Fields("ba do fi ka le mo na pe ri so tu va")
	text := "an"
	for ; i > 0; i /= len(syllables) {
		text += syllables[i%len(syllables)]
	}
	return text
}

// expand writes each template n times, with the i-th word for NAME and i for NUMBER.
func expand(n int, templates ...string) (urls []string) {
	for i := range n {
		for _, template := range templates {
			urls = append(urls, strings.NewReplacer("NAME", madeUpName(i), "NUMBER", fmt.Sprint(i)).Replace(template))
		}
	}
	return urls
}

// zipf is expand with the i-th word n/i times.
func zipf(n int, templates ...string) (urls []string) {
	for i := range n {
		urls = append(urls, expand(n/(i+1), templates...)...)
	}
	return urls
}

func learnRoutes(t testing.TB, urls []string, known ...string) []string {
	t.Helper()
	var learner learn.RouteLearner
	for _, url := range urls {
		if !learner.Add(url) {
			t.Fatalf("Add(%q) is false", url)
		}
	}
	routes, err := learner.Extend(known)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := (canon.Spec{Routes: routes}).Compile(); err != nil {
		t.Fatal(err)
	}
	return routes
}

// under writes a template with each of some words for WORD.
func under(template, words string) (urls []string) {
	for word := range strings.FieldsSeq(words) {
		urls = append(urls, strings.ReplaceAll(template, "WORD", word))
	}
	return urls
}

func TestRoutes(t *testing.T) {
	const kinds = "azureblob datadog ftp heroku honeycomb kafka kinesis loggly newrelic papertrail s3 scalyr splunk syslog"
	const controllers = "Patients Wards Nurses Payroll Timesheet Roster Pharmacy Radiology"
	for scenario, test := range map[string]struct {
		urls [][]string
		want []string
	}{
		"frequent siblings stay": {
			[][]string{expand(100, "/users/NAME"), expand(30, "/users/me", "/users/me/keys"), expand(9, "/users/search")},
			[]string{"/users/me", "/users/search", "/users/{name}"},
		},
		"a page among busy names": {
			[][]string{zipf(200, "/NAME", "/NAME/likes"), expand(30, "/login")},
			[]string{"/login", "/{name}", "/{name}/likes"},
		},
		"many pages among names": {
			[][]string{expand(100, "/NAME7NUMBER"), under("/WORD", "careers shop"), slices.Repeat(under("/WORD", "gallery press team testimonials"), 9)},
			[]string{"/careers", "/gallery", "/press", "/shop", "/team", "/testimonials", "/{name}"},
		},
		"each host has its own": {
			[][]string{expand(40, "https://a.example/tags/NAME", "http://b.example:8080/tags/all", "http://wiki/page/NAME", "http://*.example/a/NAME")},
			[]string{"a.example/tags/{name}", "//wiki/page/{name}"},
		},
		"names that repeat": {
			slices.Repeat([][]string{expand(10, "/NAME/status/NUMBER")}, 20),
			[]string{"/{name}/status/{id}"},
		},
		"a name within a name": {
			[][]string{expand(50, "/repos/NAME/xNAME", "/repos/NAME/xNAME/issues/NUMBER", "/repos/NAME/followers")},
			[]string{"/repos/{name}/followers", "/repos/{name}/{name}", "/repos/{name}/{name}/issues/{id}"},
		},
		"handles among pages": {
			[][]string{expand(9, "/@NAME", "/~NAME/cv"), expand(30, "/@me", "/about", "/login")},
			[]string{"/@me", "/@{name}", "/~{name}/cv"},
		},
		"short titles among long ones": {
			[][]string{expand(9, "/posts/7/why-we-do-not-like-NAME", "/posts/7/NAME_NAME"), {"/posts/7/edit", "/:id", "/*", "/<id>", "/[id]", "/"}},
			[]string{"/posts/{id}/edit", "/posts/{id}/{id}"},
		},
		"a few names in each of parallel branches": {
			[][]string{
				under("/teams/7/boards/WORD", "roadmap hiring icebox"), under("/teams/7/labels/WORD", "wontfix urgent triage"),
				under("/teams/7/channels/WORD", "falcon otter maple"), under("/teams/7/members/WORD", "ingrid kofi priya"),
				under("/teams/7/settings/WORD", "billing security notifications"),
			},
			[]string{"/teams/{id}/boards/{name}", "/teams/{id}/channels/{name}", "/teams/{id}/labels/{name}", "/teams/{id}/members/{name}"},
		},
		"two names in a row, of which one pair dominates": {
			[][]string{expand(300, "/v1/models/meta/llama"), expand(5, "/v1/models/NAME/xNAME"), {"/v1/models/search"}},
			[]string{"/v1/models/{name}/{name}"},
		},
		"owners that are also route words": {
			[][]string{expand(40, "/models/owner/name", "/models/owner/name/versions"), under("/models/WORD", `meta/llama google/gemma
				openai/whisper microsoft/phi facebook/bart mistralai/mixtral/versions jwong/tiny-bert/versions search`)},
			[]string{"/models/{name}/{name}", "/models/{name}/{name}/versions"},
		},
		"names before a reserved word": {
			[][]string{expand(12, "/NAME/status/NUMBER", "/NAME"), under("/WORD", "about login notifications")},
			[]string{"/about", "/login", "/notifications", "/{name}", "/{name}/status/{id}"},
		},
		"names after a singular": {
			[][]string{under("/author/WORD", "marta noor yuki tobias katya femi rohan hiro")}, []string{"/author/{name}"},
		},
		"titles made of route words": {
			[][]string{expand(9, "/blog/why-we-like-NAME", "/blog/NAME"), under("/blog/WORD", "new-standard-plans full-text-search-filters archive")},
			[]string{"/blog/archive", "/blog/{name}"},
		},
		"busy pages among names": {
			[][]string{expand(90, "/users/NAME"), slices.Repeat(under("/users/WORD", "login search settings whoami"), 30)},
			[]string{"/users/login", "/users/search", "/users/settings", "/users/whoami", "/users/{name}"},
		},
		"fixed phrases": {
			[][]string{under("/WORD", "request-a-demo become-a-partner refer-a-friend report-a-problem code-of-conduct pricing about login")}, nil,
		},
		"a menu": {
			slices.Repeat([][]string{under("/reports/WORD", "sales revenue churn retention cohorts funnel traffic payroll expenses")}, 3), nil,
		},
		"calls under kinds": {
			[][]string{under("/api/integrations/WORD", "slack/connect jira/connect github/install okta/config zoom/callback")}, nil,
		},
		"controllers with the same actions": {
			[][]string{under("/WORD/Details/7", controllers), under("/WORD/Edit/7", controllers), under("/WORD/Index", controllers)}, nil,
		},
		"folders with an index": {
			[][]string{under("/WORD/index.html", "impressum kontakt leistungen referenzen karriere anfahrt praxis therapie")}, nil,
		},
		"names under one owner": {
			[][]string{expand(7, "/v1/models/zeta/NAME", "/v1/models/zeta/NAME/versions")},
			[]string{"/v1/models/zeta/{name}", "/v1/models/zeta/{name}/versions"},
		},
		"a name before an id": {
			[][]string{expand(20, "/NAME/NUMBER"), expand(9, "/posts/NUMBER", "/about")},
			[]string{"/posts/{id}", "/{name}/{id}"},
		},
		"made-up values among ids": {
			[][]string{expand(9, "/api/jobs/NUMBER", "/api/jobs/NUMBER/logs"), under("/api/jobs/WORD", "undefined not-a-job templates search")},
			[]string{"/api/jobs/search", "/api/jobs/templates", "/api/jobs/{id}"},
		},
		"sections before dates": {
			[][]string{under("/WORD/2024/01/02/tides", "world science business sports music travel health books games money media art")},
			[]string{"/{name}/{id}/{id}/{id}/{id}"},
		},
		"kinds before names": {
			slices.Repeat([][]string{under("/service/7/logging/WORD", kinds), under("/service/7/logging/WORD/test-WORD", kinds),
				under("/service/7/logging/WORD/new-test-WORD", kinds)}, 2),
			under("/service/{id}/logging/WORD/{name}", kinds),
		},
		"pages in another language": {
			[][]string{under("/WORD", "impressum kontakt datenschutz ueber-uns leistungen referenzen karriere anfahrt warenkorb kasse")}, nil,
		},
		"collections in another language": {
			[][]string{under("/gestion/WORD/7", "tiendas pedidos facturas ventas proveedores almacenes pagos envios usuarios")}, nil,
		},
		"collections of an API":   {[][]string{expand(60, "/v1/NAMEs", "/v1/NAMEs/NUMBER")}, nil},
		"resources with one form": {[][]string{expand(30, "/admin/NAMEs/NUMBER", "/admin/NAMEs/new")}, nil},
		"ids with a prefix":       {[][]string{expand(20, "/v1/bank/NAMEs/txn_NUMBER/cancel")}, nil},
		"remote calls":            {[][]string{expand(150, "/methods/NAME.list", "/methods/NAME.info")}, nil},
		"versions of an API":      {[][]string{expand(12, "/vNUMBER/jobs/7", "/v1betaNUMBER/jobs/7")}, nil},
		"methods on an id":        {[][]string{expand(30, "/jobs/NUMBER", "/jobs/NUMBER:NAME")}, nil},
		"words in camel case":     {[][]string{expand(60, "/jobs/NUMBER/NAMERules")}, nil},
		"a few pages":             {[][]string{under("/settings/WORD", "billing profile security appearance sessions emails"), expand(8, "/NAME")}, nil},
	} {
		t.Run(scenario, func(t *testing.T) {
			if diff := cmp.Diff(test.want, learnRoutes(t, slices.Concat(test.urls...))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func submittedLinks(t testing.TB) []string {
	t.Helper()
	folder := os.Getenv("CANONURL_DATA")
	if folder == "" {
		t.Skip("CANONURL_DATA is not set")
	}
	text, err := os.ReadFile(filepath.Join(folder, "urls-reddit.txt"))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(url string) bool { return !strings.HasPrefix(canon.Pattern(url), "http") })
}

func TestSubmittedLinks(t *testing.T) {
	routes := learnRoutes(t, submittedLinks(t))
	for _, want := range []string{
		"www.reddit.com/user/{name}", "www.reddit.com/r/{name}/comments/{id}/{id}", "twitter.com/{name}/status/{id}",
		"github.com/{name}/{name}", "en.wikipedia.org/wiki/{name}", "www.guardian.co.uk/{name}/{id}/{id}/{id}/{id}",
	} {
		if !slices.Contains(routes, want) {
			t.Errorf("%s was not learned", want)
		}
	}
}

func TestKnownRoutes(t *testing.T) {
	urls := expand(40, "https://example.com/NAME/xNAME", "https://example.com/pets/NAME")
	want := []string{"/pets/{pet}", "/pets/{pet}/toys", "example.com/pets/{pet}", "example.com/{name}/{name}"}
	if diff := cmp.Diff(want, learnRoutes(t, urls, "/pets/{pet}", "/pets/{pet}/toys")); diff != "" {
		t.Error(diff)
	}
	if _, err := new(learn.RouteLearner).Extend([]string{"/pets/:pet"}); err == nil {
		t.Error("an invalid route was taken")
	}
}

func TestRoutesPastTheMemoryBound(t *testing.T) {
	// A host's route needs both of its URLs, so which hosts have one shows which patterns were kept.
	const hosts = 2000
	var urls []string
	for host := range hosts {
		urls = append(urls, under(fmt.Sprintf("https://h%d.example/users/WORD/anon%s", host, strings.Repeat("/7", 200)), "7 undefined")...)
	}
	urls = slices.Concat(urls, expand(5000, "/users/NAME"), []string{"/users/me"})
	first := learnRoutes(t, urls)
	if want := []string{"/users/me", "/users/{name}"}; !slices.Equal(first[:2], want) || len(first) > hosts {
		t.Errorf("got %d routes from %q on, want fewer than one for each host, from %q on", len(first), first[:2], want)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(urls), func(i, j int) { urls[i], urls[j] = urls[j], urls[i] })
	if !slices.Equal(first, learnRoutes(t, urls)) {
		t.Error("the routes depend on the order of the URLs")
	}
}

func FuzzRouteLearner(f *testing.F) {
	f.Add("/a/NAME.json", "http://[::1]:443/@NAME/{x}//NUMBER:b")
	f.Fuzz(func(t *testing.T, first, second string) {
		var learner learn.RouteLearner
		for _, url := range expand(30, first, second) {
			learner.Add(url)
		}
		if _, err := (canon.Spec{Routes: learner.Routes()}).Compile(); err != nil {
			t.Error(err)
		}
	})
}

func BenchmarkRouteLearner(b *testing.B) {
	urls := submittedLinks(b)
	for b.Loop() {
		learnRoutes(b, urls)
	}
}
