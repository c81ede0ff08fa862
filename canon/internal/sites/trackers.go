package sites

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// PublisherTrackers are noise on every path of a publisher.
var PublisherTrackers = words(`
	ref cmpid cmpId CMPID CMP cmp ncid ocid OCID mbid smid smtyp intcid icid ICID xid ftag hpt hpid itid wpisrc fsrc
	sr_share __source referer referrer referringSource hn
`)

// MailTokens name the recipient of a mail, in any case. They are trackers, except on the pages that MailPageWords finds.
var MailTokens = NewNames(strings.Fields(`
	mkt_tok mc_eid _hsenc _kx ck_subscriber_id ml_subscriber ml_subscriber_hash vero_id oly_enc_id bsft_uid
	elq elqak et_rid vgo_ee _cldee _clde sc_eh sc_llid sc_lid sc_customer spmailingid spjobid spreportid
	om_rid _ke _ope lctg mindbox-message-key sfmc_id sfmc_sub dm_i trk_contact sh_kit
`), true)

// IsBorrowedToken recognizes more mail tokens and click ids, under names that other programs give to their own records.
// Those have a plain number, another spelling (taId) or, for __s on university portals, a short code.
func IsBorrowedToken(hint Hint, name, value string) bool {
	return borrowedNames.MatchHinted(hint, name, "") && !ascii.Digit.All(value) && (name != "__s" || len(value) >= 6)
}

var borrowedNames = words(`__s spUserID spuserid sc_uid taid ymid vmcid pscd pk_cid aliId`)

// MailPageWords are found in the host or path of a page that belongs to one recipient.
var MailPageWords = []string{
	"subscri", "unsub", "preference", "optout", "opt-out", "opt_out", "webview", "web-view", "web_view", "webversion",
	"web-version", "in-browser", "inbrowser", "in_browser", "viewemail", "view-email", "view_email", "emailview", "/confirm", "/manage",
	"/email/", "/emails/", "/mirror", "/profile", "/es.asp", "/e/es",
}

// FragmentTrackers are trackers in a fragment, beside those of a query.
var FragmentTrackers = words(`
	_=_ ref=rss ref=twitter ref=hn ftag wt_ref mbid cmpid xtref link_time .tk tk.rss_all amp_tf aoh referrer=https*
	ampshare amp_ct mkcpgn storylink emlnl at_pco at_ord at_ab at_pos at_tot at_si __utm* sa-ns_mchannel ref=nl-* ref=rss* ref=recom* gsc.tab=0
	prm rel=mas* rel=lom
`)

// Sessions are the session ids of web frameworks.
var Sessions = words(`jsessionid JSESSIONID PHPSESSID phpsessid ASPSESSIONID* CFID CFTOKEN osCsid zenid`)

// The scripts on which a 32-digit hex "sid" or "s" is a forum's session id.
var (
	PhpBBScripts     = words(`viewtopic.php viewforum.php index.php memberlist.php posting.php ucp.php faq.php app.php`)
	VBulletinScripts = words(`showthread.php showpost.php forumdisplay.php`)
)

// Signatures are the parameters that can mark a signed URL.
var Signatures = words(`
	X-Amz-Signature x-amz-signature X-Goog-Signature x-goog-signature x-oss-signature q-signature oauth_signature
	Signature signature temp_url_sig __token__ hmac sig sv s
`)

// Sources are the values, in lower case, with which "ref" says where a visitor came from.
var Sources = words(`
	home homepage frontpage hp sidebar header footer nav navbar navigation menu topbar banner widget
	related recommended popular trending featured mostpopular most-popular share sharing social
	rss feed atom feedly feedburner flipboard newsletter email e-mail mail
	hn hackernews hacker-news hacker_news ycombinator showhn lobsters reddit slashdot digg techmeme
	producthunt product-hunt product_hunt betalist indiehackers alternativeto saashub
	twitter tw facebook fb linkedin instagram pinterest youtube tiktok mastodon bluesky telegram whatsapp discord
	google googlenews hackernewsletter dailydev tldr refind upstract
	awesome-* awesome_* theresanaiforthat taaft futurepedia futuretools peerlist devhunt uneed land-book landingfolio lapaninja godly
	siteinspire onepagelove webdesignernews thisweekin* stackshare sspai appinn
`)

// PublicationEndings end the other such values: "ann-s-newsletter".
var PublicationEndings = []string{"newsletter", "-weekly", "-digest"}
