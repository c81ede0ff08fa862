package sites

import (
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
	rest graphql jobs listings wp-admin wp-content wp-json image images img resizer thumbnail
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
		if notArticles.Has(stem) || ids.IsVersion(stem) || strings.HasPrefix(segment, "ref=") {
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

// Words for the query of an article, all in lower case.
var (
	// ArticleParts are the parameters that can choose a page of an article, an item in it, or another article.
	ArticleParts = words(`
		p pg pn s=2 s=3 s=4 s=5 s=6 s=7 s=8 s=9 offset part after before cursor id pid story article post pic item playlist
		v q query search* keyword* replytocom lang language locale hl date year month version=1* version=2* version=3* rev revision
		edition tab url resource feed filter sort order state category platform clip update pinned_post_locator
		pref href company brand product name topic team answer
	`)

	// PartWords, within the name of a parameter, show that it counts or names such parts.
	PartWords = []string{
		"page", "pagina", "seite", "strona", "stran", "sayfa", "sivu", "sida", "oldal", "halaman", "trang", "start",
		"slide", "image", "img", "photo", "foto", "bild", "picture", "galer", "galler", "frame", "video", "episode",
		"chapter", "kapitel", "comment", "kommentar", "comentario", "post", "entry", "attachment", "date",
	}

	// ArticleNoise shows an article from its start or as a whole, or says how the reader came to it.
	ArticleNoise = words(`
		page=1 page=all page=full pg=1 paged=1 pages=all pagewanted=1 pagewanted=all pagewanted=print currentpage=1 currentpage=all
		pagenumber=1 seite=1 seite=all pagina=1 single_page singlepage printpage contentpage=-1 start=0 offset=0 comments=1
		view=print service=mobile service=print output=amp outputtype=amp _format=full type=article homepage pagetype postshare
		rev=13* rev=14* rev=15* rev=16* rev=17* postversion searchresultposition feedname feedtype feedurl
		mod mg via from origin ito ico intcid ir sr sc ft cc ps nl nlid nld emc em em_pos te akid rd bn dlvrit csp link nav
		action=click module pgtype contentcollection contentplacement moduledetail rpc irpc awesm goback subj siteid dist
		instance_id segment_id user_id regi_id imp_id req_id impression_id block_id linkid segmentid abvariantid giftid taxonomyid
		sa ved usg ei rct cd cad esrc sig2 bvm wprss wa_* om_* sms_ss at_xt abthid adxnnl* grcc* mobile mobify test p1 par cb
		paging pagination detail=hide s=mobile fb guni seid login scp sq ex en ml lpos boxes kw
		hn resubmit repost dupe gift unlocked_article_code accesstoken sharetoken pwapi_token giftcopy guestaccesskey
		amp fromrss ana taid tpcc stream rss_id wt.* wt_* kwp_* cps sref leadsource embedded-checkout mc_* ga_* sh _ _r _mc
		_amp bxid cndid ueid hasha hashb hashc ssm nl_art tesla cx_tag emailtoken pushid cid1 etear frsc ffid zd zi mhq5j ipid yptr
		sharing_token ad-keywords bcomanews nname nrid user_email user_email_md5 sap-outbound-id reflink hp fromcat ttag twt
		track=icymi view=article st=cse sub=ar mod%3d authuser
	`)

	// CampaignCodes name a campaign or the list that linked here, unless their value is a number, which may be a record's.
	CampaignCodes = words(`cid tid iid lid mid section sec tag cat pos`)

	// TrackingEndings and TrackingBeginnings are those of the words in a tracker's name: wpisrc, comm_ref, shareType.
	TrackingEndings    = []string{"ref", "src", "source", "cmp", "cmpid", "campaign", "camp", "medium", "share"}
	TrackingBeginnings = words(`campaign* share* tracking* click* refer referer* referr* partner* promo promoid affiliate* newsletter* social* utm*`)

	// Switches are the values that turn something on or off, or count from the start, and so choose no other content.
	Switches = words(`1 true false yes no y n on off`)
)

// ChoosesProduct are more parameters that can matter after a slug, on a host not known to be a publisher.
var ChoosesProduct = words(`
	variant sku color colour size style model option product product_id productId pid cid sid tid t f key token code
	file view type mode action category cat tag filter sort version ver branch user name city country state region
	gh_jid jid job jobId
`)
