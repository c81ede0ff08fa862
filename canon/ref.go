package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/sites"
)

// refMayBeNoise is false where ref names a branch or a record.
func (f *queryFilter) refMayBeNoise() bool {
	return !f.isAPI() && (f.hasContent || !f.isScript())
}

func (f *queryFilter) isScript() bool {
	ending := f.Path[max(len(f.Path)-len(".shtml"), 0):]
	dot := strings.LastIndexByte(ending, '.')
	return dot >= 0 && sites.ScriptExtensions.Has(f.Lower(ending[dot+1:]))
}

// isAPI reports whether this looks like an API or a code forge.
func (f *queryFilter) isAPI() bool {
	return f.api.get(func() bool {
		return sites.APILabels.Has(before(sites.WithoutWWW(f.Host), '.')) || hasSegment(f.Path, sites.APISegments)
	})
}

func hasSegment(path string, names *sites.Names) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if names.Has(segment) {
			return true
		}
	}
	return false
}

// namesASource reports whether a value of ref says where the visitor came from.
func (f *queryFilter) namesASource(value string) bool {
	value = f.Lower(value)
	ending, isDomain := domainEnding(value)
	return isDomain && sites.CommonEndings.Has(ending) || sites.Sources.Has(value) || strings.HasSuffix(value, "-newsletter")
}
