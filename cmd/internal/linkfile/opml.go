package linkfile

import "cmp"

// readOPML reads the outlines that have an address, preferring a feed's to its site's. The others are folders.
func readOPML(in *input, x *xmlReader) error {
	const topDepth = 2 // below <opml> and <body>
	var open folders
	for {
		e, err := x.nextElement()
		if err != nil {
			return err
		}
		if e.name != "outline" {
			continue
		}
		for len(open) > max(0, e.depth-topDepth) {
			open.leave()
		}
		title, site := cmp.Or(e.attribute("title"), e.attribute("text")), e.attribute("htmlUrl")
		r := Record{Line: e.line, URL: cmp.Or(e.attribute("xmlUrl"), e.attribute("url"), site)}
		r.add("title", title)
		r.add("htmlUrl", site)
		r.add("description", e.attribute("description"))
		r.add("folder", open.path())
		if r.URL != "" || e.attribute("type") == "rss" {
			if err := in.emit(in.withColumn(r)); err != nil {
				return err
			}
		}
		if err := open.enter(folderName(title), e.line); err != nil {
			return err
		}
	}
}
