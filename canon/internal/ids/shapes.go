package ids

import "strings"

const minResourceColons = 4 // a time with its zone has three

// isWholeID recognises the ids whose punctuation is part of them.
func isWholeID(s string, has class) bool {
	switch {
	case has&symbol != 0:
		return isEmail(s) || isColonHex(s) || isResourceName(s)
	case has&wide != 0:
		return false
	case has&dash != 0:
		return IsUUID(s) || isCode(s, has) || isRegion(s, has)
	}
	return isConstant(s, has)
}

// isResourceName recognises a path, a URN or a name with as many colons that travels in one segment,
// and a {name} that was never filled in.
func isResourceName(s string) bool {
	return strings.Contains(s, "%2F") || strings.Count(s, ":") >= minResourceColons ||
		len(s) > len("urn:") && strings.EqualFold(s[:len("urn:")], "urn:") ||
		strings.HasPrefix(s, "%7B") && strings.HasSuffix(s, "%7D")
}

// isConstant recognises keys and symbols in capitals, such as API_TOKEN and BRK.B, but leaves INDEX.HTM.
func isConstant(s string, has class) bool {
	if has&(alnum|joiner) != upper|joiner || classes[s[0]]&upper == 0 {
		return false
	}
	dot := strings.LastIndexByte(s, '.')
	return dot < 0 || len(s)-dot < len(".HTM")
}

// isEmail tells ann@example.com from @ann, react@18.2.0 and logo@2x.png.
func isEmail(s string) bool {
	local, domain, _ := strings.Cut(s, "@")
	dot := strings.LastIndexByte(domain, '.')
	if len(local) == 0 || dot < 1 || len(domain)-dot < 3 || classes[domain[dot+1]]&digit != 0 {
		return false
	}
	density := skip(domain, 0, digit|joiner)
	return density == 0 || !strings.HasPrefix(domain[density:], "x.")
}

// isDomain recognises host names under the few endings that a file type or a method hardly ever has.
func isDomain(s string, has class) bool {
	if len(s) < len("a.com") || s[len(s)-len(".com")] != '.' || has&(upper|symbol) != 0 {
		return false
	}
	switch s[len(s)-len(".com"):] {
	case ".com", ".net", ".org", ".edu", ".gov":
		return true
	}
	return false
}

// startsWithVersion reports whether the first segment of path is one such as /v1.
func startsWithVersion(path string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return IsVersion(first)
}

// isColonHex recognises IPv6 and MAC addresses and key fingerprints, with any brackets, zone or mask.
func isColonHex(s string) bool {
	s, _, _ = strings.Cut(strings.TrimLeft(s, "["), "%")
	colons := 0
	for _, c := range []byte(s) {
		if c == ':' {
			colons++
		} else if classes[c]&^alnum != 0 && c != '.' && c != ']' {
			return false
		}
	}
	return colons >= 2
}

const maxDate = len("Wed,%2031%20September%202024%2010:00:00%20GMT")

// isDate recognises dates that spell something out, such as Apr-11-2021, 11apr2021 and Q1-2021.
func isDate(s string) bool {
	// Most text fails at its first word, before it is cut into tokens.
	if word := s[:skip(s, 0, letter)]; len(word) > len("September") || word != "" && !isDateWord(word) {
		return false
	}
	hasYear := false
	for t := nextToken(s, 0); t.len() > 0; t = nextToken(s, t.end) {
		for i := t.start; i < t.end; {
			end := skip(s, i, digit)
			if end > i {
				hasYear = hasYear || IsYear(s[i:end])
			} else if end = skip(s, i, letter); !isDateWord(s[i:end]) {
				return false
			}
			i = end
		}
	}
	return hasYear
}

// isShortVersion reports whether s is a version such as 2.0, alone or before a word.
func isShortVersion(s string) bool {
	dot := skip(s, 0, digit)
	if dot == 0 || dot > 2 || dot == len(s) || s[dot] != '.' {
		return false
	}
	end := skip(s, dot+1, digit)
	return end > dot+1 && end <= dot+3 && classOf(s[end:])&digit == 0
}

// isCode recognises ids made for reading aloud: three or more random groups of three to five characters
// in one case, such as 4jv-jai-fe2 and kqz-mwpt-xvr.
func isCode(s string, has class) bool {
	const minGroups, minCodeOdds = 3, 12 * bit
	if len(s) < len("abc-def-ghi") || has&letter == letter {
		return false
	}
	// The groups have one width, except that the second may be one longer.
	width := skip(s[:len("abcde-")], 0, alnum)
	if width < 3 || width > 5 || s[width] != '-' || s[len(s)-width-1] != '-' || (len(s)+1)%(width+1) > 1 {
		return false
	}
	groups, odds := 0, 0
	for group := range strings.SplitSeq(s, "-") {
		has := classOf(group)
		switch groups++; {
		case has&joiner != 0 || len(group) != width && (len(group) != width+1 || groups != 2):
			return false
		case has&digit == 0:
			odds += costOfLetters(group) - len(group)*costPerDraw(notHex)
		case !IsVersion(group):
			odds += oddsOfRandom(group, has|notHex) + 8*bit
		}
	}
	return groups >= minGroups && odds >= minCodeOdds
}

// isShortCode recognises the ids of link shorteners, such as 3thuwy and w4hpf, which are too short for their odds
// to be sure. They have a letter after a digit, as few names do, and no word, as 30days and ec2tags have.
func isShortCode(s string) bool {
	const shortest, longest, minLetters = 5, 8, 3
	if len(s) < shortest || len(s) > longest || skip(s, 0, lower|digit) < len(s) || IsVersion(s) {
		return false
	}
	name := skip(s, 0, lower)
	if number := skip(s, name, digit); number == len(s) || IsStandard(s[:name], s[name:number]) {
		return false
	}
	letters := 0
	for end := 0; end < len(s); {
		start := skip(s, end, digit)
		end = skip(s, start, lower)
		word := s[start:end]
		if len(word) >= minLetters && FamiliarityOf(word) != Unknown || len(word) > len("dart") && FamiliarityOf(word[1:]) != Unknown { // 3dprint
			return false
		}
		letters += len(word)
	}
	return letters >= minLetters && oddsOfRandom(s, lower|digit|notHex) > 0
}
