package known

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/text"
)

// Host is one name of a site.
type Host struct {
	Site *Site
	Home string // the name that keys use

	name string // without "www." and "*"
}

// hostIndex is an open-addressed table. Every URL is looked up, and a Go map took a fifth of a key's time.
type hostIndex struct {
	hosts []Host          // the first is unused
	slots [1 << 14]uint16 // indexes of hosts
	// wildEndings says, by the hash of a host's last eight bytes, whether a wildcard may match it.
	wildEndings [1 << 13]bool
}

var index = newHostIndex()

func newHostIndex() *hostIndex {
	x := &hostIndex{hosts: make([]Host, 1, 1024)}
	for _, site := range Sites() {
		site.compile()
		for aliases := range strings.FieldsSeq(site.Hosts) {
			home, _, _ := strings.Cut(aliases, "=")
			for alias := range strings.SplitSeq(aliases, "=") {
				name, wild := strings.CutPrefix(WithoutWWW(alias), "*")
				slot, ending := hashes(name)
				for x.slots[slot] != 0 {
					slot = (slot + 1) % uint(len(x.slots))
				}
				x.slots[slot] = uint16(len(x.hosts))
				x.hosts = append(x.hosts, Host{site, home, name})
				x.wildEndings[ending] = x.wildEndings[ending] || wild
			}
		}
	}
	return x
}

func hashes(name string) (slot, ending uint) {
	const golden = 0x9E3779B97F4A7C15
	if len(name) < 8 {
		return uint(text.ShortWord(name) * golden >> (64 - 14)), 0
	}
	last := text.Word(name, len(name)-8) * golden
	return uint((text.Word(name, 0) ^ last>>8) * golden >> (64 - 14)), uint(last >> (64 - 13))
}

func (x *hostIndex) find(name string, slot uint) *Host {
	for ; x.slots[slot] != 0; slot = (slot + 1) % uint(len(x.slots)) {
		if host := &x.hosts[x.slots[slot]]; host.name == name {
			return host
		}
	}
	return nil
}

// Lookup returns the known host of that name, or nil, and the label that a wildcard stood for.
// An exact name beats a wildcard.
func Lookup(name string) (host *Host, subdomain string) {
	name = WithoutWWW(name)
	slot, ending := hashes(name)
	if host := index.find(name, slot); host != nil && name[0] != '.' {
		return host, ""
	}
	if !index.wildEndings[ending] {
		return nil, ""
	}
	dot := strings.IndexByte(name, '.')
	if dot <= 0 {
		return nil, ""
	}
	slot, _ = hashes(name[dot:])
	return index.find(name[dot:], slot), name[:dot]
}

// WithoutWWW takes "www." off a host, unless what would be left is too short for a domain, as in www.com.
func WithoutWWW(host string) string {
	const shortest = len("www.t.co")
	if len(host) >= shortest { // no branch on the first, which half of all hosts have
		host = host[len("www.")*text.Bit(host[:len("www.")] == "www."):]
	}
	for len(host) >= shortest && host[:len("www.")] == "www." {
		host = host[len("www."):]
	}
	return host
}
