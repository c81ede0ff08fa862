package ids

// short holds a lower-case copy of a word, so that a switch can look it up without allocating.
type short [24]byte

// fold returns s in lower case, or nothing if it is longer than any listed word.
func (b *short) fold(s string) []byte {
	if len(s) > len(b) {
		return nil
	}
	for i, c := range []byte(s) {
		b[i] = c | 0x20
	}
	return b[:len(s)]
}

// IsStandard reports whether a name and the number after it belong together, as in utf-8 and ed25519.
func IsStandard(name, number string) bool {
	digits := skip(number, 0, digit)
	if digits == 0 || digits > 5 || len(number)-digits > 2 {
		return false
	}
	var b short
	switch string(b.fold(name)) {
	case "iso", "iec", "ieee":
		return true
	case "ed", "curve", "x":
		return number == "25519" || number == "448" || number == "509"
	case "es":
		return number == "419" // the locale of Latin America
	case "windows", "cp":
		return digits == 4 && number[:3] == "125"
	case "sha", "rsa", "aes", "secp", "prime":
		return digits <= 4 && isKeySize(number[:digits])
	case "utf", "ucs", "latin", "md", "crc", "base", "pkcs", "http", "tls", "ssl", "ipv", "oauth", "saml", "mpeg", "covid":
		return digits <= 2
	}
	return false
}

func isKeySize(number string) bool {
	switch number {
	case "1", "2", "3", "128", "192", "224", "256", "384", "512", "521", "1024", "2048", "3072", "4096":
		return true
	}
	return false
}

// isUsualNumber lists the numbers that names have between letters, as in ec2tags, x509cert and base64url.
func isUsualNumber(number string) bool {
	switch number {
	case "4", "5", "6", "7", "8", "10", "11", "12", "16", "18", "24", "32", "64", "86", "264", "265", "360", "365", "509":
		return true
	}
	return isKeySize(number)
}

// isRegion recognises the places of data centres: us-east, europe-west1-b, ap-southeast-2 and fr-par.
func isRegion(s string, has class) bool {
	const country = len("us")
	if len(s) < len("fr-par") || len(s) > len("northamerica-northeast1-a") || s[country] != '-' && has&digit == 0 {
		return false
	}
	area := skip(s, 0, lower)
	if area == len(s) || s[area] != '-' {
		return false
	}
	end := skip(s, area+1, lower)
	zone := s[end:]
	if len(zone) > len("-1-a") || len(zone) > 0 && classOf(zone)&digit == 0 {
		return false
	}
	switch s[area+1 : end] {
	case "east", "west", "north", "south", "central", "northeast", "northwest", "southeast", "southwest":
		return area == country || len(zone) > 0
	case "ams", "bom", "chi", "dfw", "fra", "gru", "gva", "hel", "hkg", "iad", "lax", "lon", "maa", "mad", "mel", "mia",
		"mil", "muc", "nyc", "ord", "osa", "par", "sao", "sea", "sfo", "sin", "sto", "syd", "tok", "tyo", "vie", "waw":
		return area == country
	}
	return false
}

// isShortWord lists the pieces of names such as getUserById that are too short for the letter model.
func isShortWord(s string) bool {
	switch s {
	case "is", "my", "to", "As", "At", "By", "Db", "ID", "Id", "In", "Ip", "Is", "Me", "My", "Of", "On", "Or", "To", "Up",
		"API", "Api", "Csv", "IDs", "Ids", "Pdf", "URL", "Url", "Xml":
		return true
	}
	return false
}

// IsMonth reports whether s is the English name of a month, whole or shortened.
func IsMonth(s string) bool {
	var b short
	switch string(b.fold(s)) {
	case "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
		"january", "february", "march", "april", "june", "july", "august", "september", "october", "november", "december":
		return true
	}
	return false
}

func isDateWord(s string) bool {
	var b short
	switch string(b.fold(s)) {
	case "t", "z", "w", "q", "utc", "gmt", "am", "pm", "st", "nd", "rd", "th",
		"mon", "tue", "wed", "thu", "fri", "sat", "sun":
		return true
	}
	return IsMonth(s)
}

// IsArticleFolder reports whether s is a segment under which sites keep their articles.
func IsArticleFolder(s string) bool {
	switch s {
	case "article", "articles", "blog", "essays", "news", "post", "posts", "questions", "stories", "story", "wiki":
		return true
	}
	return false
}

// isSentenceWord lists the words that some routes have, but far more sentences.
func isSentenceWord(s string) bool {
	switch s {
	case "are", "can", "i", "is", "it", "my", "not", "on", "the", "your":
		return true
	}
	return false
}
