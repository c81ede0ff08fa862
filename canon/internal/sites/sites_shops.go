package sites

var shops = []Site{
	{
		Hosts: forEach("www.amazon.%=smile.amazon.%", "com ca co.uk de fr it es nl se pl com.be com.tr ae sa eg in co.jp cn sg com.au com.br com.mx"),
		Drop: "ref ref_ tag ascsubtag linkCode linkId camp creative creativeASIN ie _encoding qid sr crid sprefix dib dib_tag content-id " +
			"pd_rd_* pf_rd_* __mk_* aaxitk social_share",
		Pages: []Page{
			{Path: "/dp/{asin}", Only: None, Example: "https://amazon.de/dp/B000000001?th=1&keywords=kettle https://www.amazon.de/dp/B000000001"},
			{
				Path: "/*/dp/{asin} /*/dp/{asin}/ref={*} /*/dp/{asin}/ref={*}/{n-slug} /*/dp/{asin}/{n-slug} /dp/{asin}/ref={*} " +
					"/gp/product/{asin} /gp/product/{asin}/ref={*} /gp/product/{asin}/ref={*}/{n-slug} /gp/aw/d/{asin} /gp/aw/d/{asin}/ref={*} " +
					"/exec/obidos/ASIN/{asin}/** /o/ASIN/{asin}/** /dp/{asin}/ref={*}/{n-slug} /dp/{asin}/ref= /*/dp/{asin}/ref=",
				To:      "/dp/$1",
				Example: "http://www.amazon.com/Blue-Kettle/dp/B000000001/ref=sr_1_2?sr=8-2 https://www.amazon.com/dp/B000000001",
			},
		},
	},
	{Hosts: "amzn.com", Pages: []Page{
		{Path: "/{asin} /dp/{asin}", To: "www.amazon.com/dp/$1", Example: "http://amzn.com/B000000001 https://www.amazon.com/dp/B000000001"},
	}},
	{Hosts: "gaming.amazon.com luna.amazon.com music.amazon.com music.amazon.co.jp", Drop: "ref ref_ tag"},
	{Hosts: "aws.amazon.com docs.aws.amazon.com", Drop: "trk sc_channel sc_campaign sc_publisher sc_medium sc_outcome sc_country sc_geo nc1 nc2"},
	{Hosts: forEach("www.ebay.%", "com ca co.uk de fr it es com.au"), Drop: "_trksid _trkparms mkevt mkcid mkrid campid toolid ssPageName", Pages: []Page{
		{Path: "/itm/{n}", Only: "var item", Example: "https://www.ebay.com/itm/123?hash=item1&var=7 https://www.ebay.com/itm/123?var=7"},
		{Path: "/itm/*/{n}", To: "/itm/$1", Example: "http://www.ebay.com/itm/Blue-Kettle/123?pt=x https://www.ebay.com/itm/123"},
	}},
	{Hosts: "www.etsy.com", Drop: "ref click_key click_sum", Pages: []Page{
		{Path: "/listing/{n}", Only: "variation*", Example: "https://www.etsy.com/listing/12?frs=1 https://www.etsy.com/listing/12"},
		{Path: "/listing/*/similar /listing/*/favoriters", Example: "https://www.etsy.com/listing/12/similar https://www.etsy.com/listing/12/similar"},
		{Path: "/listing/{n}/{slug}", To: "/listing/$1", Example: "http://www.etsy.com/listing/12/blue-mug?ref=shop https://www.etsy.com/listing/12"},
	}},
	{Hosts: "www.aliexpress.com www.aliexpress.us", Drop: "algo_exp_id algo_pvid spm scm pvid aff_*"},
	{Hosts: "www.taobao.com item.taobao.com www.tmall.com detail.tmall.com www.sohu.com " + forEach("www.lazada.%", "sg vn co.id co.th com.my com.ph"),
		Drop: "spm scm pvid utparam ali_trackid clickTrackInfo"},
	{Hosts: forEach("shopee.%", "sg vn ph tw co.id co.th com.my com.br"), Drop: "sp_atk xptdk publish_id"},
	{Hosts: "www.tokopedia.com", Drop: "src"},
	{Hosts: "www.flipkart.com", Drop: "iid ssid otracker otracker1"},
	{Hosts: "www.newegg.com", Drop: "nm_mc cm_sp cm_re"},
	{Hosts: "www.indeed.com", Pages: []Page{
		{Path: "/viewjob", Drop: "from", Example: "https://www.indeed.com/viewjob?jk=1&from=serp https://www.indeed.com/viewjob?jk=1"},
	}},
	{Hosts: "www.zillow.com", Drop: "rtoken"},
	{Hosts: "www.kickstarter.com www.producthunt.com", Drop: "ref"},
	{Hosts: "www.indiegogo.com", Drop: "c=home c=activity"},
	{Hosts: "www.gofundme.com", Drop: "attribution_id"},
	{Hosts: "www.fiverr.com", Drop: "context_referrer funnel ref_ctx_id source"},
	{Hosts: forEach("www.eventbrite.%", "com ca co.uk de com.au"), Drop: "aff"},
	{Hosts: "www.humblebundle.com", Drop: "partner hmb_*"},
	{Hosts: "www.epicgames.com store.epicgames.com", Drop: "epic_affiliate epic_gameId"},
	{Hosts: "store.steampowered.com", Drop: "snr curator_clanid", Pages: []Page{
		{Path: "/app/*/reviews", Example: "https://store.steampowered.com/app/620/reviews https://store.steampowered.com/app/620/reviews"},
		{Path: "/app/{n}/{slug}", To: "/app/$1", Example: "http://store.steampowered.com/app/620/Portal_2/?snr=1 https://store.steampowered.com/app/620"},
	}},
	{Hosts: "apps.apple.com itunes.apple.com podcasts.apple.com music.apple.com books.apple.com", Drop: "mt ls ct at pt uo ign-mpt itsct itscg"},
	{Hosts: "www.goodreads.com", Drop: "ref", Pages: []Page{
		{Path: "/book/show/{n}", Drop: "from_search from_srp qid rank ac", Example: "https://www.goodreads.com/book/show/7?rank=1 https://www.goodreads.com/book/show/7"},
		{Path: "/book/show/{n-slug}", To: "/book/show/$1", Example: "http://goodreads.com/book/show/7.On_Tides https://www.goodreads.com/book/show/7"},
	}},
}
