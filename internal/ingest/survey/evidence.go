package survey

import (
	"cmp"
	"iter"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/types"
)

// evidence is what the columns of numbers and dates show together. It settles a
// field whose own values leave its spelling open, as one program wrote them all.
type evidence struct {
	ofSheet map[*sheet]spelling.Traits
	// ofDialect has that of all the files with one delimiter.
	ofDialect map[byte]spelling.Traits
}

// fieldsOf yields the fields that have a column.
func fieldsOf(sheets []*sheet) iter.Seq2[*sheet, *field] {
	return func(yield func(*sheet, *field) bool) {
		for _, s := range sheets {
			for _, f := range s.fields {
				if f.column >= 0 && !yield(s, f) {
					return
				}
			}
		}
	}
}

func gather(sheets []*sheet, kindOf func(*sheet, *field) types.Kind) evidence {
	e := evidence{map[*sheet]spelling.Traits{}, map[byte]spelling.Traits{}}
	for s, f := range fieldsOf(sheets) {
		if kind := spellingKind(kindOf(s, f)); kind == spelling.Number || kind == spelling.Whole || kind == spelling.Date {
			e.ofSheet[s] |= f.traits
			e.ofDialect[s.options.Delimiter] |= f.traits
		}
	}
	return e
}

// spellingKind returns how values of a kind may be respelled.
func spellingKind(kind types.Kind) spelling.Kind {
	switch kind {
	case types.Int2, types.Int4, types.Int8:
		return spelling.Whole
	case types.Numeric, types.Float4, types.Float8:
		return spelling.Number
	case types.Date, types.Timestamp, types.TimestampTZ:
		return spelling.Date
	case types.Bool, types.UUID, types.Time, types.Interval:
		return spelling.Trimmed
	default:
		return spelling.AsIs
	}
}

// prefer chooses between what a user has stated and what a field's values show, either of
// which may be zero. The user's word counts only where it can change the reading of a value.
func prefer[T spelling.Mark | spelling.Order](stated, shown T, hasOpenValue bool) T {
	if hasOpenValue {
		return cmp.Or(stated, shown)
	}
	return cmp.Or(shown, stated)
}

// mark returns the decimal mark of a field, or AnyMark if nothing settles it.
func (e evidence) mark(s *sheet, f *field) spelling.Mark {
	switch own := prefer(s.given.mark, markOf(f.traits), f.traits.Any(spelling.OpenMark)); {
	case own != spelling.AnyMark:
		return own
	case e.ofSheet[s].Any(spelling.NeedsPoint | spelling.NeedsComma):
		return markOf(e.ofSheet[s])
	case s.writesPoints() && !f.traits.Has(spelling.OpenComma):
		return spelling.Point
	}
	return markOf(e.ofDialect[s.options.Delimiter])
}

// writesPoints reports whether a file's 1.234 is beyond doubt. Programs that
// have a decimal comma write another delimiter.
func (s *sheet) writesPoints() bool {
	return s.options.Syntax != ingest.CSVSyntax || s.options.Delimiter == ','
}

func markOf(t spelling.Traits) spelling.Mark {
	switch t & (spelling.NeedsPoint | spelling.NeedsComma) {
	case spelling.NeedsPoint:
		return spelling.Point
	case spelling.NeedsComma:
		return spelling.Comma
	default:
		return spelling.AnyMark
	}
}

// order returns the order of a field's dates, or AnyOrder if nothing settles it.
func (e evidence) order(s *sheet, f *field) spelling.Order {
	own := prefer(s.given.order, orderOf(f.traits), f.traits.Has(spelling.OpenOrder))
	if order := cmp.Or(own, orderOf(e.ofSheet[s]), orderOf(e.ofDialect[s.options.Delimiter])); order != spelling.AnyOrder {
		return order
	}
	// Nobody who puts the month first writes dots.
	if f.traits.Has(spelling.Dotted) && !f.traits.Any(spelling.Undotted|spelling.NotDMY) {
		return spelling.DMY
	}
	return spelling.AnyOrder
}

const notOrders = spelling.NotDMY | spelling.NotMDY | spelling.NotYMD

// rulesOut has the trait of a date that is none in each order.
var rulesOut = [...]spelling.Traits{spelling.DMY: spelling.NotDMY, spelling.MDY: spelling.NotMDY, spelling.YMD: spelling.NotYMD}

// orderOf returns the one order that no date rules out, or else AnyOrder.
func orderOf(t spelling.Traits) spelling.Order {
	for order := spelling.DMY; order <= spelling.YMD; order++ {
		if t&notOrders == notOrders&^rulesOut[order] {
			return order
		}
	}
	return spelling.AnyOrder
}

// isOpen reports whether later values of a field may settle how it is read into a column.
func (e evidence) isOpen(s *sheet, f *field, t types.Type) bool {
	switch spellingKind(t.Kind) {
	case spelling.Number, spelling.Whole:
		return e.mark(s, f) == spelling.AnyMark && (f.traits.Any(spelling.OpenMark) || !f.hasValue())
	case spelling.Date:
		return e.order(s, f) == spelling.AnyOrder && (f.traits.Has(spelling.OpenOrder) || !f.hasValue())
	default:
		return false
	}
}
