package main

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/canonurl/canonurl/canon"
)

var (
	bases  = []string{"", "", "https://ann@example.com:8080/a/b?c#d", "file:///C:/a/b", "file://host/a", "app://host/a/b", "app:/a/b", "mailto:a"}
	starts = []string{"", "", "http://", "https://example.com", "HTTP:", "ws://", "file:", "file://", "app:", "app://", "//", "/"}
	pieces = append(strings.Fields(`
		/ / / \ . .. %2e %2E. ? # @ : :80 :443 :0 :65536 [ ] [::1] [1:0:0:2::] [::ffff:1.2.3.4] :: 0x7f 010 1.2 256 4294967295 0x
		a B example.com localhost C: c| % %41 %2f %25 ' " < > { } ~ ; = & + é ß 日本 。 -`), " ", "\t", "\n", "\x00", "\x7f", "`")
)

func agree(t *testing.T, base, ref string) {
	t.Helper()
	got, _ := canon.Resolve(base, ref)
	parsed, err := whatwg.Parse(ref)
	if base != "" {
		parsed, err = whatwg.ParseRef(base, ref)
	}
	want := ""
	if err == nil {
		want = parsed.Href(false)
	}
	if got != want && !peerDeparts(ref, got, want) {
		t.Errorf("Resolve(%q, %q) = %q; nlnwa/whatwg-url gives %q", base, ref, got, want)
	}
}

var (
	ipv4       = regexp.MustCompile(`^[0-9.]+$`)
	hugeNumber = regexp.MustCompile(`[0-9a-f]{16}`)
	remapped   = regexp.MustCompile(`[\x{4C0}\x{10A0}-\x{10C5}\x{115F}\x{1160}\x{17B4}\x{17B5}\x{180E}\x{1E9E}\x{2061}-\x{206F}` +
		`\x{2132}\x{2183}\x{3164}\x{FFA0}\x{1D173}-\x{1D17A}\x{2F868}-\x{2F9BF}]`)
	unusualInHost = regexp.MustCompile(`[^a-z0-9.-]`)
)

// peerDeparts covers the cases in which the peer does not follow today's standard.
func peerDeparts(ref, ours, theirs string) bool {
	ref = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(ref)
	host := hostOf(ours)
	isASCII := !strings.ContainsFunc(ref, func(r rune) bool { return r > unicode.MaxASCII || r == '%' })
	newer := strings.NewReplacer("^", "%5E", " #", "%20#", " ?", "%20?")
	switch {
	case !utf8.ValidString(ref): // the standard knows only text; we keep the bytes
	case newer.Replace(theirs) == newer.Replace(ours): // it leaves raw a path's ^ and an opaque path's last space
	case theirs == "" && !isASCII && unusualInHost.MatchString(host): // it applies DNS rules to international hosts
	case theirs == "" && strings.Contains(host, "xn--") && isASCII: // it validates Punycode in an ASCII host
	case hostOf(theirs) != host && remapped.MatchString(ref): // it maps hosts as Unicode 15 did
	case theirs == "" && hugeNumber.MatchString(host): // it takes any label that overflows for a number
	case hostOf(theirs) != host && strings.ContainsAny(ref, "+-") && (theirs == "" || ipv4.MatchString(hostOf(theirs))): // it reads a sign as part of an IPv4 number
	case ours == "" && strings.HasPrefix(hostOf(theirs), "[") && strings.Count(ref, "[")+strings.Count(ref, "]") > 2: // it trims any number of brackets
	default:
		return false
	}
	return true
}

var hostPattern = regexp.MustCompile(`^[^:]*://(?:[^/?#@]*@)?([^/?#:]*)`)

func hostOf(url string) string {
	if match := hostPattern.FindStringSubmatch(url); match != nil {
		return match[1]
	}
	return ""
}

func TestParserAgreesWithAnIndependentOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 100_000 {
		ref := starts[random.IntN(len(starts))]
		for range random.IntN(7) {
			ref += pieces[random.IntN(len(pieces))]
		}
		agree(t, bases[random.IntN(len(bases))], ref)
	}
}

func FuzzParserAgrees(f *testing.F) {
	for i, start := range starts {
		f.Add(uint8(i), start+strings.Join(pieces[i*4:i*4+6], ""))
	}
	f.Fuzz(func(t *testing.T, base uint8, ref string) {
		agree(t, bases[int(base)%len(bases)], ref)
	})
}
