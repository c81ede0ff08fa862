// Package canon turns the many spellings of a URL into one key, and URLs into route patterns.
//
// [URL] returns a key, which is for comparing; [Clean] returns the link to store or fetch; [Pattern] returns a route.
// The package's functions use the default rules, which merge only what is surely the same page.
// [ParseRules] and [Spec.Compile] give other [Rules], which have the same functions as methods.
package canon

import (
	"bytes"
	"crypto/sha256"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/whatwg"
)

// Version is the number of the key format. It rises only when a release changes some key.
const Version = 2

// MaxLength is the most bytes that a URL or its key may have.
const MaxLength = 2 << 20

// URL returns the key of raw under the default rules. See [Rules.URL].
func URL(raw string) (string, error) { return defaultRules.URL(raw) }

// Append appends the key of raw under the default rules. See [Rules.Append].
func Append(dst []byte, raw string) ([]byte, error) { return defaultRules.Append(dst, raw) }

// SamePage compares keys under the default rules. See [Rules.SamePage].
func SamePage(a, b string) bool { return defaultRules.SamePage(a, b) }

// Hash hashes the key of raw under the default rules. See [Rules.Hash].
func Hash(raw string) ([16]byte, error) { return defaultRules.Hash(raw) }

// usualLength is room, on the stack, for nearly every key.
const usualLength = 256

// URL returns the key of raw, which is ASCII, or an [*Error] if it has none.
func (r *Rules) URL(raw string) (string, error) {
	var room [usualLength]byte
	dst := room[:0]
	if len(raw) > len(room) {
		var scratch ascii.Scratch
		defer scratch.Release()
		dst = scratch.Begin()
	}
	key, err := r.Append(dst, raw)
	return stringOf(key, raw), err
}

// stringOf returns result as a string, without allocating if raw starts with it.
func stringOf(result []byte, raw string) string {
	if len(result) <= len(raw) && raw[:len(result)] == string(result) {
		return raw[:len(result)]
	}
	return string(result)
}

// Append appends the key of raw to dst. If there is none, it returns dst and an [*Error].
// With room in dst, a key for an ASCII or recently seen host costs no allocation.
func (r *Rules) Append(dst []byte, raw string) ([]byte, error) {
	scan := whatwg.ScanWeb(raw)
	var quick shortcut
	secure, host, rest := quick.key(r, raw, scan)
	switch {
	case rest == "":
		quick.Release()
		return r.appendByRules(dst, raw, scan)
	case !secure:
		dst = append(dst, rest...)
	case host == "":
		dst = append(append(dst, "https://"...), rest...)
	default:
		dst = append(append(append(dst, "https://"...), host...), rest...)
	}
	quick.Release()
	return dst, nil
}

func (r *Rules) appendByRules(dst []byte, raw string, scan whatwg.Scan) ([]byte, error) {
	k := keyer{rules: r}
	if reason := k.makeKey(raw, scan); reason != "" {
		k.Release()
		return dst, &Error{raw, reason}
	}
	dst = k.Append(dst)
	k.Release()
	return dst, nil
}

// SamePage reports whether a and b have keys, and the same one.
func (r *Rules) SamePage(a, b string) bool {
	first, errA := r.Append(make([]byte, 0, usualLength), a)
	second, errB := r.Append(make([]byte, 0, usualLength), b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

// Hash returns [HashKey] of the key of raw, or an [*Error] if it has none.
func (r *Rules) Hash(raw string) ([16]byte, error) {
	key, err := r.Append(make([]byte, 0, usualLength), raw)
	if err != nil {
		return [16]byte{}, err
	}
	return HashKey(key), nil
}

// HashKey returns the first 16 bytes of a key's SHA-256.
func HashKey(key []byte) [16]byte {
	sum := sha256.Sum256(key)
	return [16]byte(sum[:16])
}
