package sites

var social = []Site{
	{
		Hosts: "x.com=twitter.com=mobile.twitter.com=m.twitter.com=mobile.x.com=fxtwitter.com=vxtwitter.com=fixupx.com",
		Drop:  "ref_src ref_url refsrc cxt",
		Pages: []Page{
			{Path: "/i/status/{n} /i/status/{n}/photo/{n} /i/status/{n}/video/{n}", Only: None,
				Example: "https://x.com/i/status/20?s=20&t=abc&lang=en https://x.com/i/status/20"},
			{Path: "/i/status/**", Example: "https://x.com/i/status/20/quotes?f=1 https://x.com/i/status/20/quotes?f=1"},
			{Path: "/*/status/{n}/{rest} /*/statuses/{n}/{rest} /i/web/status/{n}/{rest}", To: "/i/status/$1$2",
				Example: "http://mobile.twitter.com/ann/status/20/photo/1 https://x.com/i/status/20/photo/1"},
			{Path: "/search /share /explore", Example: "https://twitter.com/search?q=tea&lang=fr https://x.com/search?lang=fr&q=tea"},
			{Path: "/*", Drop: "s t lang", Example: "https://twitter.com/ann?s=21&lang=en https://x.com/ann"},
		},
	},
	{
		Hosts: "www.reddit.com=old.reddit.com=new.reddit.com=np.reddit.com=m.reddit.com=i.reddit.com=amp.reddit.com=sh.reddit.com=" +
			"en.reddit.com=pay.reddit.com=ssl.reddit.com",
		Drop: "ref ref_campaign ref_source correlation_id share_id post_fullname post_index target_user rdt st sh",
		Pages: []Page{
			{Path: "/comments/{base36} /comments/{base36}/comment/{base36}", Only: "context sort depth limit after comment cId", Loose: "context sort",
				Example: "https://old.reddit.com/comments/1abc?hn=1 https://www.reddit.com/comments/1abc"},
			{Path: "/r/*/comments/{base36} /r/*/comments/{base36}/{slug} /comments/{base36}/{slug} /user/*/comments/{base36}/{slug} /gallery/{base36}", To: "/comments/$1",
				Example: "http://np.reddit.com/r/go/comments/1abc/on_tides/ https://www.reddit.com/comments/1abc"},
			{Path: "/r/*/comments/{base36}/*/{base36} /comments/{base36}/*/{base36}", To: "/comments/$1/comment/$2",
				Example: "https://www.reddit.com/r/go/comments/1abc/on_tides/c9z/?context=3 https://www.reddit.com/comments/1abc/comment/c9z?context=3"},
		},
	},
	{Hosts: "redd.it", Pages: []Page{
		{Path: "/{base36}", To: "www.reddit.com/comments/$1", Example: "http://redd.it/1abc https://www.reddit.com/comments/1abc"},
	}},
	{
		Hosts: "www.facebook.com=m.facebook.com=web.facebook.com=mbasic.facebook.com=touch.facebook.com",
		Drop: "ref fref pnref hc_ref hc_location refsrc refid referrer __cft__* __tn__ __xts__* _rdr _rdc _fb_noscript rdid share_url " +
			"notif_id notif_t comment_tracking helpref theater sfnsn",
		Pages: []Page{
			facebookWrapper,
			{Path: "/photo.php /photo", Needs: "fbid", Only: "fbid set comment_id reply_comment_id",
				Example: "http://www.facebook.com/photo.php?fbid=7&set=a.1&type=1 https://www.facebook.com/photo.php?fbid=7&set=a.1"},
		},
	},
	{Hosts: "www.instagram.com=instagr.am", Drop: "igsh ig_rid hl taken-by", Pages: []Page{
		{Path: "/share/**", Example: "https://www.instagram.com/share/p/Ab https://www.instagram.com/share/p/Ab"},
		{Path: "/reel/{id} /tv/{id} /*/p/{id} /*/reel/{id}", To: "/p/$1", Example: "https://instagram.com/reel/Cx_1/?igsh=a https://www.instagram.com/p/Cx_1"},
	}},
	{Hosts: "www.threads.com=www.threads.net", Drop: "xmt slof"},
	{Hosts: "www.linkedin.com", Drop: "trk trkInfo trackingId lipi original_referer originalSubdomain rcm midToken midSig trkEmail fromEmail refId _mSplash", Pages: []Page{
		{Path: "/pulse/article /pulse/search", Example: "https://www.linkedin.com/pulse/article?articleId=1 https://www.linkedin.com/pulse/article?articleId=1"},
		{Path: "/pulse/* /posts/*", Only: "commentUrn replyUrn dashCommentUrn dashReplyUrn", Example: "https://linkedin.com/pulse/on-tides?published=t https://www.linkedin.com/pulse/on-tides"},
		{Path: "/redir/redirect /safety/go", Target: "url", Example: "https://www.linkedin.com/safety/go?url=https%3A%2F%2Fexample.com%2Fa https://example.com/a"},
	}},
	{Hosts: "medium.com", Drop: "source sk gi ref", Pages: []Page{
		{Path: "/p/{medium}", Only: None, Example: "https://medium.com/p/0123456789ab?hn=1 https://medium.com/p/0123456789ab"},
		{Path: "/m/global-identity /m/global-identity-2", Target: "redirectUrl",
			Example: "https://medium.com/m/global-identity?redirectUrl=https%3A%2F%2Fexample.com%2Fa https://example.com/a"},
		{Path: "/feed/** /tag/** /topic/** /topics/** /search/** /me/** /m/** /u/**", Example: "https://medium.com/tag/x-0123456789ab https://medium.com/tag/x-0123456789ab"},
		{Path: "/*/{medium}", To: "/p/$1", Example: "https://medium.com/@ann/on-tides-0123456789ab#.7n8ewgkky https://medium.com/p/0123456789ab"},
	}},
	{
		Hosts: `*.medium.com towardsdatascience.com netflixtechblog.com backchannel.com uxdesign.cc uxplanet.org betterprogramming.pub
			levelup.gitconnected.com itnext.io codeburst.io blog.usejournal.com medium.freecodecamp.org=medium.freecodecamp.com
			m.signalvnoise.com blog.bitsrc.io javascript.plainenglish.io python.plainenglish.io proandroiddev.com faun.pub
			entrepreneurshandbook.co thinkgrowth.org theascent.pub betterhumans.pub bettermarketing.pub infosecwriteups.com hackernoon.com`,
		Drop: "source sk gi ref",
		Pages: []Page{
			{Path: "/{medium}", To: "medium.com/p/$1", Example: "https://ann.medium.com/on-tides-0123456789ab?gi=1 https://medium.com/p/0123456789ab"},
		},
	},
	{Hosts: `*.substack.com www.astralcodexten.com www.noahpinion.blog www.slowboring.com www.construction-physics.com
		newsletter.pragmaticengineer.com www.lennysnewsletter.com www.oneusefulthing.org www.thefp.com www.natesilver.net
		www.honest-broker.com www.experimental-history.com www.latent.space www.interconnects.ai blog.bytebytego.com
		www.thebignewsletter.com`, Drop: "r s=r s=w sd showWelcome", Pages: []Page{
		{Path: "/p/*", Only: "timestamp commentId", Example: "https://ann.substack.com/p/on-tides?publication_id=1&post_id=2 https://ann.substack.com/p/on-tides"},
	}},
	{Hosts: "open.substack.com", Pages: []Page{
		{Path: "/pub/{base36}/p/{*}", To: "$1.substack.com/p/$2", Example: "https://open.substack.com/pub/ann/p/on-tides?r=1 https://ann.substack.com/p/on-tides"},
	}},
	{Hosts: "www.tumblr.com *.tumblr.com", Drop: "source is_related_post og", Pages: []Page{
		{Path: "/post/*/embed /post/*/notes", Example: "https://ann.tumblr.com/post/12/embed https://ann.tumblr.com/post/12/embed"},
		{Path: "/post/{n}/{slug}", To: "/post/$1", Example: "http://ann.tumblr.com/post/12/on-tides https://ann.tumblr.com/post/12"},
	}},
	{Hosts: "*.blogspot.com" + forEachAlias("*.blogspot.%", blogspotEndings) + " www.righto.com *.googleblog.com", Drop: "m=0 m=1 spref", Loose: "showComment"},
	{Hosts: "*.wordpress.com", Publisher: true, Keep: "s"},
	{Hosts: "www.quora.com", Drop: "share srid ch ref"},
	{Hosts: "www.pinterest.com bsky.app mastodon.social lobste.rs dev.to news.ycombinator.com t.me=telegram.me www.patreon.com www.meetup.com"},
	{Hosts: "weibo.com", Drop: "dt_dapp"},
	{Hosts: "www.change.org", Drop: "source_location recruiter recruited_by_id"},
	{Hosts: "web.telegram.org webchat.freenode.net web.libera.chat kiwiirc.com app.element.io matrix.to outlook.live.com signal.group signal.me", Fragments: true},
}

const blogspotEndings = `ae be ca ch co.at co.id co.il co.ke co.nz co.uk co.za com.ar com.au com.br com.co com.ee com.es com.mt com.ng
	com.tr cz de dk fi fr gr hk hr hu ie in it jp kr lt mx my nl no pt ro rs ru se sg si sk tw`
