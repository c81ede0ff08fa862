package whatwg

// IsPlainPath reports whether in is a path from the root that parsing leaves alone, with no escape, query or fragment.
func IsPlainPath(in string) bool { return in != "" && in[0] == '/' && marksIn(in)&^Upper == 0 }
