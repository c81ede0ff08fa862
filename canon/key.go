package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/sites"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// keyer turns the URL that it has parsed into that URL's key, rule by rule.
//
// Each profile works on the result of the stricter one, so it merges all that the stricter one merges.
// A rule that makes another URL of it starts the rules again, so that a key's key is itself.
type keyer struct {
	whatwg.Parser
	rules *Rules
	// source is the text that was read or unwrapped last. Going back to it is rare, and cheaper than keeping copies.
	source checkpoint

	layer                // the built-in rules for the URL
	own      layer       // the user's
	leftPage *sites.Page // the user's page that matched before a built-in rewrite
	// profile is that of the host, and fragments that of the page.
	profile   sites.Profile
	fragments sites.FragmentPolicy
	// unsettled says that the result might not be its own key yet: the user's aliases or pages took part,
	// or a parameter was dropped after it had helped to choose the page.
	unsettled bool
	// neededGroups has a bit for the name of each parameter that helped to choose the page.
	neededGroups sites.Outline

	steps    *[]Step // nil unless explaining
	cleaning bool    // the rules fill cleaner, instead of making a key
	cleaner  cleaner
}

// checkpoint is a URL and how much had been explained when it was read.
type checkpoint struct {
	url   string
	steps int
}

// outcome is how a round of the rules ended.
type outcome uint8

const (
	settled     outcome = iota
	redirected          // the URL is now another, which needs a round of its own
	untouchable         // the URL may get the strict rules only
)

// maxRedirects bounds the work on wrappers within wrappers, and on rewrites that loop.
const maxRedirects = 8

// readScanned is read for text whose scan, which may be zero, is at hand.
func (k *keyer) readScanned(raw string, scan whatwg.Scan) Reason {
	if scan.HostEnd == 0 || len(raw) > MaxLength || endsInPadding(raw) {
		return k.read(raw)
	}
	k.source.url = raw
	k.ParseScanned(raw, scan)
	return ""
}

func (k *keyer) makeKey(raw string, scan whatwg.Scan) Reason {
	if reason := k.readScanned(raw, scan); reason != "" {
		return reason
	}
	first := k.source
	if k.applyProfile(); k.unsettled {
		k.settle(first)
	}
	if k.Size() > MaxLength { // so that a key always has a key
		return KeyTooLong
	}
	return ""
}

func (k *keyer) applyProfile() {
	k.profile = k.rules.general.Profile
	if k.Kind != whatwg.Web || k.profile == strict && !k.rules.custom {
		k.applyStrict()
	} else if k.applyRounds() && k.profile == loose {
		k.applyLoose()
	}
}

// settle applies the rules to their own result until it stays the same. If it never does, the user's rules
// contradict each other or the built-in ones, and the URL that was read first gets the strict rules only.
func (k *keyer) settle(first checkpoint) {
	key := k.Text()
	if key == first.url {
		return
	}
	for range maxRedirects {
		if len(key) > MaxLength || k.parse(key) != "" {
			break
		}
		k.applyProfile()
		previous := key
		if key = k.Text(); key == previous {
			return
		}
	}
	k.giveUp(first)
}

func (k *keyer) giveUp(first checkpoint) {
	k.restore(first)
	k.note("loop", "wrappers or rewrites go on too long, so only the strict rules apply")
	k.applyStrict()
}

func (k *keyer) applyStrict() {
	if k.Userinfo != "" || k.MayHold(whatwg.Percent) {
		for _, component := range [...]*string{&k.Userinfo, &k.Path, &k.Query, &k.Fragment} {
			k.normalizeEscapes(component, unreserved)
		}
	}
	if k.Kind == whatwg.File { // a decoded letter can spell a drive
		k.Parse(k.Text(), nil)
	}
}

// applyRounds applies the rules, and again each time that they make another URL of it.
// It reports false if the URL could have the strict rules only.
func (k *keyer) applyRounds() bool {
	first := k.source
	for range maxRedirects + 1 {
		var result outcome
		if k.Query == "" {
			result = k.applyRules(nil)
		} else {
			result = k.applyRulesToPairs()
		}
		switch result {
		case settled:
			return true
		case untouchable:
			k.applyStrict()
			return false
		}
	}
	k.giveUp(first)
	return false
}

// applyRulesToPairs finds room for the query's pairs, on the stack if they are few.
func (k *keyer) applyRulesToPairs() outcome {
	const few = 8
	if !k.MayHold(whatwg.Ampersand) {
		return k.applyRules(make([]pair, 0, 1))
	}
	if strings.Count(k.Query, "&") < few {
		return k.applyRules(make([]pair, 0, few))
	}
	list := borrowPairs(k.Query)
	defer returnPairs(list)
	return k.applyRules((*list)[:0])
}

// applyRules is one round of the rules. pairs is empty room.
func (k *keyer) applyRules(pairs []pair) outcome {
	k.layer = layer{}
	var ownHost *sites.Host
	var ownSubdomain string
	if k.rules.custom {
		if ownHost, ownSubdomain = k.findOwnSite(); k.profile == strict {
			return k.applyOwnRulesOnly(ownHost, ownSubdomain, pairs)
		}
	}
	if k.Userinfo != "" {
		k.normalizeEscapes(&k.Userinfo, unreserved)
	}
	k.trimHostDot()
	k.tidyPath()
	if k.Query != "" {
		if pairs = k.splitQuery(pairs); k.isSigned(pairs) {
			return k.leaveAlone("signed", "only the strict rules apply")
		}
	}
	if k.rules.custom {
		if result := k.applyOwnSite(ownHost, ownSubdomain, pairs); result != settled {
			return result
		}
	}
	if result := k.applyKnownSite(pairs); result != settled {
		return result
	}
	k.finishRound(pairs)
	return settled
}

// finishRound judges the query and the fragment, once the page is known.
func (k *keyer) finishRound(pairs []pair) {
	switch {
	case k.cleaning:
		k.findNoise(pairs)
		return
	case k.Query == "":
	case k.profile == strict:
		k.dropOwnPairs(pairs)
	default:
		k.filterQuery(pairs)
	}
	if k.Fragment != "" {
		k.applyFragmentRules()
	}
}

// leaveAlone takes back all changes since the URL was read or unwrapped.
func (k *keyer) leaveAlone(rule, why string) outcome {
	k.restore(k.source)
	k.note(rule, why)
	return untouchable
}

func (k *keyer) trimHostDot() {
	if last := len(k.Host) - 1; last > 0 && k.Host[last] == '.' && k.Host[last-1] != '.' {
		k.set("host-dot", &k.Host, k.Host[:last])
	}
}

func (k *keyer) tidyPath() {
	if k.MayHold(whatwg.Percent) {
		k.normalizeEscapes(&k.Path, unreservedAndMarks)
	}
	path := k.Path
	if path != "" { // no branch on the first slash, which half of all paths have
		path = path[:len(path)-ascii.Bit(path[len(path)-1] == '/')]
	}
	if k.MayHold(whatwg.SlashPair) {
		path = strings.TrimRight(path, "/")
	}
	k.set("trailing-slash", &k.Path, path)
	if k.MayHold(whatwg.Semicolon) {
		k.dropPathSessions()
		if k.cleaning && len(k.Path) < len(path) {
			k.cleaner.session = true
		}
	}
}

// parse makes url the one to work on.
func (k *keyer) parse(url string) Reason {
	failure := k.Parse(url, nil)
	if failure == "" {
		k.source, k.leftPage = checkpoint{url, k.stepCount()}, nil
		if k.cleaning {
			k.cleaner.start(&k.URL)
		}
	}
	return Reason(failure)
}

// restore takes back changes, and their explanation.
func (k *keyer) restore(to checkpoint) {
	if k.steps != nil {
		*k.steps = (*k.steps)[:to.steps]
	}
	k.parse(to.url)
}
