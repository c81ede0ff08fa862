package ids

import (
	"regexp"
	"strings"
)

// The exported recognisers serve keys as well as patterns: a change to one of them changes the key format.

// IsYear reports whether s is a year from 1900 to 2099.
func IsYear(s string) bool {
	return len(s) == 4 && (s[:2] == "19" || s[:2] == "20") && classOf(s) == digit
}

// UUIDLength is the length of a UUID with its dashes.
const UUIDLength = 36

// IsUUID reports whether s is a UUID with its dashes, in any case.
func IsUUID(s string) bool {
	return len(s) == UUIDLength && s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' &&
		isHex(s[:8]) && isHex(s[9:13]) && isHex(s[14:18]) && isHex(s[19:23]) && isHex(s[24:])
}

func startsWithUUID(s string) bool { return len(s) >= UUIDLength && IsUUID(s[:UUIDLength]) }

// IsVersion reports whether s is an API's version, such as v2, V2, v1beta1, v1p2alpha3 or v20240131.
func IsVersion(s string) bool {
	if s == "" || s[0]|0x20 != 'v' {
		return false
	}
	i := skip(s, 1, digit)
	if i == 1 {
		return false
	}
	if i == len("v20240131") && i == len(s) {
		return IsYear(s[1:5])
	}
	for from := 1; i-from <= 3; {
		if i == len(s) {
			return true
		}
		from = skip(s, i, lower)
		switch s[i:from] {
		case "alpha", "beta", "rc", "p", "a", "b":
			i = skip(s, from, digit)
		default:
			return false
		}
	}
	return false
}

// IsAPIRoot reports whether the routes of an API follow a segment, as they follow api, rest, v2 and v2.1.
func IsAPIRoot(segment string) bool {
	switch segment {
	case "api", "apis", "rest", "rpc":
		return true
	}
	if segment == "" || segment[0]|0x20 != 'v' {
		return false
	}
	major, minor, _ := strings.Cut(segment, ".")
	return IsVersion(major) && !strings.Contains(minor, ".") // v1.2.3 is a release
}

var foreignPlaceholder = regexp.MustCompile(`^(:\w+|\*+|%3C[\w:]+%3E|\[+\.*[A-Za-z]\w*\]+)$`)

// IsForeignPlaceholder reports whether an escaped segment is a placeholder as other routers spell it:
// :name, *, <int:id> or [name].
func IsForeignPlaceholder(segment string) bool {
	return segment != "" && strings.IndexByte(":*%[", segment[0]) >= 0 && foreignPlaceholder.MatchString(segment)
}
