package known

import "strings"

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
	for size := len("/index.htm"); size <= min(len("/default.html"), len(path)); size++ {
		if ending := path[len(path)-size:]; ending[0] == '/' && indexFiles.Has(ending[1:]) {
			return size
		}
	}
	return 0
}
