package main

import (
	"context"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
)

// newProgress returns a bar on standard error that shows only on a terminal and
// vanishes on Close. A total of -1 is unknown.
func newProgress(cmd *cobra.Command, label string, total int64, options ...progressbar.Option) *progressbar.ProgressBar {
	w, visible := cmd.ErrOrStderr(), isTerminal(cmd.ErrOrStderr())
	if !visible {
		w = io.Discard
	}
	if total == 0 {
		total = -1
	}
	return progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetVisibility(visible),
		progressbar.OptionSetDescription(safeText(label)),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), // redraw on progress, not from a timer
		progressbar.OptionSetWidth(20),
		progressbar.OptionClearOnFinish(),
	)...)
}

// watchedFile moves a bar to where it is read, and fails once ctx has ended.
type watchedFile struct {
	ctx  context.Context
	file io.ReaderAt
	bar  *progressbar.ProgressBar
}

func (w watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	_ = w.bar.Set64(min(offset, w.bar.GetMax64()-1)) // a full bar would vanish, and the file may be read again
	return w.file.ReadAt(p, offset)
}
