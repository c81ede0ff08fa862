package pathtree

import "strings"

func setOf(lists ...string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
		set[word] = true
	}
	return set
}

// verbList has the words that name calls and actions.
const verbList = `
	activate add approve assign batch bulk cancel check clone compare copy count create deactivate delete describe details disable
	download edit enable export fetch find generate get import info invite list lookup merge move patch put query refresh register remove
	rename reorder resend reset restore resume revoke rotate search send set show start stop submit sync update upload validate
	verify view
`

var (
	verbs = setOf(verbList)

	// reservedWords are the pages and calls that routers put beside a variable.
	reservedWords = setOf(verbList, `
		about account admin all archive archives autocomplete browse categories contact contact-us current dashboard default docs
		explore faq favicon.ico featured feed help home index latest log-in login logout me metadata mine new popular preview pricing
		privacy random recent robots.txt rss self settings sign-in sign-up sign_in sign_out sign_up signin signout signup sitemap
		static stats status summary support terms trending types
	`)

	// pageWords are usual in the routes of web sites, but scarce in the APIs and old links that ids counted its words over.
	pageWords = setOf(`
		accessibility achievements advertise affiliates appearance badges basket blog careers cart changelog checkout community
		conditions cookies deals demo developers disclaimer donate enterprise favorites favourites forum gallery gift guides
		guidelines highlights imprint installation investors legal locator mentions mission newsletter newsroom our partners
		podcast portfolio press quickstart referrals refunds shipping shop showcase solutions sponsors story studies
		testimonials tour troubleshooting tutorials volunteer webinars whitepapers wishlist
	`)

	// standIns are the words of made-up names, and of the values that a faulty client sends.
	standIns = setOf(`
		bad bar baz bogus does doesnt dont dummy example exist existent existing fake foo incorrect invalid malformed missing
		nan nil nonexistent null test undefined unknown whatever wrong xxx
	`)

	// particles start made-up names, as in not-a-user, but stand inside fixed phrases, as in request-a-demo.
	particles = setOf(`a an not the`)

	// menus are plurals that list fixed pages, and indexes are singulars that list names, against the usual custom.
	menus   = setOf(`analytics options preferences reports settings statistics stats tools utilities utils`)
	indexes = setOf(`author category hashtag people tag tagged topic`)

	// formats are the extensions that choose among the forms of a resource. Others are part of a name, as in three.js.
	formats = setOf(`.atom .csv .diff .git .htm .html .ics .json .patch .rss .shtml .xml`)
	scripts = setOf(`.action .asp .aspx .cfm .cgi .do .jsp .php`)
)
