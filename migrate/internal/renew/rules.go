package renew

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/migrate/internal/schema"
	"github.com/canonurl/canonurl/migrate/internal/sqltext"
)

// format1Rules is the rules language as key format 1 read it. That format took a field's name in any letter case,
// and let the last of two fields with one name win, as package json does. Today's functions fail on such rules.
type format1Rules struct {
	Profile   string   `json:"profile,omitempty"`
	Drop      []string `json:"drop,omitempty"`
	Keep      []string `json:"keep,omitempty"`
	Fragments string   `json:"fragments,omitempty"`
	Hosts     map[string]struct {
		Drop []string `json:"drop,omitempty"`
		Keep []string `json:"keep,omitempty"`
		Only []string `json:"only,omitzero"`
	} `json:"hosts,omitempty"`
	Placeholder *string  `json:"placeholder,omitempty"`
	Routes      []string `json:"routes,omitempty"`
}

// MendRules returns rules as they are, unless only key format 1 could read them: then it spells out what they meant.
func MendRules(rules string) string {
	if _, err := canon.ParseRules(rules); err == nil {
		return rules
	}
	var old format1Rules
	decoder := json.NewDecoder(strings.NewReader(rules))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&old) != nil {
		return rules
	}
	mended, err := json.Marshal(old)
	if err != nil {
		return rules
	}
	return string(mended)
}

// HasOldRules reports whether t or one of its indexes is defined with rules that only key format 1 could read.
func HasOldRules(t *schema.Table) bool {
	return mendCalls(t.SQL) != t.SQL || slices.ContainsFunc(t.Indexes, func(index schema.Index) bool { return mendCalls(index.SQL) != index.SQL })
}

// mendCalls applies MendRules to each literal that is the last argument of one of our functions.
func mendCalls(sql string) string {
	tokens := sqltext.Scan(sql)
	var literals sqltext.Tokens
	for i := range tokens {
		if !isCall(tokens, i) {
			continue
		}
		if arguments := tokens[i:].Inside(); arguments.At(len(arguments)-2).Is(",") && arguments[len(arguments)-1].Text[0] == '\'' {
			literals = append(literals, arguments[len(arguments)-1])
		}
	}
	slices.SortFunc(literals, func(a, b sqltext.Token) int { return b.Start - a.Start })
	for _, literal := range literals {
		sql = sqltext.Tokens{literal}.Replace(sql, sqltext.String(MendRules(literal.Value())))
	}
	return sql
}
