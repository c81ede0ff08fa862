package sites

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ascii"
)

// VariantLabel returns the length of the label and dot at the start of host that name another edition
// of the same site, or 0.
func VariantLabel(host string) int {
	switch {
	case strings.HasPrefix(host, "m."):
		return len("m.")
	case strings.HasPrefix(host, "amp."):
		return len("amp.")
	case strings.HasPrefix(host, "mobile."):
		return len("mobile.")
	case strings.HasPrefix(host, "www1."), strings.HasPrefix(host, "www2."), strings.HasPrefix(host, "www3."):
		return len("www1.")
	}
	return 0
}

var indexFiles = words(`
	index.html index.htm index.shtml index.xhtml index.php index.asp index.aspx index.jsp index.cfm
	default.html default.htm default.asp default.aspx Default.aspx Default.asp
`)

// IndexFile returns the length of the slash and file at the end of path that a server shows for a folder, or 0.
func IndexFile(path string) int {
	n := len(path)
	if n < len("/index.htm") {
		return 0
	}
	dot := n - len(".htm") - ascii.Bit(path[n-len(".html")] == '.') - 2*ascii.Bit(path[n-len(".shtml")] == '.')
	if stemEnd := path[dot-2 : dot]; stemEnd != "ex" && stemEnd != "lt" { // as in nearly every path
		return 0
	}
	if slash := strings.LastIndexByte(path, '/'); indexFiles.Has(path[slash+1:]) {
		return n - slash
	}
	return 0
}

var secondLevels = words(`co com org net gov edu ac or ne go`)

// IsDomain reports whether host is more than an ending such as "me" or "com.au".
func IsDomain(host string) bool {
	first, rest, _ := strings.Cut(host, ".")
	return first != "" && rest != "" && (len(rest) != len("au") || !secondLevels.Has(first))
}
