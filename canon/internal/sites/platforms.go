package sites

import "strings"

var (
	// PlatformParameters are all that IsPlatformTracker can accept.
	PlatformParameters = words(`source gi sk m=0 m=1 spref`)
	mediumTrackers     = words(`source gi sk`)
)

// IsPlatformTracker recognizes Medium's and Blogger's trackers on a blog's own domain, by the shape of a post's path.
func IsPlatformTracker(path, name string) bool {
	if mediumTrackers.Has(name) {
		ending := path[max(len(path)-len("x-0123456789ab"), 0):]
		return strings.Contains(ending, "-") && mediumID(ending) != "" && !isUUID(path[max(len(path)-36, 0):])
	}
	return len(path) > len("/2020/01/.html") && isYear(path[1:5]) && path[5] == '/' && path[8] == '/' && strings.HasSuffix(path, ".html")
}
