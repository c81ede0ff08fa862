package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/importer"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

const (
	batchRows  = 5000
	batchBytes = 4 << 20
)

// importJob reads and keys on one core while it writes on another.
type importJob struct {
	cmd    *cobra.Command
	open   func(context.Context) (importer.Target, error)
	report importReport

	target  importer.Target // opened at the first record, so that an unreadable file creates nothing
	batches chan []importer.Row
	batch   []importer.Row
	size    int
	key     []byte
}

func newImportJob(cmd *cobra.Command, open func(context.Context) (importer.Target, error)) *importJob {
	return &importJob{cmd: cmd, open: open, report: newImportReport(cmd), batches: make(chan []importer.Row, 1)}
}

func (j *importJob) run(input *inputFlags, paths []string) error {
	defer func() {
		if j.target != nil {
			_ = j.target.Close() // by now it has committed, or there is a better error
		}
	}()
	group, ctx := errgroup.WithContext(j.cmd.Context())
	group.Go(func() error {
		defer close(j.batches)
		return j.read(ctx, input, paths)
	})
	group.Go(func() error {
		for batch := range j.batches {
			if err := j.target.Add(ctx, batch); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return err
	}

	bar := newProgress(j.cmd, "finishing", -1)
	_ = bar.RenderBlank()
	defer bar.Close()
	result, err := j.target.Finish(j.cmd.Context())
	j.report.finish(result)
	return err
}

func (j *importJob) read(ctx context.Context, input *inputFlags, paths []string) error {
	for _, path := range paths {
		name := inputName(path)
		var failure error // of the database, so not to be blamed on the file
		err := input.readFile(ctx, j.cmd, path, func(r linkfile.Record) error {
			failure = j.add(ctx, name, r)
			return failure
		})
		if failure != nil {
			return failure
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return j.flush(ctx)
}

func (j *importJob) connect() error {
	if j.target != nil {
		return nil
	}
	target, err := j.open(j.cmd.Context())
	if err == nil {
		j.target = target
	}
	return err
}

func (j *importJob) add(ctx context.Context, file string, r linkfile.Record) error {
	if err := j.connect(); err != nil {
		return err
	}
	j.report.Read++
	if reason := j.makeKey(r); reason != "" {
		j.report.skip(file, r, reason)
		return nil
	}
	j.batch = append(j.batch, importer.Row{Record: r, File: file, Hash: canon.HashKey(j.key)})
	j.size += len(r.URL)
	for _, field := range r.Fields {
		text, _ := field.Value.(string)
		blob, _ := field.Value.([]byte)
		j.size += len(text) + len(blob) + len(field.Name)
	}
	if len(j.batch) < batchRows && j.size < batchBytes {
		return nil
	}
	return j.flush(ctx)
}

// makeKey sets j.key, or returns why the record is left out.
func (j *importJob) makeKey(r linkfile.Record) (reason string) {
	if r.Fault != "" {
		return r.Fault
	}
	var err error
	if j.key, err = j.target.Rules().Append(j.key[:0], r.URL); err != nil {
		failure, _ := errors.AsType[*canon.Error](err) // canon returns no other
		return string(failure.Reason)
	}
	return j.target.Unfit(r)
}

func (j *importJob) flush(ctx context.Context) error {
	if err := j.connect(); err != nil || len(j.batch) == 0 {
		return err
	}
	select {
	case j.batches <- j.target.Sift(j.batch):
		j.batch, j.size = make([]importer.Row, 0, len(j.batch)), 0
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
