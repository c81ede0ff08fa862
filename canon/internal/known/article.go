package known

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/text"
)

// notArticles are the path segments of lists, tools and services, whose query is the page.
var notArticles = words(`
	search results tag tags tagged topic topics category categories author authors by people profile section archive
	api ajax svc cgi-bin feed feeds rss embed widget widgets tools tool calculator calculators interactive interactives
	graphics projects data quote quotes compare map maps quiz login account subscribe newsletters shop store products
	jobs listings wp-content wp-json image images img resizer thumbnail
`)

var pageExtensions = words(`html htm shtml stm ece story article column cms amp`)

// IsArticlePath reports whether path names one article: it has a slug of four words or more,
// or a year and then a slug, and nothing that marks a list, a tool or a file.
func IsArticlePath(path string) bool {
	var dated, named bool
	for segment := range strings.SplitSeq(path, "/") {
		if notArticles.Has(segment) {
			return false
		}
		words := 1 + strings.Count(segment, "-") + strings.Count(segment, "_")
		if (words >= 4 && !isUUID(segment) || dated && (words >= 2 || strings.Contains(segment, "."))) && text.Letter.Any(segment) {
			named = true
		}
		dated = dated || isYear(segment)
	}
	last := path[strings.LastIndexByte(path, '/')+1:]
	extension := last[strings.LastIndexByte(last, '.')+1:]
	isFile := extension != last && len(extension) <= len("shtml") && text.Letter.Any(extension) && !pageExtensions.Has(extension)
	return named && !isFile
}

// articleParts are the parameters that can choose a page of an article, an item in it, or another article.
var articleParts = words(`
	page Page p pg paged pagewanted currentPage pageNumber pageNum pagenum page_id start offset part chapter
	id ID story storyId article articleId article_id post postId slide slideId image img photo pic item gallery
	v video videoId episode q query search keywords comment comments commentId comment_id replytocom
	lang language locale hl date year month version=1* version=2* version=3* rev revision edition tab url
`)

// wholeArticle are the values of articleParts that show the article from its start.
var wholeArticle = words(`
	page=1 page=all page=full page=0 Page=1 pg=1 paged=1 pagewanted=1 pagewanted=all pagewanted=print currentPage=1
	currentPage=all pageNumber=1 start=0 offset=0
`)

// ChoosesArticlePart reports whether a parameter can matter even on an article's path.
func ChoosesArticlePart(name, value string) bool {
	return articleParts.Match(name, value) && !wholeArticle.Match(name, value)
}

// ChoosesProduct are more parameters that can matter after a slug, on a host not known to be a publisher.
var ChoosesProduct = words(`
	variant sku color colour size style model option product product_id productId pid cid sid tid t f key token code
	file view type mode action category cat tag filter sort version ver branch user name city country state region
	gh_jid jid job jobId
`)
