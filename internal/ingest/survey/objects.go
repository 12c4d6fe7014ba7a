package survey

import (
	"context"
	"strings"

	"github.com/terrace/terrace/internal/ingest"
)

// scanObjects finds the keys of a JSON file, and tallies their values.
func (s *sheet) scanObjects(ctx context.Context) error {
	byKey := map[string]*field{}
	_, err := scan(ctx, s, lookAtObjects, func(block []*field, linesBefore int64) error {
		known := len(s.fields)
		for _, later := range block {
			f := byKey[later.label]
			if f == nil {
				if f = s.fieldFor(later.label, linesBefore+later.line); len(s.fields) > maxFields {
					return errTooWide
				}
				byKey[later.label] = f
			}
			f.merge(&later.tally, linesBefore)
		}
		if len(s.fields) == known {
			return nil
		}
		return s.match()
	})
	return err
}

// fieldFor returns the field of a key that is seen for the first time. Keys that
// differ only in case fill one column of a table, unless it has one for each.
func (s *sheet) fieldFor(key string, line int64) *field {
	for _, f := range s.fields {
		if s.table != nil && strings.EqualFold(f.label, key) && Match(s.table, f.label) == Match(s.table, key) {
			return f
		}
	}
	s.fields = append(s.fields, &field{label: key, line: line})
	return s.fields[len(s.fields)-1]
}

func lookAtObjects(rows *ingest.Rows) (fields []*field) {
	byKey := map[string]*field{}
	for len(fields) <= maxFields && rows.Next() {
		members := rows.Fields()
		for i := range members {
			key := members[i].Key
			// Most objects have their keys in the order of the first.
			if i < len(fields) && fields[i].label == key {
				fields[i].add(&members[i], rows)
				continue
			}
			f := byKey[key]
			if f == nil {
				f = &field{label: strings.Clone(key), line: rows.Line()}
				byKey[f.label], fields = f, append(fields, f)
			}
			f.add(&members[i], rows)
		}
	}
	return fields
}
