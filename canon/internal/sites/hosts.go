package sites

import (
	"fmt"
	"hash/maphash"
	"math/bits"
	"strings"
	"sync/atomic"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// Entry is the rules that some hosts share.
type Entry struct {
	Name    string       // as the rules write it
	Compile func() *Site // called when a URL first needs the entry
	site    atomic.Pointer[Site]
}

// Site returns the compiled rules, which are the same on every call.
func (e *Entry) Site() *Site {
	if site := e.site.Load(); site != nil {
		return site
	}
	return e.compile()
}

func (e *Entry) compile() *Site {
	e.site.CompareAndSwap(nil, e.Compile())
	return e.site.Load()
}

// Host is one name under which an entry is found.
type Host struct {
	first, last     uint64 // the first and last eight bytes of name, which nearly always make up all of it
	name            string // Pattern without its stars, and without "www." if that is optional
	size            int32  // of Pattern without its stars
	isAlias, isWild bool

	// WWW makes the pattern match with or without "www.".
	WWW bool
	// KeepsPaths says that no page of the entry has a rewrite or a target. It spares most URLs a look at the entry.
	KeepsPaths bool
	// Home is the pattern that keys use instead. It is empty if the host stays as it is written.
	Home string
	*Entry
	// Pattern is a host, "*." and a host for any one label before it, or "**." and a host for one or more.
	Pattern string
}

// Moves reports whether keys use another name for host, which Lookup found as h and subdomain.
func (h *Host) Moves(host, subdomain string) bool {
	switch {
	case h.Home == "":
		return false
	case h.isAlias:
		return true
	}
	return len(host) != len(subdomain)+int(h.size) // they differ by "www." or not at all
}

// Index finds the entry for a host. It is an open-addressed table: every URL is looked up, and with a Go map
// that took a fifth of a key's time.
type Index struct {
	hosts    []Host
	slots    []uint32 // one more than an index of hosts, or 0
	seed     maphash.Seed
	plainWWW bool // some name starts with "www."
	// Most hosts are unknown. These sets, of the hashes of all names and of the last bytes of each wildcard,
	// tell so from memory that stays in the processor's cache.
	names, wildEndings hashSet
	endingMask         uint64 // selects as many of the last eight bytes as every wildcard has
}

// hashSet has a bit for each value of a hash's 16 highest bits.
type hashSet [1 << 16 / 64]uint64

func (s *hashSet) add(hash uint64)        { s[hash>>54] |= 1 << (hash >> 48 & 63) }
func (s *hashSet) bit(hash uint64) uint64 { return s[hash>>54] >> (hash >> 48 & 63) & 1 }

// NewIndex indexes hosts, which it keeps. It fails if two of them match the same names.
func NewIndex(hosts []Host) (*Index, error) {
	x := &Index{hosts: hosts, seed: maphash.MakeSeed(), slots: make([]uint32, 2<<bits.Len(uint(len(hosts)))), endingMask: ^uint64(0)}
	for i := range hosts {
		h := &hosts[i]
		h.name = strings.TrimLeft(h.Pattern, "*")
		h.size, h.isWild, h.isAlias = int32(len(h.name)), h.name != h.Pattern, h.Home != h.Pattern
		if h.WWW {
			h.name = WithoutWWW(h.name)
		}
		h.first, h.last = ends(h.name)
		slot := x.slotOf(h.name, h.first, h.last)
		if *slot != 0 && h.isWild {
			return nil, fmt.Errorf(`the subdomains of %q are named twice: a host that is not "exact" covers its own`, h.name[1:])
		} else if *slot != 0 {
			return nil, fmt.Errorf("%q is named twice", h.name)
		}
		*slot = uint32(i + 1)
		x.names.add(hashOf(h.first, h.last))
		x.plainWWW = x.plainWWW || strings.HasPrefix(h.name, "www.")
		if h.isWild && len(h.name) < 8 {
			x.endingMask &= ^uint64(0) << (8 * (8 - len(h.name)))
		}
	}
	for i := range hosts {
		if hosts[i].isWild {
			x.wildEndings.add(x.endingHash(hosts[i].last))
		}
	}
	return x, nil
}

const goldenRatio = 0x9E3779B97F4A7C15

// ends returns the first and the last eight bytes of name. The very last is in the highest bits of last.
func ends(name string) (first, last uint64) {
	if len(name) < 8 {
		first = ascii.FirstWord(name)
		return first, first << (8 * (8 - len(name)))
	}
	return ascii.Word(name, 0), ascii.Word(name, len(name)-8)
}

func hashOf(first, last uint64) uint64 { return (first + bits.RotateLeft64(last, 29)) * goldenRatio }

func (x *Index) endingHash(last uint64) uint64 { return (last & x.endingMask >> 7) * goldenRatio }

// slotOf returns the slot that holds name, or else the empty one in which it belongs.
func (x *Index) slotOf(name string, first, last uint64) *uint32 {
	i := hashOf(first, last) >> 32
	if len(name) > 16 { // or hosts that differ only in the middle would share a slot
		i += maphash.String(x.seed, name)
	}
	for ; ; i++ {
		slot := &x.slots[i&uint64(len(x.slots)-1)]
		if *slot == 0 {
			return slot
		}
		if h := &x.hosts[*slot-1]; h.first == first && h.last == last && len(h.name) == len(name) && (len(name) <= 16 || h.name == name) {
			return slot
		}
	}
}

func (x *Index) find(name string) *Host {
	if first, last := ends(name); x.names.bit(hashOf(first, last)) != 0 {
		if slot := *x.slotOf(name, first, last); slot != 0 {
			return &x.hosts[slot-1]
		}
	}
	return nil
}

// Lookup returns the nearest match for host, or nil, and the labels that its wildcard stood for.
func (x *Index) Lookup(host string) (h *Host, subdomain string) {
	bare := WithoutWWW(host)
	if x.plainWWW && len(bare) < len(host) {
		if h := x.find(host); h != nil {
			return h, ""
		}
	}
	var first, last uint64
	if len(bare) >= 8 { // as ends does, which is too long to be inlined
		first, last = ascii.Word(bare, 0), ascii.Word(bare, len(bare)-8)
	} else {
		first, last = ends(bare)
	}
	if x.names.bit(hashOf(first, last)) != 0 {
		if slot := *x.slotOf(bare, first, last); slot != 0 {
			if h := &x.hosts[slot-1]; !h.isWild && (h.WWW || len(bare) == len(host)) {
				return h, ""
			}
		}
	}
	if len(bare) < 8 {
		_, last = ends(host)
	}
	if x.wildEndings.bit(x.endingHash(last)) == 0 {
		return nil, ""
	}
	return x.lookupWildcard(host, len(host)-len(bare))
}

// lookupWildcard tries each parent domain of host, whose first www bytes are "www.".
func (x *Index) lookupWildcard(host string, www int) (h *Host, subdomain string) {
	for dot := 0; ; dot++ {
		label := strings.IndexByte(host[dot:], '.')
		if label < 0 {
			return nil, ""
		}
		dot += label
		if h = x.find(host[dot:]); h == nil {
			continue
		}
		if subdomain = host[:dot]; h.WWW {
			subdomain = subdomain[min(www, dot):]
		}
		if subdomain != "" && (h.Pattern[1] == '*' || !strings.Contains(subdomain, ".")) {
			return h, subdomain
		}
	}
}

// WithoutWWW takes "www." off a host, unless what would be left is too short for a domain, as in www.com.
func WithoutWWW(host string) string {
	const shortest = len("www.t.co")
	if len(host) >= shortest { // no branch on the first, which half of all hosts have
		host = host[len("www.")*ascii.Bit(host[:len("www.")] == "www."):]
	}
	for len(host) >= shortest && host[:len("www.")] == "www." {
		host = host[len("www."):]
	}
	return host
}
