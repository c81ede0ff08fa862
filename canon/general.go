package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// byGeneralRules applies the rules that depend on more than a parameter's name and value.
func (f *queryFilter) byGeneralRules(p *pair) (verdict sites.Verdict, rule string) {
	switch {
	case sites.MailTokens.MatchHinted(p.hint, p.name, "") || sites.IsBorrowedToken(p.hint, p.name, p.value()):
		if f.mailPage.get(f.isMailPage) {
			return sites.Keep, ""
		}
		return sites.Drop, "tracker"
	case sites.Sessions.MatchHinted(p.hint, p.name, "") || isForumSession(p, f.Path):
		return sites.Drop, "session"
	case p.name == "ref" && f.refMayBeNoise() && f.namesASource(p.value()):
		return sites.Drop, "ref"
	}
	return sites.Undecided, ""
}

// isMailPage reports whether this is a page, such as an unsubscribe form, that a mail token chooses.
func (f *queryFilter) isMailPage() bool {
	address := f.Lower(f.Join(f.Host, f.Path))
	for _, word := range sites.MailPageWords {
		if strings.Contains(address, word) {
			return true
		}
	}
	return false
}
