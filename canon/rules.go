package canon

import (
	"fmt"
	"strings"
)

// Rules is a profile and the user's additions to it. It is immutable, and safe to share.
// The zero value is the default rules.
type Rules struct {
	profile   profile
	fragments fragmentPolicy
	custom    bool // there are additions that bear on keys
	lists
	hosts map[string]*lists
	// hostLengths has the hostLengthBit of each of hosts, and spares most URLs a lookup.
	hostLengths uint64
	pattern     patternRules
	text        string
}

type profile uint8

const (
	standard profile = iota
	strict
	loose
)

var profileNames = []string{standard: "default", strict: "strict", loose: "loose"}

type fragmentPolicy uint8

const (
	autoFragments fragmentPolicy = iota
	keepFragments
	dropFragments
)

var fragmentPolicyNames = []string{autoFragments: "auto", keepFragments: "keep", dropFragments: "drop"}

var defaultRules = &Rules{}

// ParseRules reads a profile's name ("strict", "default" or "loose") or a JSON object such as
//
//	{"profile":"loose","drop":["sid","ga_*"],"keep":["ref"],"fragments":"keep","hosts":{"example.com":{"only":["id"]}}}
//
// Blank text is the default rules.
func ParseRules(text string) (*Rules, error) {
	s, err := decodeSpec(strings.TrimSpace(text))
	if err != nil {
		return nil, fmt.Errorf("invalid rules: %w", err)
	}
	rules, err := s.compile()
	if err != nil {
		return nil, fmt.Errorf("invalid rules: %w", err)
	}
	return rules, nil
}

// String returns the rules in a normal form, which ParseRules reads back.
func (r *Rules) String() string {
	if r.text == "" {
		return profileNames[r.profile]
	}
	return r.text
}
