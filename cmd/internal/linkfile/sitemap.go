package linkfile

// sitemapRecord reads a <url> or <sitemap>, without the images, videos and translations that extensions add.
func sitemapRecord(entry *element) Record {
	r := Record{Line: entry.line}
	for _, e := range entry.children {
		switch {
		case e.space != entry.space:
		case e.name == "loc":
			r.URL = e.text
		case e.name == "lastmod", e.name == "changefreq", e.name == "priority":
			r.add(e.name, e.text)
		}
	}
	return r
}
