package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// archive packs the command and the extension, as a zip file for Windows and a tar file for the others.
func (p *packer) archive(b build) error {
	dir := p.path("archive-" + b.target.String())
	if err := copyInto(dir, b.path(b.Command), b.path(b.Extension), b.path(noticesName)); err != nil {
		return err
	}
	suffix, write := ".tar.gz", writeTar
	if b.target.goos == "windows" {
		suffix, write = ".zip", writeZip
	}
	var archive bytes.Buffer
	if err := write(&archive, os.DirFS(dir)); err != nil {
		return err
	}
	name := fmt.Sprintf("canonurl-%s-%s%s", b.Version, b.target, suffix)
	return os.WriteFile(filepath.Join(p.packages(), name), archive.Bytes(), 0o666)
}

func writeZip(w io.Writer, files fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func writeTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
}
