package funcs

import (
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/canonurl/canonurl/canon"
)

const (
	maxCachedRules = 256
	maxCachedBytes = 8 << 20
)

// Ticket names rules that a RulesCache holds. It is a plain number, so C can keep it.
type Ticket uintptr

// RulesCache holds parsed rules by their text. Readers take no lock and write nothing, so they do not
// slow one another. When full, it starts again from empty. The zero value is ready to use.
type RulesCache struct {
	current atomic.Pointer[generation]
	adding  sync.Mutex
}

// A generation never changes once readers can see it.
type generation struct {
	first   Ticket // of entries[0]
	entries []cachedRules
	bytes   int
}

type cachedRules struct {
	text  string
	rules *canon.Rules
}

// Get returns the rules that text states, and a ticket for them. It does not keep text. Given a ticket
// that it returned for the same text, it need not read the text, however long; 0 is no ticket.
func (c *RulesCache) Get(text string, ticket Ticket) (*canon.Rules, Ticket, error) {
	if g := c.current.Load(); g != nil {
		if i := ticket - g.first; ticket != 0 && i < Ticket(len(g.entries)) {
			return g.entries[i].rules, ticket, nil
		}
		if rules, ticket := g.find(text); rules != nil {
			return rules, ticket, nil
		}
	}
	return c.add(strings.Clone(text))
}

// find scans, since a map would read a long text twice: once to hash it and once to compare it.
func (g *generation) find(text string) (*canon.Rules, Ticket) {
	for i := len(g.entries) - 1; i >= 0; i-- {
		if g.entries[i].text == text {
			return g.entries[i].rules, g.first + Ticket(i)
		}
	}
	return nil, 0
}

func (c *RulesCache) add(text string) (*canon.Rules, Ticket, error) {
	rules, err := canon.ParseRules(text)
	if err != nil {
		return nil, 0, err
	}
	c.adding.Lock()
	defer c.adding.Unlock()

	// A random start keeps a forked child from honouring the tickets of its parent's cache.
	next := generation{first: Ticket(rand.Uint64())}
	if g := c.current.Load(); g != nil {
		if known, ticket := g.find(text); known != nil {
			return known, ticket, nil
		}
		next = *g
	}
	if len(next.entries) == maxCachedRules || next.bytes+len(text) > maxCachedBytes {
		next = generation{first: next.first + Ticket(len(next.entries))}
	}
	next.entries = append(next.entries, cachedRules{text, rules})
	next.bytes += len(text)
	c.current.Store(&next)
	return rules, next.first + Ticket(len(next.entries)-1), nil
}
