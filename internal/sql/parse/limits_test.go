package parse

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestTheLimitOnTokens(t *testing.T) {
	text := ";select" + strings.Repeat(" 1,", MaxTokens/2-1) + " 1"
	var s Scanner
	s.Reset(text + "; select 1")
	if more, err := s.Next(); !more || err != nil {
		t.Errorf("at the limit: %v", err)
	}
	s.Reset(text + " x")
	if _, err := s.Next(); !pgerr.Is(err, pgerr.ProgramLimitExceeded) {
		t.Errorf("scanning past the limit: %v", err)
	}
	if _, err := Parse(text+" x", 1); !pgerr.Is(err, pgerr.ProgramLimitExceeded) {
		t.Errorf("parsing past the limit: %v", err)
	}
}

func TestACancelStopsParsing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ParseContext(ctx, "select 1", 0); !pgerr.Is(err, pgerr.QueryCanceled) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyEntriesThatReadOneAnotherAreDeep(t *testing.T) {
	with := func(words string, read func(entry int) int) error {
		var text strings.Builder
		text.WriteString(words + " c0 as (select 1)")
		for i := 1; i < MaxDepth; i++ {
			fmt.Fprintf(&text, ", c%d as (select * from c%d)", i, read(i))
		}
		_, err := Parse(text.String()+" select 1", 0)
		return err
	}
	if err := with("with", func(int) int { return 0 }); err != nil {
		t.Errorf("side by side: %v", err)
	}
	if err := with("with", func(i int) int { return i - 1 }); !pgerr.Is(err, pgerr.StatementTooComplex) {
		t.Errorf("a chain: %v", err)
	}
	if err := with("with recursive", func(i int) int { return i + 1 }); !pgerr.Is(err, pgerr.StatementTooComplex) {
		t.Errorf("a chain that leads forward: %v", err)
	}
}
