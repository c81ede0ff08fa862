package learn

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// A row is a URL's key, and the two numbers that it is sorted by.
type row struct {
	group, order uint64
	key          string
}

func (r row) compare(other row) int {
	if r.group != other.group {
		return cmp.Compare(r.group, other.group)
	}
	return cmp.Or(cmp.Compare(r.order, other.order), strings.Compare(r.key, other.key))
}

const (
	runBytes   = 16 << 20 // of rows, sorted in memory at once
	headerSize = 20       // of a stored row: group, order and the key's length
	batchRows  = 4096
	batchBytes = 4 << 20
)

// A sorter sorts any number of rows in bounded memory, by writing sorted runs to a temporary file.
type sorter struct {
	pending []pendingRow
	stored  []byte // the pending rows, as the file will hold them
	file    *os.File
	runEnds []int64
}

type pendingRow struct {
	group, order uint64
	start, end   uint32 // in stored
}

func (s *sorter) add(group, order uint64, key []byte) error {
	start := len(s.stored)
	s.stored = binary.LittleEndian.AppendUint64(s.stored, group)
	s.stored = binary.LittleEndian.AppendUint64(s.stored, order)
	s.stored = binary.LittleEndian.AppendUint32(s.stored, uint32(len(key)))
	s.stored = append(s.stored, key...)
	s.pending = append(s.pending, pendingRow{group, order, uint32(start), uint32(len(s.stored))})
	if len(s.stored) < runBytes {
		return nil
	}
	return s.spill()
}

// writeRun writes the pending rows in order.
func (s *sorter) writeRun(w io.Writer) error {
	slices.SortFunc(s.pending, func(a, b pendingRow) int {
		if a.group != b.group {
			return cmp.Compare(a.group, b.group)
		}
		if a.order != b.order {
			return cmp.Compare(a.order, b.order)
		}
		return bytes.Compare(s.stored[a.start+headerSize:a.end], s.stored[b.start+headerSize:b.end])
	})
	buffered := bufio.NewWriterSize(w, 1<<16)
	for _, r := range s.pending {
		_, _ = buffered.Write(s.stored[r.start:r.end]) // Flush returns the error
	}
	return buffered.Flush()
}

func (s *sorter) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "canonurl-suggest-"); err != nil {
			return err
		}
		// Where an open file can be removed, not even a kill leaves the URLs behind.
		_ = os.Remove(s.file.Name())
	}
	if err := s.writeRun(s.file); err != nil {
		return err
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.pending, s.stored, s.runEnds = s.pending[:0], s.stored[:0], append(s.runEnds, end)
	return err
}

// A run reads sorted rows back.
type run struct {
	*bufio.Reader
	row
}

func (r *run) next() error {
	header, err := r.Peek(headerSize)
	if err != nil {
		return err
	}
	stored, err := r.Peek(headerSize + int(binary.LittleEndian.Uint32(header[16:])))
	if err != nil {
		return err
	}
	r.row = row{binary.LittleEndian.Uint64(stored), binary.LittleEndian.Uint64(stored[8:]), string(stored[headerSize:])}
	_, err = r.Discard(len(stored))
	return err
}

// runs returns a reader for each run.
func (s *sorter) runs() ([]io.Reader, error) {
	if s.file == nil {
		var sorted bytes.Buffer
		err := s.writeRun(&sorted)
		return []io.Reader{&sorted}, err
	}
	if len(s.pending) > 0 {
		if err := s.spill(); err != nil {
			return nil, err
		}
	}
	s.pending, s.stored = nil, nil
	var readers []io.Reader
	var start int64
	for _, end := range s.runEnds {
		readers, start = append(readers, io.NewSectionReader(s.file, start, end-start)), end
	}
	return readers, nil
}

// each visits the distinct rows in order.
func (s *sorter) each(visit func(row) error) error {
	readers, err := s.runs()
	if err != nil {
		return err
	}
	var queue []*run // by next row, the least one last
	advance := func(r *run) error {
		if err := r.next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		at, _ := slices.BinarySearchFunc(queue, r, func(a, b *run) int { return b.compare(a.row) })
		queue = slices.Insert(queue, at, r)
		return nil
	}
	for _, reader := range readers {
		if err := advance(&run{Reader: bufio.NewReaderSize(reader, 2*maxKeyLength)}); err != nil {
			return err
		}
	}
	for previous := (row{}); len(queue) > 0; {
		least := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if least.row != previous {
			previous = least.row
			if err := visit(previous); err != nil {
				return err
			}
		}
		if err := advance(least); err != nil {
			return err
		}
	}
	return nil
}

// eachGroup visits the rows of each group. A large group comes in batches, each of which starts with the last row of the one before.
func (s *sorter) eachGroup(ctx context.Context, visit func(rows []row) error) error {
	var batch []row
	var size, count int
	err := s.each(func(r row) (err error) {
		switch {
		case len(batch) == 0:
		case batch[0].group != r.group:
			err, batch, size = visit(batch), batch[:0], 0
		case len(batch) == batchRows || size > batchBytes:
			last := batch[len(batch)-1]
			err, batch, size = visit(batch), append(batch[:0], last), 0
		}
		batch, size = append(batch, r), size+len(r.key)
		if count++; count%batchRows == 0 && err == nil {
			return ctx.Err()
		}
		return err
	})
	if err != nil || len(batch) == 0 {
		return err
	}
	return visit(batch)
}

func (s *sorter) close() error {
	file := s.file
	if *s = (sorter{}); file == nil {
		return nil
	}
	err := file.Close()
	if removal := os.Remove(file.Name()); !errors.Is(removal, os.ErrNotExist) {
		return errors.Join(err, removal)
	}
	return err
}
