package sites

var reference = []Site{
	{
		Hosts: forEach("*.%.org=*.m.%.org", "wikipedia wiktionary wikibooks wikiquote wikisource wikinews wikiversity wikivoyage wikimedia"),
		Drop:  "wprov useskin oldformat",
	},
	{
		Hosts: "stackoverflow.com *.stackoverflow.com *.stackexchange.com *.meta.stackexchange.com superuser.com serverfault.com askubuntu.com mathoverflow.net",
		Pages: []Page{
			{Path: "/questions/{n}", Only: "page tab answertab", Example: "http://stackoverflow.com/questions/11?rq=1 https://stackoverflow.com/questions/11"},
			{Path: "/questions/{n}/*/{n}", To: "/a/$2", Example: "https://superuser.com/questions/11/on-tides/22#22 https://superuser.com/a/22"},
			{Path: "/a/{n}/{n}", To: "/a/$1", Example: "https://stackoverflow.com/a/22/333 https://stackoverflow.com/a/22"},
			{Path: "/q/{n} /q/{n}/{n} /questions/{n}/{slug}", To: "/questions/$1",
				Example: "https://math.stackexchange.com/questions/11/on-tides https://math.stackexchange.com/questions/11"},
		},
	},
	{Hosts: "github.com", Keep: "ref", Drop: "hn utf8 email_source email_token notification_referrer_id", Pages: []Page{
		{Path: "/{*}/{slug}.git", To: "/$1/$2", Example: "https://github.com/ann/tool.git https://github.com/ann/tool"},
		{Path: "/*/*", Drop: "tab=readme-ov-file", Example: "http://www.github.com/ann/tool?tab=readme-ov-file https://github.com/ann/tool"},
	}},
	{Hosts: "gist.github.com raw.githubusercontent.com gitlab.com bitbucket.org codeberg.org gitee.com git.sr.ht dev.azure.com sourceforge.net huggingface.co", Keep: "ref"},
	{Hosts: "doi.org=dx.doi.org"},
	{Hosts: "arxiv.org", Pages: []Page{
		{Path: "/abs/**", Drop: "context", Example: "http://www.arxiv.org/abs/1706.03762v2?context=cs https://arxiv.org/abs/1706.03762v2"},
		{Path: "/pdf/{*}.pdf", To: "/pdf/$1", Example: "https://arxiv.org/pdf/1706.03762.pdf https://arxiv.org/pdf/1706.03762"},
	}},
	{Hosts: "www.nature.com", Publisher: true, Drop: "error=cookies_not_supported tracking_referrer", Pages: []Page{
		{Path: "/articles/*", Article: true, Example: "http://nature.com/articles/d41586-1?code=a https://www.nature.com/articles/d41586-1"},
	}},
	{Hosts: "www.sciencedirect.com", Drop: "via dgcid", Pages: []Page{
		{Path: "/science/article/abs/pii/{*}", To: "/science/article/pii/$1",
			Example: "https://www.sciencedirect.com/science/article/abs/pii/S01 https://www.sciencedirect.com/science/article/pii/S01"},
		{Path: "/science/article/pii/*", Only: None,
			Example: "https://www.sciencedirect.com/science/article/pii/S01?via%3Dihub https://www.sciencedirect.com/science/article/pii/S01"},
	}},
	{Hosts: "www.ncbi.nlm.nih.gov", Pages: []Page{
		{Path: "/pubmed/{n}", To: "pubmed.ncbi.nlm.nih.gov/$1", Example: "http://www.ncbi.nlm.nih.gov/pubmed/123 https://pubmed.ncbi.nlm.nih.gov/123"},
		{Path: "/pmc/articles/PMC{n}", To: "pmc.ncbi.nlm.nih.gov/articles/PMC$1",
			Example: "https://www.ncbi.nlm.nih.gov/pmc/articles/PMC123/ https://pmc.ncbi.nlm.nih.gov/articles/PMC123"},
	}},
	{Hosts: "tools.ietf.org", Pages: []Page{
		{Path: "/html/rfc{n}", To: "datatracker.ietf.org/doc/html/rfc$1", Example: "http://tools.ietf.org/html/rfc3986 https://datatracker.ietf.org/doc/html/rfc3986"},
	}},
	{Hosts: "blog.golang.org", Pages: []Page{
		{Path: "/{*}", To: "go.dev/blog/$1", Example: "http://blog.golang.org/slices https://go.dev/blog/slices"},
	}},
	{Hosts: "www.cell.com", Drop: "_returnURL"},
	{Hosts: "academic.oup.com", Drop: "login redirectedFrom"},
	{Hosts: "www.microsoft.com learn.microsoft.com=docs.microsoft.com azure.microsoft.com devblogs.microsoft.com blogs.microsoft.com", Drop: "ocid OCID"},
	{Hosts: "www.bing.com", Drop: "cvid", Pages: []Page{
		{Path: "/search", Drop: "form FORM qs sp sc sk pq", Example: "https://www.bing.com/search?q=tea&form=QBLH https://www.bing.com/search?q=tea"},
	}},
	{Hosts: "www.dropbox.com", Drop: "dl=0 st e oref"},
	{Hosts: "ai.meta.com ai.facebook.com code.facebook.com engineering.fb.com developers.facebook.com", Drop: "_fb_noscript"},
	{Hosts: "mega.nz=mega.co.nz godbolt.org gcc.godbolt.org app.diagrams.net www.draw.io mermaid.live tio.run privatebin.net www.photopea.com " +
		"tiddlywiki.com caniuse.com excalidraw.com asciiflow.com regexper.com", Fragments: true},
	{Hosts: "web.archive.org", Keep: "*"}, // the query is the archived URL's
	{Hosts: "www.sendgb.com www.transfernow.net uploadnow.io", Keep: "utm_*"},
	{Hosts: "www.canadacompanyregistry.com www.usprobioticguide.com", Keep: "utm_source utm_campaign"},
}

const googleEndings = `com ad ae at be bg by ca ch cl cn cz de dk ee es fi fr gr hr hu ie is it kz lk lt lu lv nl no pl pt ro rs ru se si sk
	co.id co.il co.in co.jp co.ke co.kr co.ma co.nz co.th co.uk co.ve co.za com.ar com.au com.bd com.br com.co com.ec com.eg com.hk
	com.mx com.my com.ng com.pe com.ph com.pk com.sa com.sg com.tr com.tw com.ua com.uy com.vn`

var google = []Site{
	{Hosts: forEach("www.google.%", googleEndings), Pages: []Page{
		{Path: "/url", Target: "url q", Drop: "sa usg ust source ved ei opi rct cd cad uact esrc sig2 bvm sntz ct",
			Example: "https://www.google.co.uk/url?sa=t&q=tea&url=https%3A%2F%2Fexample.com%2Fa https://example.com/a"},
		{Path: "/amp/s/{rest}", Target: RestOfPath, Example: "https://www.google.com/amp/s/example.com/a/amp https://example.com/a/amp"},
		{
			Path:    "/search",
			Drop:    "bih biw dpr ei fbs gs_* ictx iflsig oq sa sca_esv sca_upv sei source sourceid uact ved aqs client sclient rlz rls sxsrf gws_rd espv ion",
			Example: "https://www.google.com/search?q=tea&oq=te&ei=x https://www.google.com/search?q=tea",
		},
	}},
	{Hosts: "docs.google.com drive.google.com colab.research.google.com", Drop: "usp pli ouid", Fragments: true},
	{Hosts: "myaccount.google.com", Drop: "source"},
	{Hosts: "play.google.com", Drop: "referrer pcampaignid feature", Loose: "hl gl"},
	{Hosts: "chrome.google.com chromewebstore.google.com support.google.com developers.google.com cloud.google.com", Drop: "authuser visit_id", Loose: "hl"},
	{Hosts: "mail.google.com translate.google.com groups.google.com keep.google.com calendar.google.com", Fragments: true},
}
