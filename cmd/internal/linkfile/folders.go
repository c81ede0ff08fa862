package linkfile

import (
	"fmt"
	"strings"
)

// folders holds the path of each open folder, such as "Reading" and "Reading/Later".
type folders []string

func (f *folders) enter(name string, line int) error {
	path := strings.TrimPrefix(f.path()+"/"+name, "/")
	switch {
	case len(*f) == maxDepth:
		return fmt.Errorf("line %d: folders are %w", line, errTooDeep)
	case len(path) > maxFolder:
		return fmt.Errorf("line %d: a folder's path is longer than %d bytes", line, maxFolder)
	}
	*f = append(*f, path)
	return nil
}

func (f *folders) leave() { *f = (*f)[:max(0, len(*f)-1)] }

func (f *folders) path() string {
	if len(*f) == 0 {
		return ""
	}
	return (*f)[len(*f)-1]
}

// folderName shortens a heading or an outline's text, which may be a whole paragraph.
func folderName(text string) string { return fmt.Sprintf("%.100s", text) }
