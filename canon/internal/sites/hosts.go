package sites

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// Host is one name of a site.
type Host struct {
	Site    *Site
	Home    string // the name that keys use
	IsAlias bool   // of Home, by more than "www."

	name        string // without "www." and "*"
	first, last uint64 // its first and last eight bytes, which nearly always make up all of it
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
				first, last := ends(name)
				slot := slotOf(first, last)
				for x.slots[slot] != 0 {
					slot = (slot + 1) % uint(len(x.slots))
				}
				x.slots[slot] = uint16(len(x.hosts))
				x.hosts = append(x.hosts, Host{site, home, alias != home, name, first, last})
				if wild {
					x.wildEndings[endingOf(last)] = true
				}
			}
		}
	}
	return x
}

func ends(name string) (first, last uint64) {
	if len(name) < 8 {
		return ascii.ShortWord(name), 0
	}
	return ascii.Word(name, 0), ascii.Word(name, len(name)-8)
}

const goldenRatio = 0x9E3779B97F4A7C15

func slotOf(first, last uint64) uint { return uint((first + last>>3) * goldenRatio >> (64 - 14)) }
func endingOf(last uint64) uint      { return uint(last * goldenRatio >> (64 - 13)) }

// Lookup returns the known host of that name, or nil, and the label that a wildcard stood for.
// An exact name beats a wildcard.
func Lookup(name string) (host *Host, subdomain string) {
	name = WithoutWWW(name)
	if name[0] == '.' { // how the index spells a wildcard
		return nil, ""
	}
	for {
		first, last := ends(name)
		for slot := slotOf(first, last); index.slots[slot] != 0; slot = (slot + 1) % uint(len(index.slots)) {
			host := &index.hosts[index.slots[slot]]
			if host.first == first && host.last == last && len(host.name) == len(name) && (len(name) <= 16 || host.name == name) {
				return host, subdomain
			}
		}
		if !index.wildEndings[endingOf(last)] {
			return nil, ""
		}
		dot := strings.IndexByte(name, '.')
		if dot <= 0 {
			return nil, ""
		}
		name, subdomain = name[dot:], name[:dot]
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
