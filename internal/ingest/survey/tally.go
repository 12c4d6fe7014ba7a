package survey

import (
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
)

// tally is what the values of a field have shown.
type tally struct {
	traits spelling.Traits
	forms  forms
	// witnesses holds each value that was the first to show a trait.
	witnesses []witness
}

// forms is a set of the ways in which values were written.
type forms uint8

const (
	// bare is a value without quotes, and quoted one in quotes. Neither is blank.
	bare forms = 1 << iota
	quoted
	// emptyQuotes is a pair of quotes with nothing in them.
	emptyQuotes
	// nested is a JSON array or object.
	nested
)

type witness struct {
	traits spelling.Traits
	line   int64
	text   string
}

// fromSpelling is the traits that a number in JSON is free of, as its syntax is fixed.
const fromSpelling = spelling.OpenMark | spelling.NeedsPoint | spelling.Respelled | spelling.Lossy

// add counts a value of the current row.
func (t *tally) add(f *ingest.Field, rows *ingest.Rows) {
	form := bare
	switch f.Kind {
	case ingest.NullField:
		return
	case ingest.ArrayField, ingest.ObjectField:
		t.forms |= nested
		return
	case ingest.QuotedField:
		if form = quoted; f.Text == "" {
			form = emptyQuotes
		}
	}
	// Nothing more can be learned of a column that is text.
	if t.traits.Has(spelling.Text) && t.forms&form != 0 {
		return
	}
	traits := spelling.Examine(f.Text)
	if f.Kind == ingest.NumberField {
		if traits &^= fromSpelling; traits.Has(spelling.PointFraction) {
			traits |= spelling.CommaFraction
		}
	}
	if form == emptyQuotes || traits != spelling.Blank {
		t.forms |= form
	}
	if fresh := traits &^ t.traits; fresh != 0 {
		t.traits |= fresh
		t.witnesses = append(t.witnesses, witness{fresh, rows.Line(), strings.Clone(shown(f.Text))})
	}
}

// merge adds the tally of a later block.
func (t *tally) merge(later *tally, linesBefore int64) {
	t.forms |= later.forms
	for _, w := range later.witnesses {
		if w.traits &^= t.traits; w.traits != 0 {
			w.line += linesBefore
			t.traits, t.witnesses = t.traits|w.traits, append(t.witnesses, w)
		}
	}
}

func (t *tally) hasValue() bool { return t.forms&(bare|quoted|nested) != 0 }

// first returns the first value that has one of some traits.
func (t *tally) first(some spelling.Traits) witness {
	for _, w := range t.witnesses {
		if w.traits.Any(some) {
			return w
		}
	}
	return witness{}
}
