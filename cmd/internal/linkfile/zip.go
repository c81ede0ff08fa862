package linkfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"
)

const (
	maxMembers   = 100_000
	maxDirectory = 320 * maxMembers // bytes, which archive/zip holds in memory
)

var errTooManyMembers = fmt.Errorf("the ZIP archive has more than %d members", maxMembers)

// budgetedFile fails once a number of bytes have been read.
type budgetedFile struct {
	io.ReaderAt
	left int64
}

func (f *budgetedFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.left -= int64(len(p)); f.left < 0 {
		return 0, errTooManyMembers
	}
	return f.ReaderAt.ReadAt(p, offset)
}

// readZIP reads each member in place. One that holds no list of links is left out, and its Source says why.
func readZIP(file Sized, opts Options, emit func(Record) error) (sources []Source, err error) {
	members, err := listMembers(file)
	if err != nil {
		return nil, err
	}
	found := false
	for _, member := range members {
		in := &input{Options: opts, name: member.Name, sink: emit, source: Source{Member: member.Name}}
		err := in.readMember(member, len(members) == 1)
		if unread := unreadError(""); errors.Is(err, errNoLinks) || errors.As(err, &unread) {
			in.source = Source{Member: member.Name, LeftOut: err.Error()}
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", member.Name, err)
		}
		sources, found = append(sources, in.source), found || in.hasLink || in.isEmpty && in.head != ""
	}
	if i := slices.IndexFunc(sources, func(s Source) bool { return s.LeftOut != "" }); i >= 0 && !found {
		return nil, fmt.Errorf("no file in the ZIP archive has links; %s: %s", sources[i].Member, sources[i].LeftOut)
	}
	return sources, nil
}

func listMembers(file Sized) ([]*zip.File, error) {
	directory := &budgetedFile{file, maxDirectory}
	archive, err := zip.NewReader(directory, file.Size())
	directory.left = math.MaxInt64 // the members are read through it too
	switch {
	case errors.Is(err, errTooManyMembers) || err == nil && len(archive.File) > maxMembers:
		return nil, errTooManyMembers
	case err != nil:
		return nil, fmt.Errorf("the ZIP archive is damaged or cut short: %w", err)
	}
	var packed uint64
	for _, member := range archive.File {
		switch packed += member.CompressedSize64; {
		case packed > uint64(file.Size()):
			return nil, errors.New("the ZIP archive's members overlap")
		case member.Flags&1 != 0:
			return nil, errors.New("the ZIP archive is encrypted: unpack it first")
		case member.Name == "[Content_Types].xml" || member.Name == "mimetype":
			return nil, errWorkbook
		}
	}
	return slices.DeleteFunc(archive.File, func(member *zip.File) bool {
		return member.FileInfo().IsDir() || strings.HasPrefix(member.Name, "__MACOSX/") || strings.HasPrefix(path.Base(member.Name), ".")
	}), nil
}

func (in *input) readMember(member *zip.File, alone bool) error {
	if _, err := member.Open(); err != nil {
		return err
	}
	in.open = func() io.Reader {
		r, _ := member.Open() // it has opened before, and needs no closing
		return r
	}
	switch err := in.recognise(); {
	case errors.As(err, new(*OptionError)) && !textFile().MatchString(in.extension()):
		return unreadError("no text")
	case err != nil:
		return err
	case in.format.name == "csv" && passwordColumn().MatchString(in.head):
		// Safari's export has its saved logins beside its bookmarks.
		return unreadError("a list of passwords")
	case in.format.name == "html" && in.Format == "" && !alone && !isBookmarkHTML(in.head):
		return unreadError("a web page, and no list of bookmarks")
	}
	return in.read()
}

var (
	textFile       = lazyRegexp(`^\.(txt|[ct]sv|jsonl?|html?|xml|rss|atom|opml|md)$`)
	passwordColumn = lazyRegexp(`(?i)^[^\n]*[,;_]"?password"?[,;\r\n]`)
)
