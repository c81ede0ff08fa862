package sites

// IsTracker reports whether a parameter chooses no page on any host.
func IsTracker(name, value string) bool {
	return trackers.Match(name, value) && !mapCoordinates.Has(name)
}

// mapCoordinates are those of the Universal Transverse Mercator grid.
var mapCoordinates = words(`
	utm_zone utm_x utm_y utm_e utm_n utm_easting utm_northing UTM_ZONE UTM_X UTM_Y UTM_E UTM_N UTM_EASTING UTM_NORTHING
`)

// A name that is content somewhere belongs to a site's Drop, not here.
var trackers = words(`
	utm_* UTM_* Utm_* mtm_* piwik_campaign piwik_kwd piwik_keyword matomo_campaign
	gclid gclsrc dclid gbraid wbraid gad=1 gad_source gad_campaignid srsltid _ga _gl usqp amp_js_v amp_gsa
	fbclid fb_action_ids fb_action_types fb_source fb_ref action_object_map action_ref_map action_type_map mibextid igshid
	msclkid twclid ttclid yclid ysclid _openstat li_fat_id rdt_cid epik ScCid __twitter_impression ref_src=twsrc*
	mc_cid _hsmi __hsfp __hssc __hstc hsCtaTracking oly_anon_id vero_conv _bhlid bsft_clkid bsft_eid bsft_mid
	hsa_acc hsa_ad hsa_cam hsa_grp hsa_kw hsa_la hsa_mt hsa_net hsa_ol hsa_src hsa_tgt hsa_ver hss_channel
	elqTrackId elqTrack elqCampaignId sfmc_id sfmc_activityid soc_src soc_trk __cf_chl_* trk=public_post* trk=feed_* trk=organization_guest*
	sms_click sms_source sms_uph wickedid rb_clickid unicorn_click_id tw_source tw_adid imm_mid __readwiseLocation
	irclickid irgwc ir_adid ir_campaignid ir_partnerid cjevent _branch_match_id _branch_referrer
	s_cid s_kwcid wt_mc wt_zmc WT.mc_id WT.mc_ev WT.ec_id WT.tsrc WT.nav WT.srch wt.mc_id xtor Echobox
	guccounter guce_referrer guce_referrer_sig
	at_campaign at_campaign_type at_channel at_creation at_custom1 at_custom2 at_custom3 at_custom4 at_detail_placement
	at_emailtype at_general_placement at_identifier at_link_id at_link_origin at_link_type at_medium at_network
	at_platform at_ptr_name at_recipient_id at_recipient_list at_send_date at_variant at_bbc_team
	pk_campaign pk_keyword pk_kwd pk_medium pk_source pk_content
	itm_campaign itm_medium itm_source itm_content itm_term
	ns_campaign ns_mchannel ns_source ns_linkname ns_fee
	cm_mmc cm_mmca* cm_cr cm_me cx_click cx_recsOrder cx_recsWidget cx_artPos cx_navSource cx_testId cx_testVariant
	source=rss---* source=linkShare-* source=friends_link source=post_page--* source=user_profile--*
	source=collection_home--* source=social.tw source=twitterShare-* source=facebookShare-*
	triedRedirect=true triedSigningIn isFreemail showWelcomeOnShare google_editors_picks
`)

// MailTokens name the recipient of a mail. They are trackers, except on the pages that MailPageWords finds.
var MailTokens = words(`
	mkt_tok mc_eid _hsenc _kx ck_subscriber_id ml_subscriber ml_subscriber_hash vero_id oly_enc_id bsft_uid
`)

// IsDripToken recognizes one more mail token, whose name with a short value is content on university portals.
func IsDripToken(name, value string) bool { return name == "__s" && len(value) >= 6 }

// MailPageWords are found in the host or path of a page that belongs to one recipient.
var MailPageWords = []string{
	"subscri", "unsub", "preference", "optout", "opt-out", "opt_out", "webview", "web-view", "web_view", "webversion",
	"web-version", "in-browser", "inbrowser", "in_browser", "viewemail", "view-email", "view_email", "emailview", "/confirm", "/manage",
	"/email/", "/emails/", "/mirror", "/profile",
}

// FragmentTrackers are trackers in a fragment, beside those of IsTracker.
var FragmentTrackers = words(`_=_ ref=rss ref=twitter ref=hn ftag wt_ref mbid cmpid xtref link_time .tk tk.rss_all amp_tf aoh referrer=https*`)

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
`)

// LooseTrackers are noise on most sites but content on some, so only the loose profile drops them.
var LooseTrackers = words(`
	source src Source share shared sharing via referrer referer ref_* refsrc referral referringSource
	from=rss from=twitter from=hn from=hackernews from=timeline from=singlemessage from=groupmessage from=feed
	campaign campaign_id cmp CMP cmpid cmpId CMPID ncid ocid OCID mbid smid intcid icid ICID xid ftag trk spm
	aff affiliate affiliate_id aff_id partner sr_share feature __source ga_* pk_* mc_* at_* sc_* itm_* WT.*
	rss feed=rss hn HN hackernews repost resubmit dupe utm utm-* _amp publication_id
	amp amp_* outputType=amp m=0 m=1 mobile nomobile showComment
`)
