package learn

import (
	"path"
	"regexp"
	"strings"
)

// sibling is one of the segments that can follow a node.
type sibling struct {
	text string
	*node
}

// isID reports whether a segment is an id with at most an extension.
func isID(segment string) bool { return strings.TrimSuffix(segment, path.Ext(segment)) == id }

func (s sibling) hasDigit() bool  { return strings.ContainsAny(s.text, "0123456789") }
func (s sibling) isVersion() bool { return version.MatchString(s.text) }
func (s sibling) isTitle() bool   { return s.wordCount() >= 4 && !s.isAction() }

func (s sibling) wordCount() int {
	return 1 + strings.Count(s.text, "-") + strings.Count(s.text, "_") + strings.Count(s.text, "+") + strings.Count(s.text, "%20")
}

var verb = regexp.MustCompile(`(^|[.:_-])(?i:get|list|create|update|delete|remove|add|set|put|send|describe|search|new|edit)($|[A-Z._-])`)

// isAction recognises the names of remote calls, such as getUser and files.list, but not a sentence with such a verb.
func (s sibling) isAction() bool { return s.wordCount() <= 5 && verb.MatchString(s.text) }

var camelCase = regexp.MustCompile(`^[a-z]{2,}([A-Z][a-z]+)+(:|$)`)

// isCamelCase recognises the way programmers spell fixed words, and few people their names.
func (s sibling) isCamelCase() bool { return camelCase.MatchString(s.text) }

// isCollection reports whether an id follows, as it follows the collections of an API.
func (s sibling) isCollection() bool {
	for text := range s.children {
		if strings.Contains(text, id) {
			return true
		}
	}
	return false
}

type siblings []sibling

func (all siblings) count(when func(sibling) bool) (n int) {
	for _, s := range all {
		if when(s) {
			n++
		}
	}
	return n
}

func (all siblings) percent(when func(sibling) bool) int { return 100 * all.count(when) / len(all) }

func (all siblings) total() (sum counts) {
	for _, s := range all {
		sum.add(s.counts)
	}
	return sum
}

// commonBranch returns the noun that follows the most siblings, as "posts" follows each user, with how
// many it follows and its hits. Two siblings are the fewest that can have something in common.
func (all siblings) commonBranch() (text string, followed, hits int) {
	type seen struct{ followed, hits int }
	branches := map[string]seen{}
	for _, s := range all {
		for text, child := range s.children {
			branches[text] = seen{branches[text].followed + 1, branches[text].hits + child.hits}
		}
	}
	for other, b := range branches {
		isAhead := b.followed > max(followed, 1) || b.followed == followed && other < text
		if isAhead && !strings.Contains(other, id) && !version.MatchString(other) && !verb.MatchString(other) {
			text, followed, hits = other, b.followed, b.hits
		}
	}
	return text, followed, hits
}

// placeholder names a variable after most of its values, and keeps an extension that all of them have.
func (all siblings) placeholder() string {
	extension, idHits := path.Ext(all[0].text), 0
	for _, s := range all {
		if path.Ext(s.text) != extension || s.text == extension {
			extension = ""
		}
		if isID(s.text) || s.hasDigit() && !strings.ContainsAny(s.text, "-_%") {
			idHits += s.hits
		}
	}
	if 2*idHits > all.total().hits {
		return id + extension
	}
	return name + extension
}
