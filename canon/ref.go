package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/known"
)

// refMayBeNoise is false where ref names a branch or a record.
func (f *queryFilter) refMayBeNoise() bool {
	return !f.isAPI() && (f.hasContent || !f.isScript())
}

func (f *queryFilter) isScript() bool {
	ending := f.Path[max(len(f.Path)-len(".shtml"), 0):]
	dot := strings.LastIndexByte(ending, '.')
	return dot >= 0 && known.ScriptExtensions.Has(f.Lower(ending[dot+1:]))
}

// isAPI reports whether this looks like an API or a code forge.
func (f *queryFilter) isAPI() bool {
	return f.api.get(func() bool {
		return known.APILabels.Has(before(known.WithoutWWW(f.Host), '.')) || hasSegment(f.Path, known.APISegments)
	})
}

func hasSegment(path string, names *known.Names) bool {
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
	return isDomain && known.CommonEndings.Has(ending) || known.Sources.Has(value) || strings.HasSuffix(value, "-newsletter")
}
