package ids

// MayBeRandom reports whether text may hold an id that was drawn at random. Unlike Holds, it says yes in doubt:
// a key that takes an id for a word loses a row, while one that takes a word for an id only misses a duplicate.
func MayBeRandom(text string) bool {
	var all class
	hasOddCapital := false
	for t := nextToken(text, 0); t.len() > 0; t = nextToken(text, t.end) {
		if t.has == 0 { // no id is written outside ASCII
			return false
		}
		isOdd := t.has&letter == letter && classOf(text[t.start+1:t.end])&upper != 0
		if mayBeDrawn(t.in(text), t.has, isOdd) {
			return true
		}
		all, hasOddCapital = all|t.has, hasOddCapital || isOdd
	}
	// Dashes cut base64 and codes into pieces that are too short to judge alone.
	return (hasOddCapital || len(text) >= longID && all&letter != letter) && mayBeDrawn(text, all, hasOddCapital)
}

const longID = 16

// mayBeDrawn asks less of a long text, as few words are long and ids are meant to be.
func mayBeDrawn(s string, has class, hasOddCapital bool) bool {
	const shortMixedID, shortID = 6, 8
	switch {
	case len(s) >= longID && hasOddCapital:
		return oddsOfRandom(s, has) > -6*bit
	case len(s) >= longID:
		return oddsOfRandom(s, has&^upper|lower) > -2*bit
	case len(s) >= shortMixedID && hasOddCapital:
		return oddsOfRandom(s, has) > 10*bit
	case len(s) >= shortID:
		return oddsOfRandom(s, has&^upper|lower) > 4*bit
	}
	return false
}
