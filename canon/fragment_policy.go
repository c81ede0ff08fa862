package canon

import (
	"cmp"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// applyFragmentRules finds the policy for the page's fragments, and applies it and the lists of fragments to drop.
// "auto" in the user's rules leaves the choice to the built-in ones.
func (k *keyer) applyFragmentRules() {
	own, known := k.findScopes(new([2 * maxScopes]*sites.Scope))
	k.fragments = policyOf(own)
	usesBuiltin := k.profile != strict && (k.fragments == 0 || k.fragments == autoFragments)
	switch {
	case usesBuiltin:
		k.fragments = cmp.Or(policyOf(known), autoFragments)
	case k.fragments == 0:
		k.fragments = keepFragments
	}
	if k.profile != strict || k.fragments != keepFragments {
		k.filterFragment()
	}
	if k.Fragment != "" && (listsFragment(own, k.Fragment) || usesBuiltin && listsFragment(known, k.Fragment)) {
		k.set("fragment", &k.Fragment, "")
	}
}

func policyOf(scopes []*sites.Scope) sites.FragmentPolicy {
	for _, scope := range scopes {
		if scope.Fragments != 0 {
			return scope.Fragments
		}
	}
	return 0
}

// listsFragment is false for a fragment of several pairs, of which a list could name only the first.
func listsFragment(scopes []*sites.Scope, fragment string) bool {
	name, value, _ := strings.Cut(fragment[1:], "=")
	for _, scope := range scopes {
		if scope.DropFragments.Match(name, value) {
			return !strings.Contains(fragment, "&")
		}
	}
	return false
}
