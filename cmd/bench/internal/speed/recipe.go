package speed

import (
	"net/url"
	"strings"
)

// Recipe is the baseline: the key that a Go developer writes with net/url.
func Recipe(raw string) string {
	u, err := url.Parse(raw)
	if err != nil {
		return raw
	}
	u.Host = strings.ToLower(u.Host)
	u.Path = strings.TrimSuffix(u.Path, "/")
	u.Fragment = ""
	if u.RawQuery != "" {
		query := u.Query()
		for name := range query {
			if strings.HasPrefix(name, "utm_") || name == "fbclid" || name == "gclid" || name == "ref" {
				query.Del(name)
			}
		}
		u.RawQuery = query.Encode()
	}
	return u.String()
}
