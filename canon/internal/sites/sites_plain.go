package sites

// plainSites are known only to serve the same pages over http and https, with or without "www.".
var plainSites = []Site{{Hosts: `
	*.github.io *.gitlab.io *.readthedocs.io *.netlify.app *.vercel.app *.pages.dev *.itch.io *.neocities.org *.bearblog.dev
	*.deviantart.com www.deviantart.com *.fandom.com *.livejournal.com *.dreamwidth.org
	api.stackexchange.com data.stackexchange.com public-api.wordpress.com archive.org substack.com www.gutenberg.org www.w3.org www.ietf.org datatracker.ietf.org www.rfc-editor.org
	www.mozilla.org developer.mozilla.org blog.mozilla.org hacks.mozilla.org addons.mozilla.org bugzilla.mozilla.org
	www.eff.org www.gnu.org www.fsf.org www.kernel.org git.kernel.org lore.kernel.org lkml.org lwn.net www.phoronix.com distrowatch.com
	www.debian.org lists.debian.org www.freebsd.org www.openbsd.org undeadly.org marc.info ubuntu.com www.postgresql.org www.sqlite.org
	www.python.org docs.python.org peps.python.org pypi.org go.dev golang.org pkg.go.dev www.rust-lang.org
	blog.rust-lang.org doc.rust-lang.org docs.rs crates.io nodejs.org www.npmjs.com www.ruby-lang.org rubygems.org www.php.net
	www.haskell.org llvm.org webkit.org v8.dev web.dev kubernetes.io www.docker.com hub.docker.com github.blog about.gitlab.com
	www.apple.com developer.apple.com support.apple.com blog.google research.google sites.google.com code.google.com
	bugs.chromium.org blog.chromium.org developer.android.com openai.com www.anthropic.com stripe.com www.cloudflare.com
	www.ycombinator.com blog.ycombinator.com www.indiehackers.com slashdot.org marketplace.visualstudio.com code.visualstudio.com
	dl.acm.org queue.acm.org cacm.acm.org ieeexplore.ieee.org papers.ssrn.com journals.plos.org www.pnas.org openreview.net
	pmc.ncbi.nlm.nih.gov pubmed.ncbi.nlm.nih.gov www.biorxiv.org www.medrxiv.org link.springer.com onlinelibrary.wiley.com
	www.jstor.org www.researchgate.net www.nber.org eprint.iacr.org www.usenix.org plato.stanford.edu
	www.nasa.gov www.jpl.nasa.gov apod.nasa.gov www.esa.int www.spacex.com www.tesla.com www.whitehouse.gov www.sec.gov www.cdc.gov
	www.justice.gov www.ftc.gov www.eia.gov www.gov.uk www.who.int ourworldindata.org www.pewresearch.org
	paulgraham.com danluu.com jvns.ca www.joelonsoftware.com blog.codinghorror.com martinfowler.com daringfireball.net stratechery.com
	www.schneier.com gwern.net www.lesswrong.com slatestarcodex.com marginalrevolution.com waitbutwhy.com simonwillison.net
	www.scottaaronson.com scottaaronson.blog www.johndcook.com www.troyhunt.com drewdevault.com apenwarr.ca www.bunniestudios.com www.pagetable.com languagelog.ldc.upenn.edu esr.ibiblio.org
	blogs.msdn.microsoft.com citeseerx.ist.psu.edu hn.algolia.com dmitry.gr www.pouet.net www.lexaloffle.com www.folklore.org
	css-tricks.com www.smashingmagazine.com alistapart.com www.freecodecamp.org codepen.io jsfiddle.net observablehq.com
	www.slideshare.net speakerdeck.com www.scribd.com pastebin.com www.kaggle.com www.coursera.org www.khanacademy.org
	www.instructables.com www.raspberrypi.org www.openstreetmap.org tvtropes.org www.urbandictionary.com www.snopes.com
	www.smbc-comics.com explosm.net theoatmeal.com www.liveleak.com www.mixcloud.com gfycat.com giphy.com i.redd.it v.redd.it
	pbs.twimg.com *.media.tumblr.com *.staticflickr.com *.bp.blogspot.com www.nfl.com www.nba.com www.mlb.com
`}}
