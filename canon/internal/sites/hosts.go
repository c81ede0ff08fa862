package sites

import (
	"fmt"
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
	*Entry
	// Pattern is a host, "*." and a host for any one label before it, or "**." and a host for one or more.
	Pattern string
	// Home is the pattern that keys use instead. It is empty if the host stays as it is written.
	Home string
	// WWW makes the pattern match with or without "www.".
	WWW bool

	isAlias, isWild bool
	size            int    // of Pattern without its stars
	name            string // Pattern without its stars, and without "www." if that is optional
	first, last     uint64 // the first and last eight bytes of name, which nearly always make up all of it
}

// Moves reports whether keys use another name for host, which Lookup found as h and subdomain.
func (h *Host) Moves(host, subdomain string) bool {
	switch {
	case h.Home == "":
		return false
	case h.isAlias:
		return true
	}
	return len(host) != len(subdomain)+h.size // they differ by "www." or not at all
}

// Index finds the entry for a host. It is an open-addressed table: every URL is looked up, and with a Go map
// that took a fifth of a key's time.
type Index struct {
	hosts    []Host
	slots    []uint32 // one more than an index of hosts, or 0
	shift    uint8    // reduces a hash to a slot
	plainWWW bool     // some name starts with "www."
	// wildEndings says, by the hash of a host's last bytes, whether a wildcard may match it.
	// endingMask selects as many of the last eight bytes as every wildcard has.
	wildEndings []bool
	endingMask  uint64
}

// NewIndex indexes hosts, which it keeps. It fails if two of them match the same names.
func NewIndex(hosts []Host) (*Index, error) {
	size := bits.Len(uint(len(hosts))) + 3 // sparse, so that most lookups of an unknown host find an empty slot
	x := &Index{hosts: hosts, slots: make([]uint32, 1<<size), wildEndings: make([]bool, 1<<size), shift: uint8(64 - size), endingMask: ^uint64(0)}
	for i := range hosts {
		h := &hosts[i]
		h.name = strings.TrimLeft(h.Pattern, "*")
		h.size, h.isWild, h.isAlias = len(h.name), h.name != h.Pattern, h.Home != h.Pattern
		if h.WWW {
			h.name = WithoutWWW(h.name)
		}
		h.first, h.last = ends(h.name)
		slot := x.slotOf(h.name, h.first, h.last)
		if parent, isWild := strings.CutPrefix(h.name, "."); *slot != 0 && isWild {
			return nil, fmt.Errorf(`the subdomains of %q are named twice: a host that is not "exact" covers its own`, parent)
		} else if *slot != 0 {
			return nil, fmt.Errorf("%q is named twice", h.name)
		}
		*slot = uint32(i + 1)
		x.plainWWW = x.plainWWW || strings.HasPrefix(h.name, "www.")
		if h.name[0] == '.' && len(h.name) < 8 {
			x.endingMask &= ^uint64(0) << (8 * (8 - len(h.name)))
		}
	}
	for i := range hosts {
		if h := &hosts[i]; h.name[0] == '.' {
			x.wildEndings[x.hash(h.last&x.endingMask)] = true
		}
	}
	return x, nil
}

// ends returns the first and the last eight bytes of name. The last byte is the highest of last.
func ends(name string) (first, last uint64) {
	if len(name) < 8 {
		first = ascii.FirstWord(name)
		return first, first << (8 * (8 - len(name)))
	}
	return ascii.Word(name, 0), ascii.Word(name, len(name)-8)
}

func (x *Index) hash(word uint64) uint64 {
	const goldenRatio = 0x9E3779B97F4A7C15
	return word * goldenRatio >> (x.shift & 63)
}

// slotOf returns the slot that holds name, or else the empty one in which it belongs.
func (x *Index) slotOf(name string, first, last uint64) *uint32 {
	sum := first + last>>3
	if len(name) > 16 { // or many hosts that differ only in the middle would share a slot
		sum += bits.RotateLeft64(ascii.Word(name, 8), 29)
	}
	for i := x.hash(sum); ; i = (i + 1) & uint64(len(x.slots)-1) {
		slot := &x.slots[i]
		if *slot == 0 {
			return slot
		}
		if h := &x.hosts[*slot-1]; h.first == first && h.last == last && len(h.name) == len(name) && (len(name) <= 16 || h.name == name) {
			return slot
		}
	}
}

func (x *Index) find(name string) *Host {
	first, last := ends(name)
	if slot := *x.slotOf(name, first, last); slot != 0 {
		return &x.hosts[slot-1]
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
	first, last := ends(bare)
	if slot := *x.slotOf(bare, first, last); slot != 0 {
		if h := &x.hosts[slot-1]; !h.isWild && (h.WWW || len(bare) == len(host)) {
			return h, ""
		}
	}
	if len(bare) < 8 {
		_, last = ends(host)
	}
	if !x.wildEndings[x.hash(last&x.endingMask)] {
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
