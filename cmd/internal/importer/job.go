package importer

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/canonurl/canonurl/canon"
	"github.com/canonurl/canonurl/cmd/internal/linkfile"
)

const (
	batchRows  = 5000
	batchBytes = 4 << 20
)

// Job is one import. It reads and keys on one core while it writes on another.
type Job struct {
	Files []string
	// Read calls emit for each entry of Files[i].
	Read func(ctx context.Context, i int, emit func(linkfile.Record) error) error
	// Open is called at the first record, so that an unreadable file creates nothing.
	Open func(context.Context) (Target, error)
	// Skip is told of each entry that is left out.
	Skip func(row Row, reason string)
	// Finishing is called when all rows are sent, and only indexing and the commit remain.
	Finishing func()
}

// Counts account for every entry: Read = New + Duplicate + NotURL.
type Counts struct {
	Read       int64    `json:"read"`
	New        int64    `json:"new"`
	Duplicate  int64    `json:"duplicate"`
	NotURL     int64    `json:"not_a_url"`
	NewColumns []string `json:"new_columns"`
}

// Run imports all the files.
func (j Job) Run(ctx context.Context) (Counts, error) {
	p := &pipeline{Job: j, batches: make(chan batch, 1)}
	// The target outlives the group's context, which ends with Wait.
	p.connect = func() error {
		if p.target != nil {
			return nil
		}
		target, err := j.Open(ctx)
		if err == nil {
			p.target = target
		}
		return err
	}
	defer func() {
		if p.target != nil {
			_ = p.target.Close() // by now it has committed, or there is a better error
		}
	}()
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(p.batches)
		return p.readFiles(running)
	})
	group.Go(func() error {
		// The C allocator keeps freed memory for each thread, so large values must not visit several.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		for b := range p.batches {
			if err := p.target.Add(running, b.rows); err != nil {
				return err
			}
			close(b.stored)
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return Counts{}, err
	}
	j.Finishing()
	result, err := p.target.Finish(ctx)
	p.counts.New, p.counts.Duplicate = result.NewRows, p.counts.Read-p.counts.NotURL-result.NewRows
	p.counts.NewColumns = append([]string{}, result.NewColumns...)
	return p.counts, err
}

type batch struct {
	rows   []Row
	stored chan struct{}
}

// pipeline is the reading side of a running Job.
type pipeline struct {
	Job
	connect func() error
	target  Target
	counts  Counts
	batches chan batch
	batch   []Row
	size    int
	key     []byte
}

func (p *pipeline) readFiles(ctx context.Context) error {
	for i, file := range p.Files {
		before := p.counts
		var failure error // of the database, so not to be blamed on the file
		err := p.Read(ctx, i, func(r linkfile.Record) error {
			failure = p.add(ctx, Row{Record: r, File: file})
			return failure
		})
		switch read := p.counts.Read - before.Read; {
		case failure != nil:
			return failure
		case err != nil:
			return fmt.Errorf("%s: %w", file, err)
		case read > 0 && read == p.counts.NotURL-before.NotURL:
			return fmt.Errorf("%s: none of its entries is a URL under the rules %s", file, p.target.Rules())
		}
	}
	return p.flush(ctx)
}

func (p *pipeline) add(ctx context.Context, row Row) error {
	if err := p.connect(); err != nil {
		return err
	}
	p.counts.Read++
	if reason := p.makeKey(row.Record); reason != "" {
		p.counts.NotURL++
		p.Skip(row, reason)
		return ctx.Err()
	}
	// The clones let go of the reader's buffers, so that size is all that the batch holds.
	row.URL, row.Hash = strings.Clone(row.URL), canon.HashKey(p.key)
	row.Key = row.URL // most often, which saves a copy
	if row.Key != string(p.key) {
		row.Key = string(p.key)
	}
	p.size += len(row.URL)
	for i, field := range row.Fields {
		const fieldSize = 48
		blob, _ := field.Value.([]byte)
		text, _ := field.Value.(string)
		if text != "" && len(text) < batchBytes { // a larger one ends the batch
			row.Fields[i].Value = strings.Clone(text)
		}
		p.size += fieldSize + len(field.Name) + len(text) + len(blob)
	}
	p.batch = append(p.batch, row)
	if len(p.batch) < batchRows && p.size < batchBytes {
		return nil
	}
	return p.flush(ctx)
}

// makeKey sets p.key, or returns why the record is left out.
func (p *pipeline) makeKey(r linkfile.Record) (reason string) {
	if r.Fault != "" {
		return r.Fault
	}
	var err error
	if p.key, err = p.target.Rules().Append(p.key[:0], r.URL); err != nil {
		failure, _ := errors.AsType[*canon.Error](err) // canon returns no other
		return string(failure.Reason)
	}
	return p.target.Unfit(r)
}

func (p *pipeline) flush(ctx context.Context) error {
	if err := p.connect(); err != nil || len(p.batch) == 0 {
		return err
	}
	b, isHuge := batch{p.target.Sift(p.batch), make(chan struct{})}, p.size > 2*batchBytes
	p.batch, p.size = make([]Row, 0, len(p.batch)), 0
	select {
	case p.batches <- b:
	case <-ctx.Done():
	}
	if isHuge { // reading on would hold a second one in memory
		select {
		case <-b.stored:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}
