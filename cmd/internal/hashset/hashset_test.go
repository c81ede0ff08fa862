package hashset

import (
	"math/rand/v2"
	"runtime"
	"testing"
)

func TestSetKeepsEveryHashInLittleMemory(t *testing.T) {
	const n = 200_000
	var set Set
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, again := range []bool{false, true} {
		random := rand.NewChaCha8([32]byte{})
		var h Hash
		for i := range n {
			_, _ = random.Read(h[:])
			if set.Has(h) != again || set.Add(h) == again {
				t.Fatalf("hash %d, added before: %v", i, again)
			}
		}
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / n; set.Len() != n || each > 24 {
		t.Errorf("%d hashes of %d bytes each", set.Len(), each)
	}
}
