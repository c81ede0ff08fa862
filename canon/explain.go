package canon

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Explanation is a key and how it was made, or the reason that there is none.
type Explanation struct {
	Key    string `json:"key,omitempty"`
	Steps  []Step `json:"steps,omitzero"`
	Reason Reason `json:"reason,omitempty"`
}

// Step is one change that a rule made.
type Step struct {
	Rule   string `json:"rule"`
	Detail string `json:"detail,omitempty"`
}

// Explain explains the key of raw under the default rules.
func Explain(raw string) Explanation { return defaultRules.Explain(raw) }

// Explain makes the key of raw, and records each rule that changes something on the way.
func (r *Rules) Explain(raw string) Explanation {
	steps := []Step{}
	k := keyer{rules: r, steps: &steps}
	k.Thorough = true
	defer k.Release()
	if reason := k.makeKey(raw, whatwg.Scan{}); reason != "" {
		return Explanation{Reason: reason}
	}
	return Explanation{Key: strings.Clone(k.Text()), Steps: steps}
}

// JSON returns the explanation as one JSON object, with "&" and "<" left readable.
func (e Explanation) JSON() []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // strings always encode
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// set changes a part of the URL in the name of a rule.
func (k *keyer) set(rule string, part *string, to string) {
	if k.steps != nil {
		k.noteChange(rule, *part, to)
	}
	*part = to
}

func (k *keyer) noteChange(rule, from, to string) {
	switch {
	case k.steps == nil || from == to:
	case to == "":
		k.note(rule, from)
	default:
		k.note(rule, shortened(from)+" -> "+shortened(to))
	}
}

func (k *keyer) note(rule, detail string) {
	if k.steps != nil {
		k.addStep(rule, detail)
	}
}

func (k *keyer) addStep(rule, detail string) {
	*k.steps = append(*k.steps, Step{rule, strings.Clone(detail)})
}

func shortened(s string) string {
	const shown = 200
	if len(s) > shown {
		return s[:shown] + "..."
	}
	return s
}

func (k *keyer) stepCount() int {
	if k.steps == nil {
		return 0
	}
	return len(*k.steps)
}

var parsingSteps = []struct {
	change whatwg.Change
	Step
}{
	{whatwg.ChangedSyntax, Step{"syntax", "white space and delimiters read as a browser reads them"}},
	{whatwg.ChangedCase, Step{"case", "scheme and host in lower case"}},
	{whatwg.ChangedHost, Step{"host", "host in its ASCII form"}},
	{whatwg.ChangedPort, Step{"port", "default port or leading zeros dropped"}},
	{whatwg.ChangedDots, Step{"dot-segments", `"." and ".." resolved`}},
	{whatwg.ChangedEncoding, Step{"encoding", "bytes percent-encoded"}},
}

func (k *keyer) noteParsing() {
	for _, step := range parsingSteps {
		if k.Changes&step.change != 0 {
			k.note(step.Rule, step.Detail)
		}
	}
}
