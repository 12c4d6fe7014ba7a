package survey

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/pgerr"
)

// scan looks at blocks in parallel and merges them in order, until the file ends
// or nothing is open. It reports whether the file has ended.
func scan[T any](ctx context.Context, s *sheet, look func(*ingest.Rows) T, merge func(T, int64) error) (bool, error) {
	settled := false
	err := ingest.Scan(s.Open(), s.options, look, func(block T, linesBefore int64) error {
		if settled {
			return errEnough
		}
		if err := merge(block, linesBefore); err != nil {
			return err
		}
		settled = s.isSettled()
		return context.Cause(ctx)
	})
	if errors.Is(err, errEnough) {
		return false, nil
	}
	return true, err
}

// rowBlock is what a block of delimited rows has shown.
type rowBlock struct {
	tallies []tally
	// fault is that of the last row, if it has one.
	fault *pgerr.Error
	// last is the line of the last row.
	last   int64
	footer footer
}

// scanRows tallies the fields of a delimited file.
func (s *sheet) scanRows(ctx context.Context) error {
	// Rows may lack the empty fields that end the header.
	least := len(s.fields)
	for least > 1 && !s.headless && columnName(s.fields[least-1].label) == "" {
		least--
	}
	var end footer
	look := func(rows *ingest.Rows) rowBlock { return s.lookAtRows(rows, least) }
	ended, err := scan(ctx, s, look, func(b rowBlock, linesBefore int64) error {
		if b.fault != nil {
			return at(linesBefore+b.last, b.fault)
		}
		for i, f := range s.fields {
			f.merge(&b.tallies[i], linesBefore)
		}
		end.merge(b.footer, linesBefore)
		return nil
	})
	if err == nil && ended && !s.given.keepTotals {
		return end.check()
	}
	return err
}

func (s *sheet) lookAtRows(rows *ingest.Rows, least int) rowBlock {
	b := rowBlock{tallies: make([]tally, len(s.fields))}
	for rows.Next() {
		fields := rows.Fields()
		b.last = rows.Line()
		for len(fields) > len(b.tallies) && strings.TrimSpace(fields[len(fields)-1].Text) == "" {
			fields = fields[:len(fields)-1]
		}
		if b.fault = s.checkRow(fields, least); b.fault != nil {
			break
		}
		for i := range fields {
			b.tallies[i].add(&fields[i], rows)
		}
		b.footer.add(b.last, isTotals(fields), s.isRemarkRow(fields))
	}
	return b
}

// checkRow refuses a row that is no row of the table, which has at least some fields.
func (s *sheet) checkRow(fields []ingest.Field, least int) *pgerr.Error {
	switch width := len(fields); {
	case width > len(s.fields):
		return badFile("the row has %d fields, but the table has %d", width, least).
			WithHint(`Put a value that has "%c" in it in quotes, or set the option delimiter, quote or skip.`, s.options.Delimiter)
	case width < least && !s.given.ragged:
		return badFile("the row has only %d of the table's %d fields", width, least).
			WithHint("Remove it if it is no data, or set the option ragged to take the rest for NULL.")
	case least > 1 && !s.given.header.ok && slices.EqualFunc(fields, s.fields, func(v ingest.Field, f *field) bool { return v.Text == f.label }):
		return badFile("the row repeats the header").
			WithHint("Give files one by one, not joined, or set the option header to 1 to load it.")
	}
	return nil
}

// isSettled reports whether the rest of the file can change nothing of how it is read.
func (s *sheet) isSettled() bool {
	if s.table == nil || s.mayHaveFooter {
		return false
	}
	known := gather([]*sheet{s}, kindIn(s.table))
	matched := 0
	for i, f := range s.fields {
		switch {
		case f.column >= 0:
			if matched++; known.isOpen(s, f, s.table[f.column].Type) {
				return false
			}
		case f.isVoid() && slices.ContainsFunc(s.fields[i:], func(f *field) bool { return !f.isVoid() }):
			// It is left out unseen, so it must stay empty.
			return false
		}
	}
	// A column for which no object has a key gets its default.
	return s.options.Syntax == ingest.CSVSyntax || matched == len(s.table)
}
