package sites

import (
	"slices"
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
	"github.com/canonurl/canonurl/canon/internal/ids"
)

// notArticles are the path segments of lists, tools and services, whose query is the page.
var notArticles = words(`
	search results tag tags tagged topic topics category categories author authors by people profile section archive
	api ajax svc cgi-bin feed feeds rss embed widget widgets tools tool calculator calculators interactive interactives
	graphics projects data quote quotes compare map maps quiz login account subscribe newsletters shop store products
	programs wikis weather screener stats scores standings schedule elections listen lookup
	rest graphql v1 v2 jobs listings wp-admin wp-content wp-json image images img resizer thumbnail
`)

// viewers are the names of pages that show whatever their query says.
var viewers = words(`index default article story entry post comment comments view show detail details page print video player`)

var pageExtensions = words(`html htm shtml stm ece story article column cms amp`)

// IsArticlePath reports whether path names one article: it has a slug of four words or more,
// or a year and then a slug, and nothing that marks a list, a tool or a file.
func IsArticlePath(path string) bool { return namesArticle(path, nil) }

var postFolders = words(`blog blogs post posts article articles essay essays story stories writing notes p`)

// IsPostPath is a less sure IsArticlePath, to which a folder such as /blog also marks a short slug.
func IsPostPath(path string) bool { return namesArticle(path, postFolders) }

func namesArticle(path string, folders *Names) bool {
	var dated, inFolder, named bool
	for segment := range strings.SplitSeq(path, "/") {
		stem, _, hasExtension := strings.Cut(segment, ".")
		if notArticles.Has(stem) || strings.HasPrefix(segment, "ref=") {
			return false
		}
		words := 1 + strings.Count(segment, "-") + strings.Count(segment, "_")
		isSlug := words >= 4 && !ids.IsUUID(segment) || words >= 2 && (dated || inFolder) || dated && hasExtension && !viewers.Has(stem)
		named = named || isSlug && ascii.Letter.Any(segment)
		dated, inFolder = dated || ids.IsYear(segment), inFolder || folders.Has(segment)
	}
	last := path[strings.LastIndexByte(path, '/')+1:]
	extension := last[strings.LastIndexByte(last, '.')+1:]
	isFile := extension != last && len(extension) <= len("shtml") && ascii.Letter.Any(extension) && !pageExtensions.Has(extension)
	return named && !isFile
}

// articleParts are the parameters that can choose a page of an article, an item in it, or another article.
var articleParts = words(`
	page Page p pg paged pagewanted currentPage offset part after before cursor
	id ID pid story article post slide image img photo pic item gallery playlist
	v video episode q query search* keyword* comment comments replytocom
	lang language locale hl date year month version=1* version=2* version=3* rev revision edition tab url
	filter sort order state category platform clip update postid entryId commentId commentID pinned_post_locator
`)

// partWords, within the name of a parameter whose value is a number, show that it counts or names such parts.
var partWords = []string{
	"page", "Page", "start", "slide", "Slide", "image", "Image", "photo", "Photo", "picture", "frame", "chapter", "comment",
	"Comment", "Date", "Id", "_id",
}

// notParts look like articleParts or partWords, but show the article from its start, or track the reader.
var notParts = words(`
	page=1 page=all page=full Page=1 pg=1 paged=1 pagewanted=1 pagewanted=all pagewanted=print currentPage=1 currentPage=all
	pageNumber=1 pagenumber=1 single_page singlePage start=0 offset=0 comments=1 rev=13* rev=14* rev=15* rev=16* rev=17*
	campaign_id instance_id segment_id user_id regi_id imp_id req_id impression_id block_id
	linkId segmentId abVariantId giftId partnerId taxonomyId searchResultPosition
`)

// ChoosesArticlePart reports whether a parameter can matter even on an article's path.
func ChoosesArticlePart(name, value string) bool {
	isNumbered := value != "" && ascii.Digit.Has(value[0]) &&
		slices.ContainsFunc(partWords, func(word string) bool { return strings.Contains(name, word) })
	return (isNumbered || articleParts.Match(name, value)) && !notParts.Match(name, value)
}

// ChoosesProduct are more parameters that can matter after a slug, on a host not known to be a publisher.
var ChoosesProduct = words(`
	variant sku color colour size style model option product product_id productId pid cid sid tid t f key token code
	file view type mode action category cat tag filter sort version ver branch user name city country state region
	gh_jid jid job jobId
`)
