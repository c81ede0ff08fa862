package sites

// HostlessSchemes are the schemes in real use without "//". Any other word before a colon is prose.
var HostlessSchemes = words(`
	about acct at bitcoin blob callto chrome cid data did doi ethereum facetime feed file geo im info intent ipfs ipns irc
	isbn jar javascript jdbc ldap magnet mailto maps matrix mid news nostr payto pkg place sip sips skype sms spotify steam
	tag tel urn uuid view-source webcal xmpp
`)

// CommonEndings are the top-level domains that mark bare text as a domain.
var CommonEndings = words(`
	com org net edu gov mil int info biz io co dev app ai me tv fm xyz tech blog news site online cloud club page shop
	store social email link press media wiki world today live studio design digital network systems tools gg ly eu
	uk de fr nl be ch at it es pt se no dk fi ie cz sk hu ro gr ru ua tr il ca us mx br ar cl au nz jp cn kr tw hk sg in za
`)

// FileExtensions are no top-level domains, so "main.go:12" and "node.js/express" are no URLs.
var FileExtensions = words(`
	go js ts jsx tsx mjs rb php cpp hpp cs kt swift lua sql html htm css json xml yaml yml toml ini conf txt log csv pdf
	doc docx xls xlsx png jpg jpeg gif svg exe dll jar tar gz
	java scala dart vue svelte scss sass less hs ex exs erl clj jl zig nim proto gradle lock ipynb rst tex bin onnx pth
`)

// SharedEndings are top-level domains and file extensions alike.
var SharedEndings = words(`org app ai pt in cl py rs md sh pl pm cc ml mk tf so ps am ac zip mov`)

// FileStems are what people call such files.
var FileStems = words(`
	notes note todo todos tasks inbox journal agenda diary readme index init config main test tests setup untitled
	model weights checkpoint ckpt best last final epoch logo icon icons design drawing makefile configure manifest requirements input
	lib data dataset train embeddings policy yolo resnet
`)

// ScriptExtensions end the paths on which a lone "ref" is likely to name a record.
var ScriptExtensions = words(`php php3 php4 php5 asp aspx ashx jsp jspx cfm cgi pl do`)

// APILabels start the hosts of APIs and code forges, where "ref" names a branch.
var APILabels = words(`api apis git gitlab gitea forge code raw ghe github scm stash bitbucket gerrit`)

// APISegments mark their paths.
var APISegments = words(`api - tree blob raw repos`)
