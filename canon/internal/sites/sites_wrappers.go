package sites

// wrapper is a site whose path redirects to the URL in one of the target parameters.
func wrapper(hosts, path, target, example string) Site {
	return Site{Hosts: hosts, Pages: []Page{{Path: path, Target: target, Example: example + " https://example.com/a"}}}
}

var facebookWrapper = Page{Path: "/l.php", Target: "u", Drop: "h",
	Example: "https://l.facebook.com/l.php?u=https%3A%2F%2Fexample.com%2Fa&h=AT https://example.com/a"}

// wrappers holds the hosts that only redirect. Google, Facebook, LinkedIn and YouTube have theirs among their pages.
var wrappers = []Site{
	wrapper("*.cdn.ampproject.org cdn.ampproject.org", "/c/s/{rest} /v/s/{rest}", RestOfPath, "https://example-com.cdn.ampproject.org/v/s/example.com/a?amp_js_v=0.1"),
	{Hosts: "l.facebook.com lm.facebook.com l.messenger.com", Pages: []Page{facebookWrapper}},
	wrapper("l.instagram.com l.threads.net l.threads.com", "/", "u", "https://l.instagram.com/?u=https%3A%2F%2Fexample.com%2Fa&e=AT"),
	wrapper("*.safelinks.protection.outlook.com", "/", "url", "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fexample.com%2Fa&data=05"),
	wrapper("out.reddit.com", "/**", "url", "https://out.reddit.com/t3_1abc?url=https%3A%2F%2Fexample.com%2Fa&token=AQ"),
	wrapper("duckduckgo.com", "/l", "uddg", "https://duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.com%2Fa&rut=1"),
	wrapper("steamcommunity.com", "/linkfilter", "url u", "https://steamcommunity.com/linkfilter/?url=https://example.com/a"),
	wrapper("vk.com=m.vk.com", "/away.php", "to", "https://vk.com/away.php?to=https%3A%2F%2Fexample.com%2Fa"),
	wrapper("t.umblr.com", "/redirect", "z", "https://t.umblr.com/redirect?z=https%3A%2F%2Fexample.com%2Fa&t=Nj"),
	wrapper("href.li", "/", WholeQuery, "https://href.li/?https://example.com/a"),
	wrapper("www.googleadservices.com", "/pagead/aclk", "adurl", "https://www.googleadservices.com/pagead/aclk?sa=L&adurl=https://example.com/a"),
	wrapper("go.skimresources.com go.redirectingat.com", "/", "url", "https://go.skimresources.com/?id=1X&url=https%3A%2F%2Fexample.com%2Fa"),
	wrapper("redirect.viglink.com", "/", "u", "http://redirect.viglink.com?key=1&u=https%3A%2F%2Fexample.com%2Fa"),
	wrapper("click.linksynergy.com", "/deeplink", "murl", "https://click.linksynergy.com/deeplink?id=1&murl=https%3A%2F%2Fexample.com%2Fa"),
	wrapper("www.awin1.com", "/cread.php", "ued", "https://www.awin1.com/cread.php?awinmid=1&ued=https%3A%2F%2Fexample.com%2Fa"),
	wrapper("slack-redir.net", "/link", "url", "https://slack-redir.net/link?url=https%3A%2F%2Fexample.com%2Fa"),
}
