package ingest

import (
	"io"
	"runtime"
	"slices"
)

// maxAhead limits the blocks that are read ahead, and so worked on at once.
const maxAhead = 16

// pipeline cuts a stream into blocks of whole rows, works on a few of them in
// parallel, and hands them over in the stream's order.
type pipeline struct {
	cutter cutter
	// work is given a block that is ready to be split.
	work func(*block)
	// ahead holds the blocks after the current one, and aheadBytes their size.
	ahead      []*block
	aheadBytes int
	window     int
	spare      []*block

	current *block
	// line counts the lines before the current block.
	line int64
}

func newPipeline(src io.Reader, format *Format, work func(*block)) *pipeline {
	return &pipeline{
		cutter: cutter{src: src, format: format, blockSize: blockSize}, work: work,
		window: min(runtime.GOMAXPROCS(0)+2, maxAhead), current: &block{}, line: int64(format.Skip),
	}
}

// advance makes the next block the current one. If there is none, it returns
// false and any error at which the stream has ended.
func (p *pipeline) advance() (bool, error) {
	switch b := p.current; {
	case b.fault != nil:
		return false, b.fault.report(b.format, p.line)
	case b.last:
		return false, p.cutter.drain()
	}
	p.line += int64(p.current.line)
	if cap(p.current.data) <= 4*blockSize {
		p.spare = append(p.spare, p.current)
	}
	p.current = &block{}
	for !p.cutter.ended && p.aheadBytes < p.window*p.cutter.blockSize {
		if err := p.readAhead(); err != nil {
			return false, err
		}
	}
	p.current = p.ahead[0]
	p.ahead = slices.Delete(p.ahead, 0, 1)
	p.aheadBytes -= p.current.size
	p.current.working.Wait()
	return true, nil
}

func (p *pipeline) readAhead() error {
	b := &block{}
	if n := len(p.spare); n > 0 {
		b, p.spare = p.spare[n-1], p.spare[:n-1]
	}
	if err := p.cutter.fill(b); err != nil {
		return err
	}
	p.ahead = append(p.ahead, b)
	p.aheadBytes += b.size
	run := func() {
		if b.fault == nil {
			b.fault = b.start()
		}
		p.work(b)
	}
	if b.last {
		b.guard(run)
	} else {
		b.working.Go(func() { b.guard(run) })
	}
	return nil
}

// close waits for the blocks that are still being worked on.
func (p *pipeline) close() {
	for _, b := range p.ahead {
		b.working.Wait()
	}
}
