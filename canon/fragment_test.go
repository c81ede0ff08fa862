package canon_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func TestFragmentsByKindOfPage(t *testing.T) {
	for _, c := range []struct{ page, dropped, kept string }{
		{
			page: "https://example.com/docs/guide",
			dropped: `top install getting-started Getting_Started section1 section-4.2.1 appendix-A.1 step-3 Step_2_Install_the_Tools fig2a
				fn12 fn:tides fnref:3 footnote-1-12345 _Toc123456 more-123 2-getting-started 3.1-setup 21-setup usage-2 tides-1 L10 L10-L20
				utf-8-support oauth2 sha-256 x86_64 using-s3-buckets n2d-machines rfc.section.6.3 top-10-tips 64-bit-builds ReadAll Client.Do method.to_string toJSON
				ConcurrentModificationException internationalization Caf%C3%A9_culture %E5%AE%89%E8%A3%85 1-%E5%AE%89%E8%A3%85 slide1
				.7n8ewgkky .UU-RCFRww-U.reddit ixzz1dycDd5lr sthash.a1B2c3D4.dpuf IU6B69tCSdRvEKsQ.16 incart_m-rpt-2
				id5 whats-new-in-python-3 comment-form reply-title Response.json`,
			kept: `14 9.1.1 v2 v1-11-0 9_1_0 1.2.0-beta 2-0-0-tides go1.90.minor sec-release-90.05 2020-01-31 May_01_2020 12-may jan-5
				episode-1 episode-12-tides weekly-notes-12 job-780636 p111 c5 comment-7 comment22_11 note_123456 slide48 page-2 page2
				AAAA11 AAAA11#3 aBcDeFgH kQbdt-Xi-mnhd2K8zoCVUQ 3f9a1c7 xkqzvbnw doc-hJxkLymN Why%20Tides%20Turn backend-engineer 12.5,-41.2,9z notes.md gs.app/7
				%E7%AC%AC12%E6%9C%9F 1%E6%9C%882%E6%97%A5 tides.pdf cat.jpg example.com ann@example.net a|b comment-kxqab episode-on-tides lesson-3-tides`,
		},
		{
			page:    "https://example.com",
			dropped: "about foo pricing how-it-works getting-started contact-us section-2 main-content google_vignette",
			kept:    "on-tides on-green-tea episode-3 %E6%BD%AE%E6%B1%90 2-on-green-tea",
		},
		{page: "https://example.com/index.html", dropped: "about", kept: "on-green-tea"},
		{page: "https://example.com/careers", dropped: "top main-content section-2", kept: "engineer kernel-engineer"},
		{page: "https://example.com/tool/CHANGELOG.md", dropped: "readme fn1", kept: "unreleased 0-2"},
		{page: "https://example.com/changelog/next", dropped: "top", kept: "dark-mode"},
		{page: "https://example.com/releases/cloud", dropped: "top", kept: "dark-mode"},
		{page: "https://example.com/press-releases", dropped: "footer", kept: "merger"},
		{page: "https://example.com/2020/01", dropped: "comments", kept: "tides"},
		{page: "https://news.example.com", dropped: "content", kept: "tides"},
		{page: "https://example.com/blog/how-we-write-release-news", dropped: "tides", kept: "comment-12"},
		{page: "https://example.com/blog/page/2", dropped: "top", kept: "on-tides"},
		{page: "https://example.com/~ann", dropped: "about", kept: "on-green-tea"},
		{page: "https://app.example.com", dropped: "top", kept: "inbox settings"},
		{page: "https://example.com/viewer.html", dropped: "top", kept: "tides"},
		{page: "https://example.com/ann/todo-app", dropped: "install", kept: "id5 notes-of-the-club-3"},
		{page: "https://example.com/events", dropped: "top", kept: "tea-tasting"},
		{page: "https://example.com/api/events.html", dropped: "emitter-once", kept: "v2.1"},
		{page: "https://docs.example.com/news", dropped: "top", kept: "dark-mode"},
		{page: "https://example.com/wiki/Free_software", dropped: "History", kept: "comment-12"},
		{page: "https://example.com/wiki/Jobs", dropped: "top", kept: "Cook"},
		{page: "https://example.com/answers/22", dropped: "22", kept: "23"},
		{page: "https://example.com/wiki/Tide", dropped: "2008_flood Season_2_(2005) The_1990s cite_note-7", kept: "2020-01-31 comment-12 /media/File:a.jpg"},
	} {
		for _, profile := range []string{"default", "loose"} {
			rules := mustRules(t, profile)
			check := func(fragments string, wantKept bool) {
				for fragment := range strings.FieldsSeq(fragments) {
					if key, _ := rules.URL(c.page + "#" + fragment); strings.Contains(key, "#") != wantKept {
						t.Errorf("%s: the key of %s#%s is %s", profile, c.page, fragment, key)
					}
				}
			}
			check(c.dropped, false)
			check(c.kept, true)
		}
	}
}

func TestRandomIDsInFragmentsStay(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const draws = 10_000
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{
		digits, digits + "abcdef", digits + "ABCDEF", lower, upper, lower + upper, upper + "234567", lower + "234567", lower + digits,
		upper + digits, lower + upper + digits, lower + upper + digits + "-_", lower + upper + digits + "+/", lower + digits + "-_",
	} {
		for _, length := range []int{16, 22, 43} {
			lost, id := 0, make([]byte, length)
			for range draws {
				for i := range id {
					id[i] = alphabet[random.IntN(len(alphabet))]
				}
				if canon.SamePage("https://example.com/doc#"+string(id), "https://example.com/doc") {
					lost++
				}
			}
			if lost > draws/1000 {
				t.Errorf("%d of %d ids of %d characters from %s are lost", lost, draws, length, alphabet)
			}
		}
	}
}

func TestEachFeedItemHasItsOwnKey(t *testing.T) {
	first := map[string]string{}
	for _, raw := range corpus(t, "urls-feeds.txt") {
		key, err := canon.URL(raw)
		if earlier, seen := first[key]; seen || err != nil {
			t.Errorf("%s has the key of %q, or the error %v", raw, earlier, err)
		}
		first[key] = raw
	}
}
