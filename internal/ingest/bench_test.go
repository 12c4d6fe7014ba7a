package ingest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/ingest/spelling"
	"github.com/terrace/terrace/internal/types"
)

// A maker makes up the values of a column.
type maker struct {
	t     types.Type
	value func(r *rand.Rand) string
}

func ints(below int) maker {
	return maker{types.Of(types.Int8), func(r *rand.Rand) string { return fmt.Sprint(r.IntN(below)) }}
}

func hundredths(t types.Type, below int) maker {
	return maker{t, func(r *rand.Rand) string { return fmt.Sprintf("%d.%02d", r.IntN(below), r.IntN(100)) }}
}

func times(kind types.Kind, layout string) maker {
	return maker{types.Of(kind), func(r *rand.Rand) string { return time.UnixMilli(r.Int64N(2e12)).UTC().Format(layout) }}
}

func phrases(most int, words ...string) maker {
	return maker{types.Of(types.Text), func(r *rand.Rand) string {
		picked := make([]string, 1+r.IntN(most))
		for i := range picked {
			picked[i] = words[r.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}}
}

func madeUpTables() map[string][]maker {
	money, date := types.NumericType(15, 2), times(types.Date, time.DateOnly)
	flag, mode := phrases(1, "A", "N"), phrases(1, "AIR", "TRUCK", "DELIVER IN PERSON")
	prose := phrases(8, "above", "the", "regular", "courts", "slyly", "ideas", "final", "even", "wake", "bold", "pending,")
	return map[string][]maker{
		"orders": {
			ints(6e6), ints(2e5), ints(1e4), ints(7), hundredths(money, 50), hundredths(money, 1e5), hundredths(money, 1),
			hundredths(money, 1), flag, flag, date, date, date, mode, mode, prose,
		},
		"events": {ints(1e12), times(types.TimestampTZ, time.RFC3339Nano), mode, prose, hundredths(types.Of(types.Float8), 1000), ints(600)},
	}
}

// madeUp returns the columns, and rows of them in CSV or as one object a line.
func madeUp(makers []maker, rows int, asJSON bool) ([]Column, []byte) {
	r := rand.New(rand.NewPCG(1, 2))
	columns, fields := make([]Column, len(makers)), make([]string, len(makers))
	for i, m := range makers {
		columns[i] = Column{Name: fmt.Sprint("column_", i), Type: m.t}
	}
	var data []byte
	for range rows {
		for i, m := range makers {
			value := m.value(r)
			if strings.Contains(value, ",") || asJSON && strings.Trim(value, "0123456789.") != "" {
				value = `"` + value + `"`
			}
			if fields[i] = value; asJSON {
				fields[i] = `"` + columns[i].Name + `":` + value
			}
		}
		line := strings.Join(fields, ",")
		if asJSON {
			line = "{" + line + "}"
		}
		data = append(append(data, line...), '\n')
	}
	return columns, data
}

func BenchmarkRead(b *testing.B) {
	const rows = 100_000
	saved := Options{Syntax: CSVSyntax, Delimiter: ',', Quote: '"', SkipEmpty: true}
	for table, makers := range madeUpTables() {
		for name, o := range map[string]Options{"csv": CSV(nil).Options, "saved": saved, "ndjson": {Syntax: NDJSONSyntax}, "json": {Syntax: JSONSyntax}} {
			run := func(verb string, read func(data []byte, f *Format) error) {
				b.Run(table+"/"+name+"/"+verb, func(b *testing.B) {
					columns, data := madeUp(makers, rows, o.Syntax.IsJSON())
					if o.SkipEmpty {
						o.Spellings = spellingsFor(columns)
					}
					f := mustFormat(b, "FROM STDIN", o.SQL(), columns)
					b.SetBytes(int64(len(data)))
					for b.Loop() {
						if err := read(data, f); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows*len(columns)), "ns/field")
				})
			}
			run("read", readThrough)
			run("scan", scanThrough)
		}
	}
}

func spellingsFor(columns []Column) map[string]spelling.Spelling {
	spellings := map[string]spelling.Spelling{}
	for _, c := range columns {
		switch c.Type.Kind {
		case types.Int8:
			spellings[c.Name] = spelling.Spelling{Kind: spelling.Whole, Mark: spelling.Point}
		case types.Numeric, types.Float8:
			spellings[c.Name] = spelling.Spelling{Kind: spelling.Number, Mark: spelling.Point}
		case types.Date, types.TimestampTZ:
			spellings[c.Name] = spelling.Spelling{Kind: spelling.Date}
		}
	}
	return spellings
}

func readThrough(data []byte, f *Format) error {
	r := NewReader(bytes.NewReader(data), f, nil, 0)
	defer r.Close()
	for {
		if batch, err := r.Next(); batch == nil {
			return err
		}
	}
}

func scanThrough(data []byte, f *Format) error {
	count := func(rows *Rows) (n int) {
		for rows.Next() {
			n++
		}
		return n
	}
	return Scan(bytes.NewReader(data), f.Options, count, func(int, int64) error { return nil })
}
