package survey

import (
	"cmp"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/pgerr"
)

// match names the fields, and finds their columns in a table that exists.
func (s *sheet) match() error {
	if len(s.fields) > maxFields {
		return errTooWide
	}
	nameFields(s.fields)
	if s.table == nil {
		return nil
	}
	columns, taken := newMatcher(s.table), make([]bool, len(s.table))
	claim := func(f *field, column int) {
		if f.column < 0 && column >= 0 && !taken[column] {
			f.column, taken[column] = column, true
		}
	}
	for i, f := range s.fields {
		if f.column = -1; s.headless && i < len(s.table) {
			claim(f, i)
		} else if column, exact := columns[0][f.label]; exact {
			claim(f, column)
		}
	}
	for _, f := range s.fields {
		claim(f, columns.find(f.name))
	}
	return nil
}

var errTooWide = pgerr.New(pgerr.TooManyColumns, "files can have at most %d columns", maxFields)

// checkUnknown refuses a field that has no column, unless it may be left out.
func (s *sheet) checkUnknown() error {
	if s.table == nil {
		return nil
	}
	matched := 0
	for range fieldsOf([]*sheet{s}) {
		matched++
	}
	for _, f := range s.fields {
		if f.column >= 0 || matched > 0 && (s.given.ignoreUnknown || f.isVoid()) {
			continue
		}
		hint := "Set the option ignore-unknown to leave such columns out."
		if matched == 0 && s.options.Syntax == ingest.CSVSyntax {
			hint = "If the file has no header, set the option header to 0."
		} else if matched == 0 {
			hint = "At least one name must match."
		}
		return at(f.line, pgerr.New(pgerr.UndefinedColumn, `the table has no column for "%s"`, f.shown()).
			WithDetail("Its columns are %s.", listed(s.table)).WithHint("%s", hint))
	}
	return nil
}

func (f *field) shown() string { return shown(cmp.Or(f.label, f.name)) }
