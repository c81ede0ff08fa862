package canon

import (
	"strings"

	"github.com/canonurl/canonurl/canon/internal/ids"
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
		return sites.APILabels.Has(before(sites.WithoutWWW(f.Host), '.')) || hasAPISegment(f.Path)
	})
}

func hasAPISegment(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if sites.APISegments.Has(segment) || ids.IsVersion(segment) {
			return true
		}
	}
	return false
}

// namesASource reports whether a value of ref says where the visitor came from.
func (f *queryFilter) namesASource(value string) bool {
	value = f.Lower(value)
	return endsInAny(value, sites.PublicationEndings) || sites.Sources.Has(value) || namesASite(value)
}

// namesASite tells the address that a Ghost blog appends from a file or a version: "install.sh" is no site, "weekly.example.sh" is.
func namesASite(value string) bool {
	name, hasSlash := strings.CutSuffix(value, "/")
	ending, isDomain := domainEnding(name)
	return isDomain && (sites.CommonEndings.Has(ending) || (hasSlash || strings.Count(name, ".") > 1) && !sites.FileExtensions.Has(ending) && ending != "md")
}
