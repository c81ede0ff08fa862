package main

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// source is the checkout to build, and the version that it gets.
type source struct{ root, version string }

// versionForm allows what Go, npm and Python all accept. Python spells 1.2.0-rc.1 as 1.2.0rc1.
var versionForm = regexp.MustCompile(`^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-(alpha|beta|rc)\.(0|[1-9]\d*))?([-.]dev\.(0|[1-9]\d*))?$`)

func findSource(ctx context.Context, version string) (source, error) {
	root, err := runTool(ctx, "", nil, "go", "list", "-f", "{{.Module.Dir}}", "github.com/canonurl/canonurl/cmd/release")
	if err != nil {
		return source{}, err
	}
	if version == "" {
		// git fails where there is no tag or no repository, and both mean that nothing was released.
		description, _ := runTool(ctx, root, nil, "git", "--git-dir=.git", "describe", "--tags", "--long", "--dirty", "--match", "v[0-9]*")
		version = versionOf(description)
	}
	version = strings.TrimPrefix(version, "v")
	if !versionForm.MatchString(version) {
		return source{}, fmt.Errorf("%q is not a version for both pip and npm: give --version as 1.2.0, or 1.2.0-rc.1 with alpha, beta or rc", version)
	}
	return source{root, version}, nil
}

var descriptionForm = regexp.MustCompile(`^v(.*?)(\d+)-(\d+)-g[0-9a-f]+(-dirty)?$`)

// versionOf reads what "git describe --long" printed. Only a clean checkout of a tag gets the tag's version.
// Three commits after v1.2.0 is 1.2.1-dev.3, which sorts between that release and the next.
func versionOf(description string) string {
	match := descriptionForm.FindStringSubmatch(description)
	if match == nil {
		return "0.0.0-dev.0"
	}
	stem, lastNumber, commits, dirty := match[1], match[2], match[3], match[4] != ""
	if commits == "0" && !dirty {
		return stem + lastNumber
	}
	last, _ := strconv.Atoi(lastNumber) // the pattern matched digits
	separator := "-"
	if strings.Contains(stem, "-") {
		separator = "."
	}
	return fmt.Sprintf("%s%d%sdev.%s", stem, last+1, separator, commits)
}
