package sites

var videoAndMusic = []Site{
	{
		Hosts: "www.youtube.com=m.youtube.com=www.youtube-nocookie.com",
		Drop:  "feature si pp source_ve_path ab_channel app nomobile embeds_*",
		Pages: []Page{
			{Path: "/watch", Needs: "v", Only: "v list t start end lc google_comment_id clip clipt playlist", Loose: "list t start end lc",
				Example: "http://m.youtube.com/watch?v=AAAAbbbb111&t=9&hd=1&index=2&list=PL1 https://www.youtube.com/watch?list=PL1&t=9&v=AAAAbbbb111"},
			{Path: "/embed/{video} /shorts/{video} /live/{video} /v/{video} /watch/{video}", To: "/watch?v=$1",
				Example: "https://www.youtube-nocookie.com/embed/AAAAbbbb111?rel=0 https://www.youtube.com/watch?v=AAAAbbbb111"},
			{Path: "/redirect", Target: "q",
				Example: "https://www.youtube.com/redirect?event=x&q=https%3A%2F%2Fexample.com%2Fa https://example.com/a"},
		},
	},
	{Hosts: "youtu.be", Drop: "feature si pp", Pages: []Page{
		{Path: "/{video}", To: "www.youtube.com/watch?v=$1", Example: "https://youtu.be/AAAAbbbb111?si=x&t=5 https://www.youtube.com/watch?t=5&v=AAAAbbbb111"},
	}},
	{Hosts: "music.youtube.com", Drop: "feature si"},
	{Hosts: "vimeo.com", Drop: "share fl fe ref embedded source owner", Pages: []Page{
		{Path: "/channels/*/{n} /groups/*/videos/{n} /m/{n}", To: "/$1", Example: "http://vimeo.com/channels/staffpicks/123 https://vimeo.com/123"},
	}},
	{Hosts: "player.vimeo.com", Pages: []Page{
		{Path: "/video/{n}", To: "vimeo.com/$1", Example: "https://player.vimeo.com/video/123 https://vimeo.com/123"},
	}},
	{Hosts: "www.dailymotion.com", Pages: []Page{
		{Path: "/video/*", Only: "playlist start", Example: "http://dailymotion.com/video/x7abc?search_algo=2 https://www.dailymotion.com/video/x7abc"},
	}},
	{Hosts: "www.twitch.tv=m.twitch.tv clips.twitch.tv", Drop: "tt_content tt_medium sr"},
	{Hosts: "www.tiktok.com", Drop: "_d _r _t embed_source refer referer_url u_code is_from_webapp is_copy_url sender_device web_id", Pages: []Page{
		{Path: "/*/video/{n}", Only: "comment_id cid", Example: "https://www.tiktok.com/@ann/video/71?lang=en&q=cat https://www.tiktok.com/@ann/video/71"},
	}},
	{Hosts: "www.bilibili.com=m.bilibili.com search.bilibili.com space.bilibili.com",
		Drop: "buvid msource plat_id seid share_* spm_id_from from_spmid from_source timestamp unique_k vd_source"},
	{Hosts: "www.ted.com", Pages: []Page{
		{Path: "/talks/browse", Example: "https://www.ted.com/talks/browse?sort=new https://www.ted.com/talks/browse?sort=new"},
		{Path: "/talks/*", Only: "language subtitle t", Example: "http://www.ted.com/talks/on_tides?source=facebook https://www.ted.com/talks/on_tides"},
	}},
	{Hosts: "www.netflix.com movies.netflix.com", Drop: "tctx trackId trkid strkid strackid"},
	{Hosts: "www.imdb.com=m.imdb.com", Drop: "ref_ pf_rd_*"},
	{Hosts: "open.spotify.com", Drop: "si dl_branch nd dlsi", Pages: []Page{
		{Path: "/intl-{id}/{id}/{id}", To: "/$2/$3", Example: "https://open.spotify.com/intl-de/track/0aB?si=1 https://open.spotify.com/track/0aB"},
	}},
	{Hosts: "soundcloud.com=m.soundcloud.com", Drop: "si ref"},
	{Hosts: "bandcamp.com *.bandcamp.com", Drop: "from search_item_id search_item_type search_match_part search_page_id search_page_no search_rank search_sig"},
	{Hosts: "www.flickr.com=m.flickr.com=secure.flickr.com", Pages: []Page{
		{Path: "/photos/tags/** /photos/*/tags/**", Example: "http://flickr.com/photos/tags/2012/in/x https://www.flickr.com/photos/tags/2012/in/x"},
		{Path: "/photos/{*}/{n}/in/* /photos/{*}/{n}/in/*/lightbox /photos/{*}/{n}/lightbox", To: "/photos/$1/$2",
			Example: "http://www.flickr.com/photos/ann/689/in/photostream/ https://www.flickr.com/photos/ann/689"},
	}},
	{Hosts: "imgur.com=m.imgur.com i.imgur.com", Fragments: true},
	{Hosts: "www.quickmeme.com=m.quickmeme.com"},
	{Hosts: "qkme.me", Pages: []Page{
		{Path: "/{base36}", To: "www.quickmeme.com/meme/$1", Example: "http://qkme.me/3abc https://www.quickmeme.com/meme/3abc"},
	}},
	{Hosts: "xkcd.com=m.xkcd.com what-if.xkcd.com"},
}
