package session

import (
	"context"
	"hash/maphash"
	"strings"
	"sync/atomic"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// keptTextBytes is the longest text whose scratch space a session keeps.
const keptTextBytes = 1 << 20

// Query runs the statements of text, up to the first that fails. Unless they
// say otherwise they are one transaction, and the last one is complete only
// once that has committed.
func (s *Session) Query(text string) error {
	defer s.dropScratch(text)
	return s.call(func() error { return s.query(text) })
}

func (s *Session) query(text string) error {
	if len(s.statements) > 0 {
		s.CloseStatement("")
	}
	count, err := s.scan(text)
	if err != nil {
		return err
	}
	for left := max(count, 1); left > 0; left-- {
		s.txn.script = count > 1
		tag, err := s.runScanned(text, left == 1)
		if err == nil && left == 1 && s.txn.status == Idle {
			err = s.commit()
		}
		if err == nil {
			s.ended(tag, nil)
			err = s.client.Complete(tag)
		}
		if err == nil && left > 1 {
			_, err = s.scanner.Next()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// scan counts the statements of text, and leaves the scanner on the first. Of
// several, none may run if any has a syntax error, so then all are checked.
func (s *Session) scan(text string) (count int, err error) {
	s.scanner.Reset(text)
	more, err := s.scanner.Next()
	if !more {
		s.scanner.Fingerprint = s.scanner.Fingerprint[:0]
		return 0, err
	}
	if end := s.scanner.End; end == len(text) || strings.TrimLeft(text[end:], "; \t\r\n") == "" {
		return 1, nil
	}
	for ; more; count++ {
		if err := s.engine.parsed.check(s.Context(), &s.scanner, text); pgerr.Is(err, pgerr.SyntaxError) {
			return 0, err
		}
		if err := s.interrupt.err(); err != nil {
			return 0, err
		}
		if more, err = s.scanner.Next(); err != nil {
			return 0, err
		}
	}
	s.scanner.Reset(text)
	_, err = s.scanner.Next()
	return count, err
}

// parsedSet holds the hashes of some fingerprints that have parsed. A new one takes
// the place of an old.
type parsedSet [4096]atomic.Uint64

var parsedSeed = maphash.MakeSeed()

// check parses the statement that a scanner is on, unless its like is in the set.
func (p *parsedSet) check(ctx context.Context, scanner *parse.Scanner, text string) error {
	hash := maphash.Bytes(parsedSeed, scanner.Fingerprint)
	slot := &p[hash%uint64(len(p))]
	if slot.Load() == hash {
		return nil
	}
	_, err := parse.ParseContext(ctx, text, scanner.Start)
	if err == nil {
		slot.Store(hash)
	}
	return err
}

// runScanned runs the statement that the scanner is on.
func (s *Session) runScanned(text string, last bool) (Tag, error) {
	s.scanned.take(&s.scanner, text)
	p := s.unnamed
	p.open(&s.scanned, nil, nil)
	p.last = last
	tag, _, err := p.run(0, true)
	if err != nil {
		return Tag{}, s.scanned.locate(err)
	}
	p.close()
	return tag, nil
}

func (s *Session) dropScratch(text string) {
	if len(text) > keptTextBytes {
		s.scanner, s.scanned, s.key = parse.Scanner{}, Statement{}, nil
	}
}
