package funcs

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/canonurl/canonurl/canon"
)

func dropping(name int) string { return fmt.Sprintf(`{"drop":["p%d"]}`, name) }

func mustGet(t *testing.T, cache *RulesCache, text string, ticket Ticket) (*canon.Rules, Ticket) {
	t.Helper()
	rules, ticket, err := cache.Get(text, ticket)
	if err != nil {
		t.Error(err)
	}
	return rules, ticket
}

func TestCacheParsesATextOnceAndKeepsItsOwnCopy(t *testing.T) {
	var cache RulesCache
	borrowed := []byte(dropping(1))
	first, ticket := mustGet(t, &cache, unsafe.String(&borrowed[0], len(borrowed)), 0)
	clear(borrowed)
	if again, _ := mustGet(t, &cache, dropping(1), 0); again != first {
		t.Error("the text was parsed twice")
	}
	if byTicket, _ := mustGet(t, &cache, "is not read", ticket); byTicket != first {
		t.Error("the ticket gave other rules")
	}
}

func TestCacheIsBoundedInBytes(t *testing.T) {
	var cache RulesCache
	for i := range 20 {
		mustGet(t, &cache, dropping(i)+strings.Repeat(" ", maxCachedBytes/16), 0)
		if held := cache.current.Load(); held.bytes > maxCachedBytes || len(held.entries) >= 16 {
			t.Fatalf("it holds %d bytes in %d entries", held.bytes, len(held.entries))
		}
	}
}

func TestTicketsStayRightWhileOthersOverflowTheCache(t *testing.T) {
	var cache RulesCache
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			var tickets [2 * maxCachedRules]Ticket
			for round := range 3 * len(tickets) {
				i := round % len(tickets)
				var rules *canon.Rules
				rules, tickets[i] = mustGet(t, &cache, dropping(i), tickets[i])
				if !strings.Contains(rules.String(), fmt.Sprintf(`"p%d"`, i)) {
					t.Errorf("asked for %s, got %s", dropping(i), rules)
				}
				if held := len(cache.current.Load().entries); held > maxCachedRules {
					t.Errorf("it holds %d entries", held)
				}
			}
		})
	}
	group.Wait()
}
