package funcs

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/canonurl/canonurl/canon"
)

func dropping(n, padding int) string {
	return fmt.Sprintf(`{"drop":["p%d"]}%s`, n, strings.Repeat(" ", padding))
}

// rulesText is a function that returns the rules that it was given.
func rulesText() *Function {
	return withRules("rules_text", 0, func(buf []byte, rules *canon.Rules, _, _ Arg) Result {
		return Result{Kind: Text, Bytes: append(buf, rules.String()...)}
	})[1]
}

func expectRules(t *testing.T, function *Function, args *Args, n int) {
	t.Helper()
	if got := function.Call(nil, args).Bytes; !strings.Contains(string(got), fmt.Sprintf(`"p%d"`, n)) {
		t.Errorf("asked for rules %d, got %s", n, got)
	}
}

func TestRulesOutliveTheArgumentThatHeldThem(t *testing.T) {
	function, bytes := rulesText(), []byte(dropping(1, 0))
	for _, n := range []int{1, 1, 2, 2, 1} {
		copy(bytes, dropping(n, 0))
		expectRules(t, function, &Args{Values: [3]Arg{Borrow(bytes)}}, n)
	}
}

func TestTicketSparesReadingTheText(t *testing.T) {
	function, args := rulesText(), &Args{Values: [3]Arg{{Text: dropping(3, 0)}}}
	expectRules(t, function, args, 3)
	args.Values[0].Text = "is not read"
	expectRules(t, function, args, 3)
}

func TestAThousandRulesInTurnAreParsedOnce(t *testing.T) {
	function, buffer := rulesText(), make([]byte, BufferSize)
	var texts []string
	for n := range 1000 {
		texts = append(texts, dropping(n, 1))
	}
	round := func() {
		for _, text := range texts {
			function.Call(buffer, &Args{Values: [3]Arg{{Text: text}}})
		}
	}
	for range 10 { // which pushes out what other tests left
		round()
	}
	if allocations := testing.AllocsPerRun(1, round); allocations > 500 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestMemoryForRulesIsBounded(t *testing.T) {
	function := rulesText()
	for n := range 40 {
		expectRules(t, function, &Args{Values: [3]Arg{{Text: dropping(n, 1<<20)}}}, n)
	}
	runtime.GC()
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.HeapAlloc > 24<<20 {
		t.Errorf("%d bytes are in use after 40 MiB of rules", memory.HeapAlloc)
	}
}

func TestTicketsStayRightWhileOthersOverflowTheCache(t *testing.T) {
	function := rulesText()
	calls := make([]Args, 100)
	for n := range calls {
		calls[n].Values[0].Text = dropping(n, 128<<10)
	}
	var group sync.WaitGroup
	for range 3 {
		own := append([]Args(nil), calls...)
		group.Go(func() {
			for i := range 2 * len(own) {
				expectRules(t, function, &own[i%len(own)], i%len(own))
			}
		})
	}
	group.Wait()
}

func TestPanicBecomesAnError(t *testing.T) {
	function := withoutRules("faulty", 0, func(buf []byte, _ *canon.Rules, _, _ Arg) Result {
		return Result{Integer: int32(buf[0])}
	})[0]
	result := function.Call(nil, &Args{})
	if want := "faulty: internal error: runtime error: index out of range"; result.Kind != Error || !strings.HasPrefix(string(result.Bytes), want) {
		t.Errorf("the result is %d %q", result.Kind, result.Bytes)
	}
}
