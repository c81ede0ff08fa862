package whatwg

import (
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

var numberEnd = ascii.Of("x.", ascii.Hex)

// IsIP reports whether the host is an IP address.
func (u *URL) IsIP() bool {
	return u.Host != "" && (u.Host[0] == '[' || endsInNumber(u.Host))
}

// endsInNumber reports whether a lower-case, non-empty host must be read as an IPv4 address.
func endsInNumber(host string) bool {
	return numberEnd.Has(host[len(host)-1]) && lastLabelIsNumber(host)
}

func lastLabelIsNumber(host string) bool {
	host = strings.TrimSuffix(host, ".")
	label := host[strings.LastIndexByte(host, '.')+1:]
	if digits, isHex := strings.CutPrefix(label, "0x"); isHex {
		return digits == "" || ascii.Hex.All(digits)
	}
	return ascii.Digit.All(label)
}

// ipv4 reads one to four numbers, the last of which fills the bytes that are left.
func (p *Parser) ipv4(host string) (string, Failure) {
	var address uint64
	rest := strings.TrimSuffix(host, ".")
	for bitsLeft := 32; ; bitsLeft -= 8 {
		part, after, more := strings.Cut(rest, ".")
		size := bitsLeft
		if more {
			size = 8
		}
		number, ok := ipv4Number(part, size)
		if !ok || more && bitsLeft == 8 {
			return "", InvalidIP
		}
		address, rest = address<<size|number, after
		if !more {
			break
		}
	}
	var octets [4]byte
	binary.BigEndian.PutUint32(octets[:], uint32(address))
	return p.End(netip.AddrFrom4(octets).AppendTo(p.Begin())), ""
}

func ipv4Number(part string, bits int) (uint64, bool) {
	base := 10
	switch {
	case part == "0x":
		return 0, true
	case strings.HasPrefix(part, "0x"):
		part, base = part[2:], 16
	case strings.HasPrefix(part, "0"):
		base = 8
	}
	number, err := strconv.ParseUint(part, base, bits)
	return number, err == nil
}

// ipv6 reads an address in brackets.
func (p *Parser) ipv6(host string) (string, Failure) {
	inner, closed := strings.CutSuffix(host[1:], "]")
	address, err := netip.ParseAddr(inner)
	if !closed || err != nil || !address.Is6() || address.Zone() != "" {
		return "", InvalidIP
	}
	b := append(p.Begin(), '[')
	if address.Is4In6() { // netip would write the last 32 bits with dots
		octets := address.As4()
		b = strconv.AppendUint(append(b, "::ffff:"...), uint64(binary.BigEndian.Uint16(octets[:])), 16)
		b = strconv.AppendUint(append(b, ':'), uint64(binary.BigEndian.Uint16(octets[2:])), 16)
	} else {
		b = address.AppendTo(b)
	}
	return p.End(append(b, ']')), ""
}
