package ids

import _ "embed" // for the letter model

// trigrams holds the cost of each letter after each two letters, with 0 as the edge of a word. See gen.
//
//go:embed trigrams.bin
var trigrams string

// A cost is a negative log probability, in eighths of a bit.
const bit = 8

// What a name pays for each of its pieces: getHTTP2Settings is get, HTTP, 2 and Settings.
const (
	costOfPiece        = 3 * bit
	costOfDigits       = 4 * bit
	costOfLongNumber   = 14 * bit
	costOfOddNumber    = 7 * bit // between letters of one case
	costPerDigit       = 34
	costOfAbbreviation = 2 * bit
	costPerInitial     = 38 // one of 26
	costPerExtra       = 12 // for each initial after the fourth
	// Names that mix cases are made of whole words, while chance changes case every other letter.
	costOfShortWord         = 7 * bit
	costOfNumberedWord      = 6 * bit
	costOfFragment          = 5 * bit
	costOfMixedAbbreviation = 7 * bit
)

func isRandom(s string, has class) bool {
	const minLength, minOdds = 6, 12 * bit
	return len(s) >= minLength && oddsOfRandom(s, has) >= minOdds
}

// oddsOfRandom tells how much likelier it is that s was drawn at random than
// that someone wrote it as a name. It is the cost of the name less the cost of the draw.
func oddsOfRandom(s string, has class) int {
	mixedCase := has&letter == letter
	if n := len(s) - len("V2"); n > 0 && classes[s[n-1]]&lower != 0 && s[n] == 'V' && classes[s[n+1]] == digit {
		s = s[:n] // getUserV2
	}
	if len(s) > len("B2CUser") && s[1] == '2' && classes[s[0]]&classes[s[2]]&upper != 0 && endOfWord(s, 2) == len("B2C") {
		s = s[len("B2C"):] // B2CUsers
	}
	cost := -len(s) * costPerDraw(has)
	for i := 0; i < len(s); {
		start := i
		if classes[s[i]]&alnum == 0 {
			i++ // a name pays nothing for punctuation
			continue
		}
		if i = skip(s, i, digit); i > start {
			cost += costOfDigits + (i-start)*costPerDigit
			switch {
			case i-start >= minSerial:
				cost += costOfLongNumber
			case !mixedCase && start > 0 && skip(s, i, letter) > i && !isUsualNumber(s[start:i]):
				cost += costOfOddNumber
			}
			continue
		}
		i = endOfWord(s, start)
		length := i - start
		asInitials := costOfAbbreviation + length*costPerInitial + max(length-4, 0)*costPerExtra
		if start > 0 {
			cost += costOfPiece
		}
		if mixedCase && isShortWord(s[start:i]) {
			cost += costOfShortWord
			continue
		}
		if mixedCase && isNumberedWord(s, start, i) {
			cost += costOfNumberedWord + length*costPerInitial
			i++
			continue
		}
		if mixedCase {
			asInitials += costOfMixedAbbreviation
			if length <= 2 {
				cost += costOfFragment
			}
		}
		cost += min(costOfLetters(s[start:i]), asInitials)
	}
	return cost
}

// isNumberedWord reports whether the letters s[start:end] and one digit make a piece such as S3 or Ec2 before a whole word.
func isNumberedWord(s string, start, end int) bool {
	next := end + 1
	return end-start <= len("Ipv") && next < len(s) && classes[s[end]] == digit && isUsualNumber(s[end:next]) &&
		classes[s[next]]&upper != 0 && skip(s, next+1, lower) >= next+len("Key")
}

// endOfWord returns the end of the lower-case, capitalised or upper-case word at s[start].
func endOfWord(s string, start int) int {
	capitals := skip(s, start, upper)
	switch {
	case capitals-start <= 1:
		return skip(s, capitals, lower)
	case skip(s, capitals, lower) > capitals+1:
		return capitals - 1 // the last capital begins the next word
	case capitals < len(s) && (s[capitals] == 's' || s[capitals] == 'v'):
		return capitals + 1 // URLs, IPv6
	}
	return capitals
}

func costOfLetters(letters string) int {
	cost, context := 0, 0
	for _, c := range []byte(letters) {
		context = (context<<5 | int(c&31)) & 0x7fff
		cost += int(trigrams[context])
	}
	return cost + int(trigrams[context<<5&0x7fff])
}

// costPerDraw is the cost of one character from the smallest usual alphabet that has these classes.
func costPerDraw(has class) int {
	switch {
	case has&letter == letter:
		return 48 // one of 62
	case has&(notHex|digit) == digit:
		return 4 * bit
	default:
		return 41 // one of 36
	}
}
