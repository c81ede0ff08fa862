package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/internal/linkdb"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

// inputFlags say how to read the files that a verb takes links from.
type inputFlags struct {
	linkfile.Options
	table       string // of an input that is an SQLite database
	likelyTable string // the one to read if none is named and several have links
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	in := &inputFlags{Options: linkfile.Options{Paths: true}, likelyTable: "links"}
	flags := cmd.Flags()
	flags.StringVar(&in.Column, "column", "", "where the input's URLs are: a column's name or number, or a JSON path (default: found by name or content)")
	flags.StringVar(&in.Format, "format", "", strings.Join(linkfile.FormatNames(), ", ")+" (default: found by content)")
	flags.StringVar(&in.Encoding, "encoding", "", "such as windows-1252 (default: UTF-8, or as the file declares)")
	flags.StringVar(&in.table, "from-table", "", "table to read when the input is an SQLite database (default: the one with links)")
	return in
}

// read calls emit for each entry of each file; "-" is standard input.
func (in *inputFlags) read(cmd *cobra.Command, paths []string, emit func(linkfile.Record) error) error {
	if err := in.check(paths); err != nil {
		return err
	}
	for _, path := range paths {
		if _, err := in.readPath(cmd.Context(), cmd, path, emit); err != nil {
			return fmt.Errorf("%s: %w", inputName(path), err)
		}
	}
	return nil
}

// check finds what is wrong with the flags or paths before any work is done.
func (in *inputFlags) check(paths []string) error {
	for _, path := range paths {
		if path == "-" {
			continue
		}
		if info, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		} else if info.IsDir() {
			return fmt.Errorf("%s: a folder, not a file", path)
		}
	}
	if err := in.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

func isDatabase(path string) bool { return path != "-" && linkdb.IsDatabase(path) }

func (in *inputFlags) readPath(ctx context.Context, cmd *cobra.Command, path string, emit func(linkfile.Record) error) (sources []linkfile.Source, err error) {
	if !isDatabase(path) {
		sources, err = in.readFile(ctx, cmd, path, emit)
		return sources, adviseOnInput(err)
	}
	err = in.withTable(ctx, path, func(table linkdb.Table) error {
		sources = []linkfile.Source{{Format: "SQLite", Field: table.Name + "." + table.Column}}
		bar := newProgress(cmd, path, -1)
		defer bar.Close()
		return table.Read(ctx, func(r linkfile.Record) error {
			_ = bar.Add(1)
			return emit(r)
		})
	})
	return sources, err
}

// withTable calls use with the table of links in an SQLite file, and leaves the file as it is.
func (in *inputFlags) withTable(ctx context.Context, path string, use func(linkdb.Table) error) error {
	// A writable connection would merge a log into the file. Where there is none, a read-only one would leave an empty one behind.
	mode := readWrite
	target, _ := filepath.EvalSymlinks(path)
	for _, log := range []string{"-wal", "-journal"} {
		if _, err := os.Stat(target + log); err == nil {
			mode = readOnly
		}
	}
	db, err := openDatabase(ctx, path, mode)
	if err != nil {
		return err
	}
	defer db.Close()
	table, err := linkdb.Find(ctx, db, linkdb.Options{Table: in.table, LikelyTable: in.likelyTable, Column: in.Column})
	if err != nil {
		return adviseOnInput(err)
	}
	return use(table)
}

func (in *inputFlags) readFile(ctx context.Context, cmd *cobra.Command, path string, emit func(linkfile.Record) error) ([]linkfile.Source, error) {
	r, size := cmd.InOrStdin(), int64(-1)
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, errors.Unwrap(err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
		r = file
	}
	if isTerminal(r) {
		return linkfile.Read(interruptible(ctx, r), path, in.Options, emit)
	}
	bar := newProgress(cmd, inputName(path), size, progressbar.OptionShowBytes(true))
	defer bar.Close()
	if file, ok := r.(io.ReaderAt); ok && size > 0 {
		return linkfile.Read(io.NewSectionReader(watchedFile{ctx, file, bar}, 0, size), path, in.Options, emit)
	}
	return linkfile.Read(io.TeeReader(interruptible(ctx, r), bar), path, in.Options, emit)
}

// adviseOnInput adds the flag that settles a problem with an input.
func adviseOnInput(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	open, ok := errors.AsType[*linkfile.OptionError](err)
	if !ok {
		return err
	}
	flag := map[string]string{"Format": "--format", "Column": "--column", "Encoding": "--encoding", "Table": "--from-table"}[open.Option]
	if len(open.Values) > 0 {
		return fmt.Errorf("%w: pass %s %s", err, flag, strings.Join(open.Values, " or "+flag+" "))
	}
	if len(open.Places) == 0 {
		return fmt.Errorf("%w: name the right one with %s", err, flag)
	}
	var places strings.Builder
	table := tabwriter.NewWriter(&places, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n  PATH\tLINKS\tEXAMPLE\n  %s", strings.Join(open.Places, "\n  "))
	_ = table.Flush() // a Builder cannot fail
	return fmt.Errorf("%w: pass %s with one of these paths, or with a field's name to read it wherever it is%s", err, flag, places.String())
}

func inputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// interruptible reads ahead from r, and lets a blocked read end with ctx.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	reader, writer := io.Pipe()
	stop := context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(writer, r)
		writer.CloseWithError(err)
	}()
	return reader
}
