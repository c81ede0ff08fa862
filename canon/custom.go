package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// lists holds the parameter names that the user gave, for every host or for one.
type lists struct {
	drop, keep *sites.Names
	only       *sites.Names // nil if not given
}

type verdict uint8

const (
	undecided verdict = iota
	keep
	drop
)

// forHost returns the lists of host or of its nearest parent domain, or nil.
func (r *Rules) forHost(host string) *lists {
	if r.hosts == nil {
		return nil
	}
	for host = strings.TrimSuffix(host, "."); ; {
		if r.hostLengths&hostLengthBit(host) != 0 && len(host) <= maxDomainLength && r.hosts[host] != nil {
			return r.hosts[host]
		}
		dot := strings.IndexByte(host, '.')
		if dot < 0 {
			return nil
		}
		host = host[dot+1:]
	}
}

const maxDomainLength = 253

func hostLengthBit(host string) uint64 { return 1 << (len(host) % 64) }

// carryOver reports whether the lists for one host, if it has any, are those for the other too.
func (r *Rules) carryOver(from, to string) bool {
	own := r.forHost(from)
	return own == nil || own == r.forHost(to)
}

// verdict is what the user's lists say of a parameter. A host's lists, which may be nil, beat the general ones,
// and keep beats drop.
func (r *Rules) verdict(host *lists, name string) verdict {
	if host != nil {
		switch {
		case host.keep.Has(name) || host.only != nil && host.only.Has(name):
			return keep
		case host.drop.Has(name) || host.only != nil && !r.keep.Has(name):
			return drop
		}
	}
	switch {
	case r.keep.Has(name):
		return keep
	case r.drop.Has(name):
		return drop
	}
	return undecided
}

// dropCustomPairs applies the user's lists alone, and leaves the rest of the query as it is.
func (k *keyer) dropCustomPairs() {
	hostRules := k.rules.forHost(k.Host)
	pairs := strings.Split(k.Query[1:], "&")
	kept := pairs[:0]
	for _, whole := range pairs {
		if name := k.decodeForm(before(whole, '=')); !strings.Contains(whole, ";") && k.rules.verdict(hostRules, name) == drop {
			k.note("custom", whole)
		} else {
			kept = append(kept, whole)
		}
	}
	if k.Query = ""; len(kept) > 0 {
		k.Query = "?" + strings.Join(kept, "&")
	}
}
