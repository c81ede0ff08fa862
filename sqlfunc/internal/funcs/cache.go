package funcs

import (
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/canonurl/canonurl/canon"
)

// The cache holds up to maxCacheWeight. Each entry weighs the bytes of its text, plus entryWeight.
const (
	maxCacheWeight = 8 << 20
	entryWeight    = 2 << 10
)

// Ticket stands for a rules text that has been parsed; 0 is none. It is a plain number, so SQLite can keep it
// beside a constant argument. A scan with 2,000 routes is then spared from reading their text in every row.
type Ticket uintptr

// A rules text shorter than this is compared sooner than SQLite can fetch a Ticket for it.
const ticketedLength = 256

type parsedRules struct {
	text   string
	ticket Ticket
	rules  *canon.Rules
}

func (p *parsedRules) weight() int { return len(p.text) + entryWeight }

// rulesCache holds parsed rules. Looking them up takes no lock, so connections do not slow one another.
type rulesCache struct {
	index sync.Map // each *parsedRules, by its text and by its ticket

	mu         sync.Mutex // guards the fields below, and writes to index
	entries    []*parsedRules
	weight     int
	lastTicket Ticket
}

// The tickets start at random, so that a forked child does not mistake its parent's for its own.
var cache = rulesCache{lastTicket: Ticket(rand.Uint64())}

// get returns the rules that text states, and does not keep text. ticket is 0, or was given for the same text.
// recent is the caller's memory of its last answer, which is nearly always the next one too.
func (c *rulesCache) get(text string, ticket Ticket, recent *atomic.Pointer[parsedRules]) (*parsedRules, error) {
	last := recent.Load()
	if ticket != 0 {
		if last != nil && last.ticket == ticket {
			return last, nil
		}
		if known, ok := c.index.Load(ticket); ok {
			return known.(*parsedRules), nil
		}
	}
	if last != nil && last.text == text {
		return last, nil
	}
	if known, ok := c.index.Load(text); ok {
		recent.Store(known.(*parsedRules))
		return known.(*parsedRules), nil
	}
	return c.add(strings.Clone(text))
}

func (c *rulesCache) add(text string) (*parsedRules, error) {
	rules, err := canon.ParseRules(text)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if known, ok := c.index.Load(text); ok {
		return known.(*parsedRules), nil
	}
	c.lastTicket++
	entry := &parsedRules{text: text, ticket: c.lastTicket, rules: rules}
	for len(c.entries) > 0 && c.weight+entry.weight() > maxCacheWeight {
		c.evictOne()
	}
	c.entries = append(c.entries, entry)
	c.weight += entry.weight()
	c.index.Store(entry.text, entry)
	c.index.Store(entry.ticket, entry)
	return entry, nil
}

// evictOne chooses at random. Evicting the oldest would miss every time when too many texts are used in turn.
func (c *rulesCache) evictOne() {
	i, last := rand.N(len(c.entries)), len(c.entries)-1
	entry := c.entries[i]
	c.entries[i], c.entries[last] = c.entries[last], nil
	c.entries = c.entries[:last]
	c.weight -= entry.weight()
	c.index.Delete(entry.text)
	c.index.Delete(entry.ticket)
}
