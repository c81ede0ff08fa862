package sites

// publisherTrackers are noise on every path of a publisher.
var publisherTrackers = words(`
	ref cmpid cmpId CMPID CMP cmp ncid ocid OCID mbid smid smtyp intcid icid ICID xid ftag hpt hpid itid wpisrc fsrc
	sr_share __source referer referrer referringSource hn
`)

// articles are the paths of a publisher's articles that IsArticlePath does not recognize. example is one of them.
func articles(paths, example string) []Page {
	return []Page{{Path: paths, Article: true, Example: example + "?campaign=x " + example}}
}

var publishers = []Site{
	{Hosts: "www.nytimes.com=mobile.nytimes.com *.blogs.nytimes.com", Publisher: true, Drop: "_r sgrp hp hpw emc nl nlid partner rref mtrref gwh gwt", Pages: []Page{
		{Path: "/interactive/**", Drop: "action module region pgtype clickSource contentCollection contentPlacement version src unlocked_article_code",
			Example: "https://www.nytimes.com/interactive/2020/x.html?action=click&zip=1 https://www.nytimes.com/interactive/2020/x.html?zip=1"},
	}},
	{Hosts: "www.theguardian.com=www.guardian.co.uk=m.guardian.co.uk=amp.theguardian.com", Publisher: true},
	{Hosts: "www.bbc.co.uk=m.bbc.co.uk", Publisher: true, Pages: []Page{ // the front pages differ
		{Path: "/future/{*}/{rest}", To: "www.bbc.com/future/$1$2", Example: "http://www.bbc.co.uk/future/article/x https://www.bbc.com/future/article/x"},
		{Path: "/news/{*}/{rest}", To: "www.bbc.com/news/$1$2", Example: "http://www.bbc.co.uk/news/uk-123?print=true https://www.bbc.com/news/uk-123"},
	}},
	{Hosts: "www.bbc.com=m.bbc.com news.bbc.co.uk", Publisher: true,
		Pages: articles("/news/articles/* /news/{slug-n}", "https://www.bbc.com/news/technology-123")},
	{Hosts: "www.wsj.com=online.wsj.com blogs.wsj.com", Publisher: true, Drop: "mod reflink",
		Pages: articles("/articles/* /article/* /news/articles/*", "https://www.wsj.com/articles/SB1000")},
	{Hosts: "www.washingtonpost.com", Publisher: true, Drop: "noredirect postshare wpmm wprss"},
	{Hosts: "www.bloomberg.com", Publisher: true, Drop: "srnd sref in_source leadSource embedded-checkout",
		Pages: articles("/news/articles/*/* /news/features/*/* /opinion/articles/*/* /view/articles/*/*", "https://www.bloomberg.com/news/articles/2020-01-02/tides")},
	{Hosts: "www.ft.com", Publisher: true, Pages: articles("/content/{uuid}", "https://www.ft.com/content/0a1b2c3d-0000-4000-8000-0123456789ab")},
	{Hosts: "www.reuters.com=mobile.reuters.com uk.reuters.com in.reuters.com", Publisher: true, Drop: "feedName feedType il",
		Pages: articles("/article/**", "https://www.reuters.com/article/idUSKBN1")},
	{Hosts: "www.theatlantic.com=m.theatlantic.com", Publisher: true, Drop: "single_page",
		Pages: articles("/*/archive/{year}/{n}/*/{n}", "https://www.theatlantic.com/science/archive/2020/01/tides/604")},
	{Hosts: "www.newyorker.com", Publisher: true, Drop: "bxid cndid esrc source",
		Pages: articles("/magazine/{year}/{n}/{n}/* /news/*/* /tech/*/* /culture/*/* /science/*/*", "https://www.newyorker.com/magazine/2020/01/02/tides")},
	{Hosts: "www.wired.com www.wired.co.uk", Publisher: true, Pages: articles("/story/* /article/* /{year}/{n}/*", "https://www.wired.com/story/tides")},
	{Hosts: "harpers.org", Publisher: true, Pages: articles("/archive/{year}/{n}/*", "https://harpers.org/archive/2020/01/tides")},
	{Hosts: "www.economist.com", Publisher: true, Pages: articles("/node/{n} /news/*/*", "https://www.economist.com/node/215")},
	{Hosts: "www.forbes.com", Publisher: true, Drop: "sh"},
	{Hosts: "www.smithsonianmag.com", Publisher: true, Drop: "no-ist"},
	{Hosts: "www.businessinsider.com=uk.businessinsider.com www.businessinsider.de www.insider.com", Publisher: true, Drop: "IR r"},
	{Hosts: "edition.cnn.com us.cnn.com", Publisher: true, Pages: []Page{
		{Path: "/{year}/{rest}", To: "www.cnn.com/$1$2", Example: "http://edition.cnn.com/2020/01/02/tides/index.html https://www.cnn.com/2020/01/02/tides/index.html"},
	}},
	{Hosts: "www.cnn.com money.cnn.com", Publisher: true, Drop: "iref eref sr iid"},
	{Hosts: "www.huffingtonpost.com=m.huffpost.com www.huffpost.com www.huffingtonpost.co.uk www.huffingtonpost.ca www.huffingtonpost.it", Publisher: true, Drop: "ir"},
	{Hosts: "www.npr.org", Publisher: true, Drop: "ft sc"},
	{Hosts: "www.msn.com", Publisher: true, Drop: "cvid ei li"},
	{Hosts: "www.nikkei.com asia.nikkei.com", Publisher: true, Drop: "n_cid i_cid"},
	{Hosts: "www.theinformation.com", Publisher: true, Drop: "pu rc shared"},
	{Hosts: "www.technologyreview.com", Publisher: true, Pages: articles("/s/{n}/*", "https://www.technologyreview.com/s/61/tides")},
	{Hosts: "techcrunch.com=social.techcrunch.com", Publisher: true, Pages: articles("/{year}/{n}/{n}/*", "https://techcrunch.com/2020/01/02/tides")},
	{Hosts: "aeon.co", Publisher: true, Pages: articles("/essays/* /ideas/*", "https://aeon.co/essays/tides")},
	{Hosts: "qz.com", Publisher: true, Pages: articles("/{n} /{n}/*", "https://qz.com/123/tides")},
	{Hosts: "www.quantamagazine.org nautil.us=m.nautil.us", Publisher: true, Pages: articles("/{slug-n}", "https://nautil.us/tides-123")},
	{Publisher: true, Hosts: `
		spectrum.ieee.org arstechnica.com=arstechnica.co.uk www.theverge.com www.vox.com www.recode.net www.polygon.com www.engadget.com gizmodo.com io9.com kotaku.com
		lifehacker.com jezebel.com jalopnik.com deadspin.com gawker.com mashable.com venturebeat.com thenextweb.com www.zdnet.com
		www.cnet.com news.cnet.com www.gamespot.com www.ign.com www.eurogamer.net www.pcgamer.com www.pcmag.com www.pcworld.com
		www.computerworld.com www.infoworld.com www.networkworld.com www.techradar.com www.techrepublic.com www.techspot.com
		www.tomshardware.com www.anandtech.com www.extremetech.com www.digitaltrends.com www.theregister.com=www.theregister.co.uk
		www.techdirt.com torrentfreak.com www.bleepingcomputer.com krebsonsecurity.com thehackernews.com threatpost.com
		www.macrumors.com 9to5mac.com 9to5google.com appleinsider.com www.androidpolice.com www.androidauthority.com electrek.co
		hackaday.com www.infoq.com thenewstack.io www.geekwire.com www.404media.co restofworld.org www.protocol.com www.semafor.com
		www.coindesk.com cointelegraph.com boingboing.net www.eetimes.com www.nextplatform.com stackoverflow.blog blog.cloudflare.com
		www.vice.com motherboard.vice.com www.buzzfeed.com www.buzzfeednews.com slate.com www.salon.com www.thedailybeast.com
		www.politico.com www.politico.eu thehill.com www.axios.com www.propublica.org theintercept.com www.motherjones.com
		www.thenation.com newrepublic.com reason.com www.alternet.org thinkprogress.org www.rawstory.com www.dailykos.com grist.org
		foreignpolicy.com www.foreignaffairs.com www.lrb.co.uk www.nybooks.com nymag.com www.vulture.com www.vanityfair.com www.gq.com
		www.esquire.com www.rollingstone.com variety.com www.hollywoodreporter.com deadline.com pitchfork.com www.theonion.com
		www.cracked.com www.atlasobscura.com theoutline.com theconversation.com www.chronicle.com www.citylab.com fivethirtyeight.com
		time.com www.newsweek.com fortune.com www.fastcompany.com www.fastcodesign.com www.inc.com www.entrepreneur.com hbr.org
		www.cnbc.com www.marketwatch.com www.barrons.com www.businessweek.com finance.yahoo.com news.yahoo.com sports.yahoo.com
		www.usatoday.com www.latimes.com www.chicagotribune.com www.sfgate.com www.sfchronicle.com www.mercurynews.com
		www.seattletimes.com www.bostonglobe.com www.boston.com www.startribune.com www.nydailynews.com nypost.com www.csmonitor.com
		apnews.com abcnews.go.com www.cbsnews.com www.nbcnews.com www.msnbc.com www.foxnews.com www.pbs.org www.espn.com espn.go.com
		www.telegraph.co.uk www.independent.co.uk www.dailymail.co.uk www.thetimes.co.uk www.mirror.co.uk metro.co.uk news.sky.com
		www.irishtimes.com www.cbc.ca www.theglobeandmail.com www.thestar.com nationalpost.com www.abc.net.au www.smh.com.au
		www.theage.com.au www.news.com.au www.nzherald.co.nz www.stuff.co.nz www.aljazeera.com www.dw.com www.france24.com www.rt.com
		www.spiegel.de www.zeit.de www.heise.de www.lemonde.fr elpais.com www.ilsecoloxix.it www.scmp.com www.japantimes.co.jp
		www.thehindu.com timesofindia.indiatimes.com economictimes.indiatimes.com www.haaretz.com
		www.scientificamerican.com blogs.scientificamerican.com www.newscientist.com www.science.org www.sciencemag.org
		www.sciencedaily.com www.sciencenews.org www.sciencealert.com phys.org medicalxpress.com techxplore.com www.livescience.com
		www.space.com spacenews.com www.popsci.com www.popularmechanics.com www.nationalgeographic.com www.statnews.com newatlas.com
		futurism.com bigthink.com www.psychologytoday.com www.discovermagazine.com news.mit.edu www.gatesnotes.com`},
}
