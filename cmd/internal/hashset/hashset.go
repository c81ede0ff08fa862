// Package hashset remembers many hashes in about half the memory of a map,
// which leaves garbage behind each time it grows.
package hashset

import "encoding/binary"

const (
	pageSlots = 4096
	pageFull  = pageSlots * 7 / 8
)

// Hash must be evenly spread, as a part of SHA-256 is. All zeros marks a free slot.
type Hash = [16]byte

// Set is an extendible hash table: a full page splits in two, and none is ever
// thrown away. The zero value is empty.
type Set struct {
	pages []*page // by the low bits of pageBits; a page is listed once every stride
	size  int
}

type page struct {
	slots        *[pageSlots]Hash
	used, stride int
}

// Len is the number of hashes.
func (s *Set) Len() int { return s.size }

// Has reports whether h has been added.
func (s *Set) Has(h Hash) bool { return s.size > 0 && *s.pageOf(h).slot(h) == h }

// Add adds h, and reports whether it is new.
func (s *Set) Add(h Hash) bool {
	if s.pages == nil {
		s.pages = []*page{{slots: new([pageSlots]Hash), stride: 1}}
	}
	for s.pageOf(h).used == pageFull {
		s.split(h)
	}
	added := s.pageOf(h).add(h)
	if added {
		s.size++
	}
	return added
}

func pageBits(h Hash) int { return int(binary.LittleEndian.Uint32(h[:]) >> 1) }

func (s *Set) pageOf(h Hash) *page { return s.pages[pageBits(h)&(len(s.pages)-1)] }

// split shares the page of h with a new one, by one more bit.
func (s *Set) split(h Hash) {
	old := s.pageOf(h)
	bit, held := old.stride, *old.slots
	if bit == len(s.pages) {
		s.pages = append(s.pages, s.pages...)
	}
	clear(old.slots[:])
	old.used, old.stride = 0, 2*bit
	fresh := &page{slots: new([pageSlots]Hash), stride: 2 * bit}
	for i := pageBits(h)&(bit-1) | bit; i < len(s.pages); i += 2 * bit {
		s.pages[i] = fresh
	}
	for _, moved := range &held {
		if moved != (Hash{}) {
			s.pageOf(moved).add(moved)
		}
	}
}

// slot returns where h is, or where it belongs.
func (p *page) slot(h Hash) *Hash {
	for i := binary.LittleEndian.Uint32(h[4:]); ; i++ {
		if slot := &p.slots[i%pageSlots]; *slot == h || *slot == (Hash{}) {
			return slot
		}
	}
}

func (p *page) add(h Hash) bool {
	slot := p.slot(h)
	if *slot == h {
		return false
	}
	*slot = h
	p.used++
	return true
}
