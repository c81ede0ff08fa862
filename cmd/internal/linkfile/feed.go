package linkfile

import (
	"cmp"
	"strings"
)

// feedRecord reads an RSS item or an Atom entry. Feeds mix the two vocabularies freely.
func feedRecord(item *element) Record {
	var link, page, alternate, permalink, title, published, updated, guid, enclosure string
	var tags []string
	for _, e := range item.children {
		href, rel := e.resolve(e.attribute("href")), e.attribute("rel")
		isOwn := e.space == item.space || e.space == "" // and not an extension's, as media:title is
		switch {
		case e.name == "link" && href == "" && isOwn:
			link = cmp.Or(link, e.resolve(e.text))
		case e.name == "link" && (rel == "" || rel == "alternate"):
			alternate = cmp.Or(alternate, href)
			if e.attribute("type") == "" || strings.Contains(e.attribute("type"), "html") {
				page = cmp.Or(page, href)
			}
		case e.name == "link" && rel == "enclosure", e.name == "enclosure":
			enclosure = cmp.Or(enclosure, href, e.attribute("url"))
		case (e.name == "guid" || e.name == "id") && isOwn:
			guid = e.text
			if strings.HasPrefix(guid, "http") && !strings.EqualFold(e.attribute("isPermaLink"), "false") {
				permalink = guid
			}
		case e.name == "title" && (isOwn || title == ""):
			title = e.text
		case e.name == "pubdate", e.name == "published", e.name == "date", e.name == "issued":
			published = cmp.Or(published, e.text)
		case e.name == "updated", e.name == "modified":
			updated = e.text
		case e.name == "category" && isOwn, e.name == "subject":
			tags = append(tags, cmp.Or(e.attribute("term"), e.text))
		}
	}
	r := Record{Line: item.line, URL: cmp.Or(link, page, alternate, permalink, item.attribute("about"), enclosure)}
	if r.URL == "" {
		r.URL, r.Fault = title, "no link"
	}
	r.add("title", title)
	r.add("published", published)
	r.add("updated", updated)
	r.add("tags", strings.Join(tags, ","))
	r.add("guid", guid)
	r.add("enclosure", enclosure)
	return r
}
