package canon_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

const md5 = "0123456789abcdef0123456789abcdef"

// same stands for a URL that is its own key.
const same = "same"

func checkKeys(t *testing.T, spec string, cases [][2]string) {
	t.Helper()
	rules := mustRules(t, spec)
	for _, c := range cases {
		raw, want := c[0], c[1]
		if want == same {
			want = raw
		}
		if got, _ := rules.URL(raw); got != want {
			t.Errorf("%q\n got %s\nwant %s", raw, rules.Explain(raw).JSON(), want)
		}
	}
}

func TestStrictKeys(t *testing.T) {
	checkKeys(t, "strict", [][2]string{
		{"HTTP://Example.COM:80/a/./b/../%7euser/%c3%a9?b=%41&a#%2f", "http://example.com/a/~user/%C3%A9?b=A&a#%2F"},
		{"https://example.com", "https://example.com/"},
		{"https://example.com./a/?utm_source=x&b=%28&a=%20#top", same},
		{"http://0x7f.1/", "http://127.0.0.1/"},
		{"https://youtu.be/AAAAbbbb111", same},
		{"https://example.com/%%34%31", "https://example.com/%%341"},
		{"example.com/a", ""},
	})
}

func TestDefaultKeys(t *testing.T) {
	checkKeys(t, "default", [][2]string{
		{"https://Example.com/Post/?utm_source=tw&ref=home#top", "https://example.com/Post"},
		{"\u00a0\ufeff https://example.com/\r\n", "https://example.com"},
		{"https://Ann:Pw@www.example.com/a//B", same},
		{"https://example.com/?b=1&&a=2&amp;amp;c&", "https://example.com?a=2&b=1&c"},
		{"https://example.com/a?x=%2Fa%3F%20%2B%26%3D%25&%2F=1", "https://example.com/a?%2F=1&x=/a?+%2B%26%3D%25"},
		{"https://example.com/a?k[]=2&k%5B%5D=1", same},
		{"https://example.com/a?u[][n]=1&u[][a]=2&u[][n]=3", same},
		{"https://example.com/a?id=1&amp%3Butm_source=x&utm_zone=33", "https://example.com/a?id=1&utm_zone=33"},
		{"https://blog.example.com/on-tides-0123456789ab?gi=1&source=x", "https://blog.example.com/on-tides-0123456789ab"},
		{"https://example.com/e40b1d0d-dc6b-4d78-9172-d183b3ff3769?source=x", same},
		{"https://example.com/2020/01/tides.html?m=1", "https://example.com/2020/01/tides.html"},
		{"https://example.com/log?m=1", same},
		{"https://example.com/a?utm_source=x;id=5", same},
		{"https://example.com/caf\xe9/a\x00b", "https://example.com/caf%E9/a%00b"},
		{"https://example.com/a/..;jsessionid=1", same},
		{"https://example.com/a/;JSESSIONID=1.node2?PHPSESSID=2", "https://example.com/a"},
		{"https://example.com/a;jsessionid=1&id=2", same},
		{"https://example.com/viewtopic.php?t=1&sid=" + md5, "https://example.com/viewtopic.php?t=1"},
		{"https://example.com/showthread.php?s=" + md5 + "&t=1", "https://example.com/showthread.php?t=1"},
		{"https://example.com/story.php?sid=" + md5, same},
		{"https://example.com/a?__s=abcdef123", "https://example.com/a"},
		{"https://univis.example.edu/form?__s=2", same},
		{"http://www.sendgb.com/upload/?utm_source=Ab1", "https://www.sendgb.com/upload?utm_source=Ab1"},
		{"https://example.com/Email-Preferences?mc_eid=1&utm_source=x", "https://example.com/Email-Preferences?mc_eid=1"},
		{"FTP://Example.com/a/?utm_source=x#top", "ftp://example.com/a/?utm_source=x#top"},
		{"MAILTO:Ann@example.com", "mailto:Ann@example.com"},
		{"https://youtube.com:8443/watch?v=1&feature=x", "https://youtube.com:8443/watch?feature=x&v=1"},
		{"https://www.youtube.com/watch?feature=x&other=1", "https://www.youtube.com/watch?other=1"},
		{"https://www.nytimes.com/2020/article.html?entry=2", same},
		{"https://www.nytimes.com/2020/01/02/a.html?commentpage=2&pgtype=Homepage", "https://www.nytimes.com/2020/01/02/a.html?commentpage=2"},
	})
}

func TestRef(t *testing.T) {
	checkKeys(t, "default", [][2]string{
		{"https://github.com/ann/tool?ref=home", same},
		{"https://api.example.com/tree?ref=home", same},
		{"https://example.com/ann/-/tree?ref=home", same},
		{"https://www.etsy.com/shop/x?ref=anything", "https://www.etsy.com/shop/x"},
		{"https://example.com/item.php?ref=home&utm_source=x", "https://example.com/item.php?ref=home"},
		{"https://example.com/item.php?ref=home&id=1", "https://example.com/item.php?id=1"},
		{"https://example.com/a?ref=HN", "https://example.com/a"},
		{"https://example.com/a?ref=blog.example.org", "https://example.com/a"},
		{"https://example.com/a?ref=v1.2", same},
		{"https://example.com/a?ref=README.md", same},
		{"https://example.com/a?ref=A-1042", same},
	})
}

func TestFragments(t *testing.T) {
	checkKeys(t, "default", [][2]string{
		{"https://example.com/a#/b:~:text=c", "https://example.com/a#/b"},
		{"https://example.com/a#b:~:text=c", "https://example.com/a"},
		{"https://example.com/a#!/", "https://example.com/a"},
		{"https://example.com/a#_=_", "https://example.com/a"},
		{"https://example.com/a#utm_source=x&utm_medium=y", "https://example.com/a"},
		{"https://example.com/a#utm_source=x&id=1", same},
		{"https://example.com/a#.UU-RCFRww-U.reddit", "https://example.com/a"},
		{"https://example.com/a#ConcurrentModificationException", "https://example.com/a"},
		{"https://example.com/a#N4IgZglgNgpgziAXKAdgQwLY", same},
		{"https://example.com/a#%7B%22zoom%22:3%7D", same},
		{"https://example.com/a#e40b1d0d-dc6b-4d78-9172-d183b3ff3769", same},
		{"https://example.com/a#CjQKIA-b1cD_EfgH2Ijk-lmN3Opq_rs", same},
		{"https://example.com/a#https:%2F%2Fexample.org", same},
		{"https://example.com/a#12.5,-41.2,9z", same},
		{"https://example.com/a#Step_2_Install_the_Command_Line_Tools", "https://example.com/a"},
		{"https://example.com/a#video.html", same},
		{"https://example.com/a#slide48", same},
		{"https://example.com#3SUrkqrt", same},
		{"https://mail.google.com/mail/u/0#sent", same},
	})
}

func TestSignedURLs(t *testing.T) {
	for _, spec := range []string{"default", "loose", `{"drop":["utm_*"]}`, `{"profile":"strict","drop":["utm_*"]}`} {
		checkKeys(t, spec, [][2]string{
			{"http://www.example.com/f/?utm_source=x&sv=1&sig=a%2Fb#top", same},
			{"http://www.example.com/f/?w=1&utm_source=x&s=" + md5, same},
		})
	}
	checkKeys(t, "default", [][2]string{
		{"https://example.com/f/?utm_source=x&sig=1", "https://example.com/f?sig=1"},
		{"https://l.facebook.com/l.php?u=https%3A%2F%2Fexample.com%2Ff%2F%3Fz%3D1%26Signature%3D2", "https://example.com/f/?z=1&Signature=2"},
	})
	checkKeys(t, `{"drop":["X-Amz-*"]}`, [][2]string{{"https://example.com/f/?X-Amz-Signature=1&X-Amz-Date=2", "https://example.com/f"}})
}

func TestWrappers(t *testing.T) {
	const wrap = "https://href.li/?"
	checkKeys(t, "default", [][2]string{
		{"https://www.google.com/url?q=https://example.com/#/a", "https://example.com#/a"},
		{"https://www.google.com/url?q=https://a.example&q=https://b.example", same},
		{"https://www.google.com/url?url=https://a.example&q=https://b.example", same},
		{"https://www.google.com/url?q=https://example.com/c++", same},
		{"https://www.google.com/url?q=https://example.com/c%2B%2B?q=c++", "https://example.com/c++?q=c++"},
		{"https://steamcommunity.com/linkfilter/?url=https://example.com/?a=1&id=2", same},
		{"https://www.google.com/url?q=https://example.com/?a=1&id=2", same},
		{"https://www.google.com/url?q=https://example.com/?a=1&sa=D", "https://example.com?a=1"},
		{"https://www.google.com/url?q=/relative", same},
		{"https://www.google.com/url?q=javascript:alert(1)", same},
		{"https://www.google.com/url?q=https%253A%252F%252Fexample.com", same},
		{"https://www.google.com/url?q=https://[", same},
		{strings.Repeat(wrap, 8) + "https://example.com/a", "https://example.com/a"},
		{strings.Repeat(wrap, 9) + "https://example.com/a", same},
	})
}

func TestLooseKeys(t *testing.T) {
	checkKeys(t, "loose", [][2]string{
		{"http://www.m.example.com//a/index.html?source=x&ref=7&id=1", "https://example.com/a?id=1"},
		{"https://amp.example.com/amp/a", "https://example.com/a"},
		{"https://example.com/a.amp.html?amp", "https://example.com/a.html"},
		{"https://example.com/a/amp/", "https://example.com/a"},
		{"https://example.com/amp", same},
		{"http://example.com:8080/a", same},
		{"https://m.me/ann", same},
		{"https://example.com/blog/on-tides?x=1", "https://example.com/blog/on-tides"},
		{"https://example.com/tides?1&x=1", "https://example.com/tides?x=1"},
		{"https://example.com/comic.php?1", same},
		{"https://youtube.com/playlist?list=PL1", same},
		{"https://amp.com.au/a", same},
		{"https://github.com/ann/amp?ref=blog.example.com", "https://github.com/ann/amp"},
		{"https://api.example.com/a?ref=x&source=y", same},
		{"https://example.com/why-the-tide-turns?hn=1&x&page=2&color=red", "https://example.com/why-the-tide-turns?color=red&page=2"},
		{"https://youtu.be/AAAAbbbb111?t=5&list=PL1", "https://youtube.com/watch?v=AAAAbbbb111"},
	})
}

func TestTextWithoutAScheme(t *testing.T) {
	checkKeys(t, "default", [][2]string{
		{"Example.com", "https://example.com"},
		{"example.com.?a=1", "https://example.com?a=1"},
		{"www.example.ninja", "https://www.example.ninja"},
		{"example.ninja:8080", "https://example.ninja:8080"},
		{"example.ninja/@ann", "https://example.ninja/@ann"},
		{"bücher.de", "https://xn--bcher-kva.de"},
	})
}

func TestReasons(t *testing.T) {
	for reason, inputs := range map[canon.Reason][]string{
		canon.Blank: {"", " \t\n", "\x00", "\u00a0"},
		canon.NoScheme: {"42", "3.14", "10.0.0.1/a", "README.md", "ann@example.com", "example.com is down", "/a", "//example.com/a", "../a.com/b",
			"#top", "example.ninja", "node.js/express", "a,b.com", "\xff\xfe"},
		canon.NotAScheme:  {"TODO: read this", "todo:read", "About: us", `C:\notes`, "localhost:8080", "main.go:12", "mailto:"},
		canon.NoHost:      {"https://", "http://ann@/a"},
		canon.InvalidHost: {"https://a b/", "https://\xff.example", "https://a\x00b/", "https://\U0001FAE9.example"},
		canon.HostTooLong: {"https://" + strings.Repeat("é", 1025)},
		canon.InvalidIP:   {"http://1.2.3.256", "http://[::1"},
		canon.InvalidPort: {"http://example.com:65536"},
		canon.TooLong:     {"https://example.com/" + strings.Repeat("a", canon.MaxLength)},
		canon.KeyTooLong:  {"https://example.com/" + strings.Repeat("é", canon.MaxLength/4)},
	} {
		for _, raw := range inputs {
			dst, err := canon.Append([]byte("kept"), raw)
			if failure, ok := errors.AsType[*canon.Error](err); !ok || failure.Reason != reason || string(dst) != "kept" || len(err.Error()) > 500 {
				t.Errorf("%.40q: got %q, %.500v; want %s", raw, dst, err, reason)
			}
			if canon.SamePage(raw, raw) {
				t.Errorf("%.40q equals itself", raw)
			}
		}
	}
}
