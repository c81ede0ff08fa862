package canon

import "github.com/canonurl/canonurl/canon/internal/sites"

// isSigned reports whether pairs hold a signature, which covers the URL as it is written.
// A signature that the user's rules drop on every host does not count.
func (k *keyer) isSigned(pairs []pair) bool {
	var azureSignature, azureVersion bool
	for i := range pairs {
		p := &pairs[i]
		if !sites.Signatures.MatchHinted(p.hint, p.name, "") || k.dropsEverywhere(p) {
			continue
		}
		switch p.name {
		case "sig":
			azureSignature = true
		case "sv":
			azureVersion = true
		case "s": // imgix
			if isMD5(p.value()) && !isForumSession(p, k.Path) {
				return true
			}
		default:
			return true
		}
	}
	return azureSignature && azureVersion
}
