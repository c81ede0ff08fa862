package linkfile

// hrefRecord reads a <bookmark> of XBEL, or a <post> as Pinboard and Delicious export it.
func hrefRecord(entry *element) Record {
	r := Record{Line: entry.line, URL: entry.attribute("href")}
	for _, e := range entry.children {
		if e.name == "title" || e.name == "desc" {
			r.add(e.name, e.text)
		}
	}
	for _, name := range []string{"description", "extended", "tag", "tags", "time", "added"} {
		r.add(name, entry.attribute(name))
	}
	return r
}
