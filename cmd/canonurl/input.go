package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

// inputFlags say how to read the files that a verb takes links from.
type inputFlags struct {
	linkfile.Options
	table       string // of an input that is an SQLite database
	likelyTable string // the one to read if none is named and several have links
}

func addInputFlags(cmd *cobra.Command) *inputFlags {
	in := &inputFlags{likelyTable: "links"}
	flags := cmd.Flags()
	flags.StringVar(&in.Column, "column", "", "name or number of the input's URL column (default: found by header or content)")
	flags.StringVar((*string)(&in.Format), "format", "", "lines, csv, tsv, json, jsonl or html (default: found by content)")
	flags.StringVar(&in.Encoding, "encoding", "", "such as windows-1252 (default: UTF-8, or as a byte-order mark says)")
	flags.StringVar(&in.table, "from-table", "", "table to read when the input is an SQLite database (default: the one with links)")
	return in
}

// read calls emit for each entry of each file; "-" is standard input.
func (in *inputFlags) read(cmd *cobra.Command, paths []string, emit func(linkfile.Record) error) error {
	if err := in.check(paths); err != nil {
		return err
	}
	for _, path := range paths {
		if err := in.readFile(cmd.Context(), cmd, path, emit); err != nil {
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

func (in *inputFlags) readFile(ctx context.Context, cmd *cobra.Command, path string, emit func(linkfile.Record) error) error {
	r, size := cmd.InOrStdin(), int64(-1)
	if path != "-" {
		if isDatabase(path) {
			return in.readTable(ctx, cmd, path, emit)
		}
		file, err := os.Open(path)
		if err != nil {
			return errors.Unwrap(err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			size = info.Size()
		}
		r = file
	}
	r = interruptible(ctx, r)
	if path != "-" || !isTerminal(cmd.InOrStdin()) {
		bar := newProgress(cmd, inputName(path), size, progressbar.OptionShowBytes(true))
		defer bar.Close()
		r = io.TeeReader(r, bar)
	}
	err := linkfile.Read(r, path, in.Options, emit)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	return err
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
