package cli

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/terrace/terrace/internal/ingest/load"
)

// loadBar shows the current step of a load on one line, which it clears in the end.
type loadBar struct {
	out io.Writer
	bar *progressbar.ProgressBar
}

// begin is a load.Watcher.
func (b *loadBar) begin(step load.Step, bytes int64) func(int) {
	b.end()
	if bytes >= 0 {
		// A bar that is full would go, while the server still sorts and commits.
		bytes++
	}
	bar := progressbar.NewOptions64(bytes, progressbar.OptionSetWriter(b.out), progressbar.OptionSetDescription(string(step)),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetRenderBlankState(true))
	b.bar = bar
	return func(n int) { _ = bar.Add(n) }
}

func (b *loadBar) end() {
	if b.bar != nil {
		_, _ = b.bar.Exit(), b.bar.Clear()
	}
}
