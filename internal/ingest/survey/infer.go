package survey

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/types"
)

// infer returns the columns of a new table that holds all the files, and gives
// each field its column.
func infer(sheets []*sheet) ([]ingest.Column, error) {
	var columns []ingest.Column
	for _, s := range sheets {
		earlier := len(columns)
		s.joinColumns(&columns)
		if earlier > 0 && s.options.Syntax == ingest.CSVSyntax && !slices.ContainsFunc(s.fields, func(f *field) bool { return 0 <= f.column && f.column < earlier }) {
			return nil, s.named(badFile("the file has no column in common with those before it").
				WithHint("Give each file the same header, or load it into a table of its own."))
		}
	}
	if len(columns) == 0 {
		return nil, sheets[0].named(badFile("the file has no columns to make a table of"))
	}
	known := gather(sheets, func(s *sheet, f *field) types.Kind { return s.kindOf(f, spelling.AnyMark) })
	for s, f := range fieldsOf(sheets) {
		t := &columns[f.column].Type
		*t = widen(*t, cmp.Or(f.declared, types.Of(s.kindOf(f, known.mark(s, f)))))
	}
	for i := range columns {
		columns[i].Type = cmp.Or(columns[i].Type, types.Of(types.Text))
	}
	sheets[0].noteHeader(columns)
	return columns, nil
}

// joinColumns gives each field the column of an earlier file that has its name,
// or a new one.
func (s *sheet) joinColumns(columns *[]ingest.Column) {
	earlier, taken := newMatcher(*columns), map[int]bool{}
	var rest []*field
	for _, f := range s.fields {
		if column, exact := earlier[0][f.name]; f.column >= 0 && exact {
			f.column, taken[column] = column, true
		} else if f.column >= 0 {
			rest = append(rest, f)
		}
	}
	for _, f := range rest {
		if f.column = earlier.find(f.name); f.column < 0 || taken[f.column] {
			f.column, *columns = len(*columns), append(*columns, ingest.Column{Name: f.name})
		}
		taken[f.column] = true
	}
}

// kindOf returns the narrowest kind that changes none of a field's values, or
// Unknown if it has none.
func (s *sheet) kindOf(f *field, mark spelling.Mark) types.Kind {
	t, delimited := f.traits, s.options.Syntax == ingest.CSVSyntax
	switch {
	case f.forms&nested != 0:
		return types.JSONB
	case !delimited && t.Has(spelling.Blank):
		return types.Text
	case !f.hasValue():
		return types.Unknown
	case t.Has(spelling.Lossy), f.forms&emptyQuotes != 0 && f.forms&bare != 0:
		// Where other values have no quotes, empty ones were put there on purpose.
		return types.Text
	case !t.Has(spelling.NotDate):
		return dateKind(t)
	case !t.Has(spelling.NotTime):
		return types.Time
	case !t.Has(spelling.NotUUID):
		return types.UUID
	case !delimited && f.forms&quoted != 0:
		// JSON has numbers and booleans of its own, so a string is not one.
		return types.Text
	case !t.Has(spelling.NotBoolean):
		return types.Bool
	case !t.Has(spelling.NotNumber):
		return s.numberKind(f.traits, mark)
	}
	return types.Text
}

func dateKind(t spelling.Traits) types.Kind {
	switch {
	case t.Has(notOrders), t.Has(spelling.Zoned | spelling.Unzoned):
		return types.Text
	case t.Has(spelling.Zoned):
		return types.TimestampTZ
	case t.Has(spelling.Timed):
		return types.Timestamp
	}
	return types.Date
}

// numberKind takes numeric without a precision, which rounds no later load either.
func (s *sheet) numberKind(t spelling.Traits, mark spelling.Mark) types.Kind {
	fraction := spelling.PointFraction | spelling.CommaFraction
	switch {
	case !t.Has(spelling.Finite), t.Has(spelling.NeedsPoint | spelling.NeedsComma):
		return types.Text
	case t.Has(spelling.NeedsComma) && s.options.Delimiter == ',' && s.given.mark != spelling.Comma:
		// Between commas, 1,2 is as likely a list.
		return types.Text
	case mark == spelling.Point:
		fraction = spelling.PointFraction
	case mark == spelling.Comma:
		fraction = spelling.CommaFraction
	}
	switch {
	case t.Any(fraction):
		return types.Numeric
	case t.Has(spelling.Doubtful) && !t.Has(spelling.Grouped):
		return types.Text
	case t.Has(spelling.Large):
		return types.Numeric
	}
	return types.Int8
}

// widen returns a type that holds the values of two.
func widen(a, b types.Type) types.Type {
	both := func(is func(types.Kind) bool) bool { return is(a.Kind) && is(b.Kind) }
	switch {
	case a == b || b.Kind == types.Unknown:
		return a
	case a.Kind == types.Unknown:
		return b
	case a.Kind == b.Kind:
		return a.Plain()
	case both(types.Kind.IsInteger):
		return types.Of(types.Int8)
	case both(func(k types.Kind) bool { return k.IsInteger() || k == types.Numeric }):
		return types.Of(types.Numeric)
	case both(func(k types.Kind) bool { return k == types.Float4 || k == types.Float8 }):
		return types.Of(types.Float8)
	case both(func(k types.Kind) bool { return k == types.Date || k == types.Timestamp }):
		return types.Of(types.Timestamp)
	}
	return types.Of(types.Text)
}
