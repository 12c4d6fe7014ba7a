package survey

import (
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// kindIn returns the kind of a field's column in a table.
func kindIn(table []ingest.Column) func(*sheet, *field) types.Kind {
	return func(_ *sheet, f *field) types.Kind { return table[f.column].Type.Kind }
}

// spell settles how each field is written, now that its column has a type.
func spell(sheets []*sheet, table []ingest.Column) error {
	known := gather(sheets, kindIn(table))
	for _, s := range sheets {
		if s.options.Syntax == ingest.ParquetSyntax {
			continue
		}
		for _, f := range fieldsOf([]*sheet{s}) {
			column := table[f.column]
			f.spelling = known.spellingOf(s, f, column.Type)
			if w, err := f.check(column.Type); err != nil {
				return s.named(&placed{err: err, line: w.line, column: column.Name})
			}
			if s.table == nil && f.isPlain() {
				f.spelling = spelling.Spelling{}
			}
		}
	}
	return nil
}

func (e evidence) spellingOf(s *sheet, f *field, t types.Type) spelling.Spelling {
	switch kind := spellingKind(t.Kind); kind {
	case spelling.Number, spelling.Whole:
		return spelling.Spelling{Kind: kind, Mark: e.mark(s, f)}
	case spelling.Date:
		return spelling.Spelling{Kind: kind, Order: e.order(s, f), FirstYear: s.given.firstYear}
	default:
		return spelling.Spelling{Kind: kind}
	}
}

// isPlain reports whether PostgreSQL reads all the values that were seen as they are.
func (f *field) isPlain() bool {
	return !f.traits.Any(spelling.Blank|spelling.Respelled) && f.spelling.Mark != spelling.Comma
}

// check returns the first value seen that the field's spelling cannot read, and why.
func (f *field) check(t types.Type) (witness, *pgerr.Error) {
	var none spelling.Traits
	switch f.spelling.Kind {
	case spelling.Number, spelling.Whole:
		none = spelling.NotNumber
		if f.spelling.Mark == spelling.AnyMark && f.traits.Has(spelling.NeedsPoint|spelling.NeedsComma) {
			return f.conflict("decimal marks", spelling.NeedsPoint, spelling.NeedsComma)
		}
	case spelling.Date:
		none = spelling.NotDate
		if f.traits.Has(notOrders) {
			return f.conflict("orders of day and month", spelling.NotDMY, spelling.NotMDY)
		}
	default:
		return witness{}, nil
	}
	if w := f.first(none); isMissing(w.text) {
		return w, pgerr.New(pgerr.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, t.Plain(), w.text).
			WithHint("If it stands for NULL, set the option null to %s.", w.text)
	}
	// Whatever the spelling stumbles over was the first value to show some trait.
	for _, w := range f.witnesses {
		if !w.traits.Any(spelling.OpenMark | spelling.NeedsPoint | spelling.NeedsComma | spelling.OpenOrder | notOrders) {
			continue
		}
		if _, err := f.spelling.Append(nil, w.text); err != nil {
			return w, pgerr.From(err)
		}
	}
	return witness{}, nil
}

// conflict reports two values of a field that no one spelling reads.
func (f *field) conflict(what string, one, other spelling.Traits) (witness, *pgerr.Error) {
	a, b := f.first(one), f.first(other)
	if b.line < a.line {
		a, b = b, a
	}
	return b, pgerr.New(pgerr.InvalidTextRepresentation, `"%s" and "%s" on line %d have different %s`, b.text, a.text, a.line, what).
		WithHint("Write the column in one way.")
}
