package canon

import (
	"cmp"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// Rules is a profile and the user's additions to it. It is safe to share, and the zero value is the default rules.
type Rules struct {
	custom bool // there are additions that bear on keys
	// mayUnsettle says that the additions are more than lists for whole domains, so that a key might not be
	// its own key after one pass.
	mayUnsettle bool
	hosts       *sites.Index // nil if there are none
	general     sites.Site   // the profile, and the user's lists and pages for every host
	pattern     patternRules
	text        string // the normal form, unless that is a profile's name
}

const (
	strict   = sites.Strict
	standard = sites.Default
	loose    = sites.Loose

	autoFragments    = sites.AutoFragments
	keepFragments    = sites.KeepFragments
	dropFragments    = sites.DropFragments
	contentFragments = sites.ContentFragments
)

var (
	profileNames        = []string{strict: "strict", standard: "default", loose: "loose"}
	fragmentPolicyNames = []string{autoFragments: "auto", keepFragments: "keep", dropFragments: "drop", contentFragments: "content"}
)

var defaultRules = &Rules{}

// Default returns the default rules, which the package's functions use.
func Default() *Rules { return &Rules{} }

// ParseRules reads a profile's name ("strict", "default" or "loose") or the JSON form of a [Spec], such as
//
//	{"profile":"loose","drop":["sid","ga_*"],"hosts":{"example.com":{"https":true,"only":["id"]}}}
//
// Blank text is the default rules.
func ParseRules(text string) (*Rules, error) {
	spec, err := ParseSpec(text)
	if err != nil {
		return nil, err
	}
	return spec.Compile()
}

// String returns the rules in a normal form, which [ParseRules] reads back.
func (r *Rules) String() string {
	return cmp.Or(r.text, profileNames[r.general.Profile], profileNames[standard])
}

// Spec returns the rules as data, in normal form. Changing the result does not change r.
func (r *Rules) Spec() Spec {
	spec, _ := ParseSpec(cmp.Or(r.text, profileNames[r.general.Profile])) // Compile wrote the text
	return spec
}

// MarshalText returns [Rules.String], so that rules can be a flag or a field of a configuration file.
func (r *Rules) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText sets r as [ParseRules] would. It is the only method that changes r, which must not yet be shared.
func (r *Rules) UnmarshalText(text []byte) error {
	parsed, err := ParseRules(string(text))
	if err != nil {
		return err
	}
	*r = *parsed
	return nil
}
