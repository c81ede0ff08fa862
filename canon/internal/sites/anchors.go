package sites

// Words that tell a place in a page from an entry. All are in lower case.
var (
	// PageFurniture are the anchors that any page may have, even a list of entries.
	PageFurniture = words(`
		top bottom up start end home main content contents main-content maincontent main_content page-content site-content
		primary page page-top pagetop page_top top-of-page header footer masthead nav navigation menu sidebar body wrapper container
		toc table-of-contents readme readme-ov-file readme-top skip skip-to-content skipnav jump more read-more readmore continue
		comments comment comments-section comment-form commentform comment_form respond reply replies disqus_thread discourse-comments
		footnotes share subscribe undefined null none _ incart_* __docusaurus* __next
		comment-list comment-section comment-area comment-box comment-thread reply-title page1 page-1 pagebreak_anchor_*
		google_vignette goog_rewarded wechat_redirect new_tab
	`)

	// Places come before the number of a part of a page.
	Places = words(`
		section sections sect sec subsection chapter chap ch part step steps appendix annex paragraph para heading header head h toc
		figure fig table tab tbl listing equation eq eqn theorem lemma exercise method
		footnote footnotes footnoteref fn fnref fnr ftn ftnref endnote edn ednref sidenote ref refs reference bib cite citation
		abschnitt kapitel schritt teil chapitre partie etape seccion paso parte
	`)

	// PlacePrefixes start the anchors that programs number: more links, footnotes, and bookmarks of word processors.
	PlacePrefixes = words(`
		cite_note* cite_ref* citeref* fn:* fnref* fn-* footnote* user-content-fn* _ftn* _edn* _toc* _ref* _hlk* ref-cr* __codelineno*
		rfc.section* rfc.figure* id-1.*
		more-0* more-1* more-2* more-3* more-4* more-5* more-6* more-7* more-8* more-9* toc-entry-* toc_* toc-heading-* cb1-* selection-*
	`)

	// Entries come before the number of something that has a life of its own.
	Entries = words(`
		episode ep issue post entry item job comment answer reply message msg release version v build update patch slide page
		day week photo image video track question problem puzzle no nr vol volume edition talk story id
		lesson lecture meeting session ticket bug product note letter newsletter weekly show poem song recipe
		folge ausgabe beitrag kommentar episodio numero
	`)

	// EntryPrefixes start the anchor of an entry, even if only letters follow.
	EntryPrefixes = words(`comment-* comment_* reply-* reply_* answer-* answer_* episode-* episode_*`)

	// LoadedEndings are those of the file or the site that a viewer or a tool reads from its fragment.
	LoadedEndings = words(`html htm md pdf epub txt jpg jpeg JPG png gif webp mp3 mp4 com org`)

	// JobTitles end the anchor of a vacancy, on whatever page it is.
	JobTitles = []string{"engineer", "developer", "designer", "scientist", "evangelist", "advocate", "analyst", "architect"}

	// Terms are words that hold a digit.
	Terms = words(`
		2d 3d 4k 5g 2fa a11y i18n l10n k8s k3s b2b b2c p2p e2e s3 ec2 r2 d3 h2 h264 h265 mp3 mp4 web3 w3c auth0 log4j neo4j
		html4 html5 css2 css3 es5 es6 es2015 python2 python3 py2 py3 sqlite3 urllib3 vue2 vue3 gtk3 gtk4 qt5 qt6 wsl2 win32 win64
		x86 x64 x11 amd64 arm64 aarch64 wasm32 esp32 stm32 i2c ext4 bzip2 lz4 argon2 pbkdf2 blake2 blake3 fido2 pop3 1password
		int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 co2 1st 2nd 3rd
	`)

	// Prereleases follow a version's number.
	Prereleases = words(`alpha* beta* rc rc0* rc1* rc2* rc3* pre preview dev nightly stable lts final release released unreleased x`)

	// Lists name the pages whose anchors are their entries.
	Lists = words(`
		changelog changelogs changes release releases releasenotes relnotes whatsnew updates news announcements advisories bulletins
		devlog blog weblog log journal diary posts notes til links linkblog archive archives newsletter newsletters
		careers career jobs vacancies openings positions opportunities hiring karriere stellenangebote empleo emplois
		examples demos samples showcase gallery portfolio projects playground publications papers
		episodes podcast podcasts talks events schedule agenda sessions videos poems stories recipes lyrics
		writing writings essays articles press programme speakers software
		aktuelles neuigkeiten actualites noticias novedades nieuws novosti
		history timeline incidents errata vulnerabilities deprecations roles feed microblog thoughts musings bookmarks
		photos comics shows webinars calendar
	`)

	// Apps name the hosts and top pages whose anchors are screens or documents.
	Apps = words(`app dashboard console admin portal mail webmail chat play demo editor paste viewer player map maps repl sandbox slides`)

	// Manuals name the hosts and folders of documentation.
	Manuals = words(`doc docs documentation manual reference api guide guides`)

	// Subjects are the names of lists that, in a manual, are what a page explains.
	Subjects = words(`log events sessions jobs projects links schedule archive posts videos roles feed calendar timeline bookmarks`)

	// ListTitles are the longer names of such pages, and the folders that hold them.
	ListTitles = words(`
		changelog* change-log* change_log* release-notes* release_notes* releasenotes* whats-new what-s-new whatsnew history.md history.rst
		releases relnotes version-history release-history join-us work-with-us
	`)

	// SectionWords make up the usual sections of a one-page site or a manual: "how-it-works", "getting-started".
	SectionWords = words(`
		a about an and are api basic benefits call case cases clients configuration contact contacts contributing core cta customers
		demo do docs documentation does download downloads early example examples faq faqs features feature for form frequently asked
		get getting guide hero how in info install installation intro introduction is it join key learn license list me meet mission more
		newsletter now our out overview parameters partners plans price prices pricing questions quick quickstart reference requirements
		return reviews roadmap section services setup sign start started story summary support syntax table team testimonials the to touch
		try up us usage use value waitlist access we what who why work works
	`)
)
