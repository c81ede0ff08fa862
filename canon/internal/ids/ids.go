// Package ids finds the ids in a URL's path.
//
// It knows shapes (numbers, UUIDs, dates, addresses) and, for the rest, weighs the odds that the text
// was drawn at random against the odds that someone wrote it. In doubt, a segment is a word.
// It uses integers and its own tables only, so every toolchain and platform gives the same answer.
package ids

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// AppendMasked appends path to dst with placeholder for each id and title. The path's escapes are in normal form.
func AppendMasked(dst []byte, path, placeholder string) []byte {
	var c context
	copied := 0
	for start := ascii.Bit(strings.HasPrefix(path, "/")); start < len(path); {
		end, has, breaks := scanSegment(path, start)
		if end < len(path) && path[end] == '%' {
			end, has, breaks = scanEscaped(path, end, has, breaks)
		}
		s := path[start:end]
		var id span
		switch {
		case has == digit:
			id.end = len(s)
			c.passID(s)
		case has&^(lower|notHex) == 0 && len(s) < minGibberish && !c.afterYear && !c.isDated: // a short lower-case word
			c.passWord(s)
		default:
			if id = c.find(s, has, breaks, path[end:]); id.end > 0 {
				c.passID(s)
			} else {
				c.passWord(s)
			}
		}
		if id.end > 0 {
			dst = append(append(dst, path[copied:start+id.start]...), placeholder...)
			copied = start + id.end
		}
		start = end + 1
	}
	return append(dst, path[copied:]...)
}

// find returns the id or title in segment s, which has these classes and breaks. The rest of the path follows it.
func (c *context) find(s string, has class, breaks int, rest string) span {
	if c.afterYear && IsMonth(s) {
		return span{0, len(s)}
	}
	if breaks+1 >= afterIDBar.words || c.isDated {
		if bar := c.titleBar(rest == ""); breaks+1 >= bar.words {
			if title := findTitle(s, has, breaks, bar); title.end > 0 {
				return title
			}
		}
	}
	if has&(upper|digit|symbol|joiner) == 0 && len(s) < minGibberish {
		return span{}
	}
	return findID(s, has, rest)
}

// span is the place of an id in a segment. The zero span means that there is none.
type span struct{ start, end int }

// findID returns the id in segment s, whose bytes have the given classes. The rest of the path follows it.
func findID(s string, has class, rest string) span {
	if isDomain(s, has) && !startsWithVersion(rest) { // before a version, it names an API
		return span{0, len(s)}
	}
	if marks := has &^ (lower | notHex); marks != 0 && marks&^(joiner|wide) == 0 { // words, as in index.html, user_settings and café
		return span{}
	}
	if isWholeID(s, has) {
		return span{0, len(s)}
	}
	if has&(digit|symbol) == 0 && isPlainText(s, has) || IsVersion(s) {
		return span{}
	}
	stem := s
	if has&symbol != 0 || has&joiner != 0 && strings.IndexByte(s, '.') >= 0 {
		stem = s[:extensionStart(s)]
	}
	if has&(digit|wide) == digit && len(stem) <= maxDate && isDate(stem) {
		return span{0, len(stem)}
	}
	if has&digit != 0 && isShortCode(stem) {
		return span{0, len(stem)}
	}
	return inStem(stem)
}

// isPlainText is a shortcut that recognises the commonest words, among segments that have only letters and joiners.
func isPlainText(s string, has class) bool {
	if has&joiner == 0 {
		return kindOfLetters(s, has) == word && has&notHex != 0
	}
	return has&upper == 0
}

// inStem reads a segment without its extension as a label of words, then an id and whatever follows it.
func inStem(stem string) span {
	var (
		name    token // the latest token that is not a short number
		numbers token // the first of the short numbers after it
		doubted bool  // whether some token was neither plainly a word nor random by itself
	)
	for t := nextToken(stem, 0); t.len() > 0; t = nextToken(stem, t.end) {
		switch kind := kindOf(stem, t); {
		case kind == serial && IsStandard(name.in(stem), t.in(stem)):
		case kind == serial:
			if numbers.len() > 0 {
				t.start = numbers.start
			}
			return afterLabel(stem, t)
		case kind == counter:
			t.start = t.end - trailingDigits(t.in(stem))
			return afterLabel(stem, t)
		case kind == mixed && isRandom(t.in(stem), t.has):
			return afterChanceLabel(stem, t)
		case kind == number && name.len() == 0:
			return leadingNumber(stem)
		case kind == number:
			if numbers.len() == 0 {
				numbers = t
			}
			continue
		case kind == mixed && numbers.len() > 0 && classes[stem[t.start]] == digit:
			continue // the 01T10 of a timestamp
		case kind == mixed:
			doubted = true
		}
		name, numbers = t, token{}
	}
	// Base64 tokens hold dashes, which cut them into pieces too short to judge.
	if doubted && name.len() < len(stem) && len(stem) >= minDashedToken {
		if has := classOf(stem); has&letter == letter && isRandom(stem, has) {
			return span{0, len(stem)}
		}
	}
	if numbers.len() == 0 || continuesName(stem, name, numbers) {
		return span{}
	}
	return toEnd(stem, numbers.start)
}

const minDashedToken = 8

// leadingNumber takes 42-some-title and 10.0.0.1 whole, but leaves 2.0 and 2-factor.
func leadingNumber(stem string) span {
	if isShortVersion(stem) || len(stem) > 2 && skip(stem, 2, lower) == len(stem) && classes[stem[1]]&joiner != 0 {
		return span{}
	}
	return span{0, len(stem)}
}

// afterLabel spans an id that starts at token id. A label before it stays, as in order-12345, and then
// so does one word after it. Anything else around it is a title, which varies with the id.
func afterLabel(stem string, id token) span {
	if !isLabel(stem[:id.start]) {
		return span{0, len(stem)}
	}
	if rest := stem[min(id.end+1, len(stem)):]; len(rest) > 2 && classOf(rest) == lower|notHex && id.has == digit {
		return span{id.start, id.end}
	}
	return toEnd(stem, id.start)
}

// afterChanceLabel is afterLabel for a random token. Base64 has dashes and underscores of its own, so what comes
// before one is a label only if it is a long word, as in main.qZx7Wk, or the token is long, as in cus_NffrFeUfNV2Hib.
func afterChanceLabel(stem string, id token) span {
	const sureWord, sureToken = len("main"), 10
	word := skip(stem, 1, lower)
	if word < id.start && classes[stem[0]]&letter != 0 && classes[stem[word]]&alnum == 0 {
		if next := nextToken(stem, word); next.has&letter == letter && oddsOfRandom(next.in(stem), next.has) > 0 {
			id = token{next.start, len(stem), next.has} // dashes cut a base64 token into pieces
		}
		if word >= sureWord || word > 1 && classes[stem[0]]&lower != 0 && id.len() >= sureToken {
			return afterLabel(stem, id)
		}
	}
	return span{0, len(stem)}
}

// isLabel reports whether prefix is one or two words that say what kind of thing follows.
func isLabel(prefix string) bool {
	const minLength, maxLength, maxWords = 2, 20, 2
	if len(prefix) < minLength || len(prefix) > maxLength {
		return false
	}
	words := 0
	for t := nextToken(prefix, 0); t.len() > 0; t = nextToken(prefix, t.end) {
		if t.has&digit != 0 && t.len() > len("sha256") || t.has == digit {
			return false
		}
		words++
		for i := endOfWord(prefix, t.start); i < t.end && classes[prefix[i]]&upper != 0; i = endOfWord(prefix, i) {
			words++
		}
	}
	return words > 0 && words <= maxWords
}

// continuesName reports whether the numbers that end stem are part of the name before them: v1.2, x86-64, utf-8.
func continuesName(stem string, name, numbers token) bool {
	if classes[stem[name.end-1]] == digit && classes[stem[name.end]]&joiner != 0 && name.len() <= len("oauth2") {
		return len(stem)-numbers.start <= len("10.10")
	}
	return IsStandard(name.in(stem), numbers.in(stem))
}

// toEnd spans all from start, but for the brackets and quotes that enclose it, as in Products(42).
func toEnd(stem string, start int) span {
	if classes[stem[start-1]] != symbol {
		return span{start, len(stem)}
	}
	return span{start, len(strings.TrimRight(stem, ")]'"))}
}

// extensionStart returns where endings such as .json, .tar.gz and :cancel begin, or the length of s.
func extensionStart(s string) int {
	end := len(s)
	for range 3 { // .min.js.map
		var has class
		i := end
		for i > 0 && (classes[s[i-1]]&alnum != 0 || s[i-1] == '_') {
			i--
			has |= classes[s[i]]
		}
		if i < 2 || i == end || !isExtension(s[i-1], s[i:end], has) {
			break
		}
		end = i - 1
	}
	return end
}

func isExtension(mark byte, text string, has class) bool {
	switch {
	case mark == ':':
		return classes[text[0]]&letter != 0 && has&(lower|notHex) == lower|notHex && inStem(text).end == 0
	case mark != '.' || has&joiner != 0 || has&letter == letter || has&letter == 0:
		return false
	case has&digit != 0:
		return len(text) <= len("woff2") && skip(text, 0, digit) <= 1 && text[1:] != "Z" // 10:00:00.5Z
	}
	return len(text) <= len("properties") && (has&notHex != 0 || len(text) < minHex)
}
