package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// packer makes packages in a work folder, and moves them out once all are made.
type packer struct {
	source source
	python string
	work   string
}

// newPacker finds the packing tools first, so that a missing one shows before minutes of compiling.
func newPacker(ctx context.Context, source source, out string) (*packer, error) {
	if _, err := exec.LookPath("npm"); err != nil {
		return nil, errors.New("packing needs npm on the PATH; --unpacked does without")
	}
	python, err := findPython(ctx)
	if err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp(out, ".work") // on the same disk as out, for the move
	if err != nil {
		return nil, err
	}
	p := &packer{source, python, work}
	return p, os.Mkdir(p.packages(), 0o777)
}

// findPython returns a Python that can build a wheel without fetching anything.
func findPython(ctx context.Context) (string, error) {
	const check = "import setuptools, pip; setuptools.Distribution().get_command_class('bdist_wheel')"
	for _, python := range []string{"python3", "/usr/bin/python3", "python"} {
		if _, err := runTool(ctx, "", nil, python, "-c", check); err == nil {
			return python, nil
		}
	}
	return "", errors.New("packing needs Python with pip, setuptools and wheel (python3 -m pip install setuptools wheel); --unpacked does without")
}

func (p *packer) close()                  { os.RemoveAll(p.work) }
func (p *packer) path(name string) string { return filepath.Join(p.work, name) }
func (p *packer) packages() string        { return p.path("packages") }

// stage copies a wrapper's source to the work folder, since packing tools write beside it.
func (p *packer) stage(language, name string) (string, error) {
	dir := p.path(name)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(p.source.root, "sqlfunc", "loadable", language))); err != nil {
		return "", err
	}
	// An earlier "pip install" of the source folder leaves its binaries here.
	return dir, os.RemoveAll(filepath.Join(dir, "build"))
}

func (p *packer) wheel(ctx context.Context, b build) error {
	dir, err := p.stage("python", "python-"+b.target.String())
	if err != nil {
		return err
	}
	_, err = runTool(ctx, dir, []string{"CANONURL_BINARIES=" + b.dir}, p.python,
		"-m", "pip", "wheel", "--no-build-isolation", "--no-index", "--no-deps", "--wheel-dir", p.packages(), ".")
	return err
}

// npm makes one package with every build's extension. It then installs from one file, with no registry.
func (p *packer) npm(ctx context.Context, builds []build) error {
	dir, err := p.stage("node", "node")
	if err != nil {
		return err
	}
	for _, b := range builds {
		if err := copyInto(filepath.Join(dir, "lib", b.target.node), b.path(b.Extension), b.path(noticesName)); err != nil {
			return err
		}
	}
	if _, err := runTool(ctx, dir, nil, "npm", "pkg", "set", "version="+p.source.version); err != nil {
		return err
	}
	_, err = runTool(ctx, dir, nil, "npm", "pack", "--pack-destination", p.packages())
	return err
}

// copyInto copies files, with their permissions, to a folder, which it makes if need be.
func copyInto(dir string, files ...string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(file)), data, info.Mode()); err != nil {
			return err
		}
	}
	return nil
}

// deliver moves the packages to out, and lists them with their checksums, there and in the report.
func (p *packer) deliver(out string, report io.Writer) error {
	entries, err := os.ReadDir(p.packages())
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range entries {
		path := filepath.Join(p.packages(), entry.Name())
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), entry.Name())
		if err := os.Rename(path, filepath.Join(out, entry.Name())); err != nil {
			return err
		}
	}
	fmt.Fprint(report, sums.String())
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o666)
}
