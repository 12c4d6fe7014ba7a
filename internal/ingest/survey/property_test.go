package survey

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
)

// writer writes tables as one program in one country might.
type writer struct {
	*rand.Rand
	delimiter, padding, newline string
	decimal, group              string
	dateLayout                  string
	quoteAll                    bool
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newWriter(seed uint64) *writer {
	r := rand.New(rand.NewPCG(seed, 9))
	w := &writer{
		Rand: r, delimiter: pick(r, ",", ";", "\t", "|"), newline: pick(r, "\n", "\r\n", "\r"),
		decimal: ".", group: pick(r, "", "", ",", "'"), quoteAll: r.IntN(4) == 0,
		dateLayout: pick(r, time.DateOnly, "02/01/2006", "1/2/2006", "02.01.2006", "2006/01/02", "2 Jan 2006", "January 2, 2006"),
	}
	if w.delimiter != "," && r.IntN(2) == 0 {
		w.decimal, w.group = ",", pick(r, "", ".", "\u00a0")
	}
	if w.delimiter != "\t" && r.IntN(5) == 0 {
		w.padding = " "
	}
	return w
}

// value returns a value of a type as PostgreSQL shows it, and as the writer does.
func (w *writer) value(kind string) (shown, written string) {
	switch kind {
	case "int8", "numeric":
		shown = strconv.Itoa(1 + w.IntN(pick[int](w.Rand, 9, 999, 1e6, 1e9, 1e15)))
		written = shown
		for i := len(shown) - 3; i > 0; i -= 3 {
			written = written[:i] + w.group + written[i:]
		}
		if kind == "numeric" {
			fraction := strconv.Itoa(10000 + w.IntN(10000))[1 : 2+w.IntN(4)]
			shown, written = shown+"."+fraction, written+w.decimal+fraction
		}
		sign := pick(w.Rand, "", "", "-")
		return sign + shown, sign + written
	case "date":
		day := time.Date(1950, 1, w.IntN(40000), 0, 0, 0, 0, time.UTC)
		return day.Format(time.DateOnly), day.Format(w.dateLayout)
	case "bool":
		truth := pick(w.Rand, "true", "false")
		return truth[:1], pick(w.Rand, truth, strings.ToUpper(truth))
	}
	shown = pick(w.Rand, "é", "x", "007", " y")
	for range 1 + w.IntN(3) {
		shown += pick(w.Rand, "a", "b c", ",", ";", "\t", "|", `"`, "\n", "\r\n", " ", `\`) + "z"
	}
	return shown, shown
}

func (w *writer) line(fields []string) string {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if w.quoteAll || strings.ContainsAny(f, w.delimiter+"\"\r\n") || w.padding != "" && strings.HasPrefix(f, " ") {
			fields[i] = `"` + strings.ReplaceAll(f, `"`, `""`) + `"`
		}
	}
	return strings.Join(fields, w.delimiter+w.padding) + w.newline
}

// table returns a file, a table that fits it, and its rows.
func (w *writer) table() (file, table string, rows [][]string) {
	kinds := []string{"int8"}
	for range 1 + w.IntN(5) {
		kinds = slices.Insert(kinds, w.IntN(len(kinds)+1), pick(w.Rand, "int8", "numeric", "date", "bool", "text", "text"))
	}
	var labels, columns []string
	for i, kind := range kinds {
		labels, columns = append(labels, fmt.Sprint("Field ", i)), append(columns, fmt.Sprint("field_", i, " ", kind))
	}
	file = pick(w.Rand, "", "\ufeff") + pick(w.Rand, "", "", "A report"+w.newline, "# made; today, at noon"+w.newline+w.newline) + w.line(labels)
	for n := range 1 + w.IntN(12) {
		shown, written := make([]string, len(kinds)), make([]string, len(kinds))
		for i, kind := range kinds {
			if shown[i] = "~"; n == 0 || i == 0 || w.IntN(8) > 0 {
				shown[i], written[i] = w.value(kind)
			}
		}
		rows, file = append(rows, shown), file+w.line(written)+pick(w.Rand, "", "", "", w.newline)
	}
	return file, strings.Join(columns, ", "), rows
}

// TestRandomDialects checks that values come back from any dialect. Only a small
// file may leave a spelling open, and stating that must settle it.
func TestRandomDialects(t *testing.T) {
	const seeds = 300
	refused := 0
	for seed := range uint64(seeds) {
		w := newWriter(seed)
		file, table, want := w.table()
		for _, l := range []loading{{files: []string{file}}, {table: table, files: []string{file}}} {
			result, err := l.survey(t)
			if err != nil && strings.Contains(err.Error(), "is ambiguous") {
				refused++
				l.options = map[string]string{".": "decimal=point", ",": "decimal=comma"}[w.decimal] +
					map[bool]string{true: " date-order=mdy", false: " date-order=dmy"}[w.dateLayout == "1/2/2006"]
				result, err = l.survey(t)
			}
			var got [][]string
			if err == nil {
				got, err = result.read()
			}
			if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("seed %d, table %q: %q\ngot  %q, %v\nwant %q", seed, l.table, file, got, err, want)
			}
		}
	}
	if refused > seeds/10 {
		t.Errorf("%d of %d loads were ambiguous", refused, 2*seeds)
	}
}

// FuzzFiles checks that a file which gives a new table can be read into it, and
// that no file causes an internal error.
func FuzzFiles(f *testing.F) {
	for seed := range uint64(8) {
		file, _, _ := newWriter(seed).table()
		f.Add(file)
	}
	f.Add("sep=;\nTitle\n\na;;b\n1,5;;1/31/24 1:05 PM\n")
	f.Add(`[{"a":{"b":1},"c":"2024-01-31"},{"A":1e3}]`)
	f.Fuzz(func(t *testing.T, file string) {
		for _, table := range []string{"", "a int4, b date, c text"} {
			result, err := loading{table: table, files: []string{file}}.survey(t)
			if err == nil {
				// A key may come twice in an object, and jsonb takes less than JSON allows.
				if _, err = result.read(); err != nil && table == "" && !result.Files[0].Options.Syntax.IsJSON() {
					t.Fatalf("%s: %v", result.definition(), err)
				}
			}
			if pgerr.Is(err, pgerr.InternalError) {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkNewTable(b *testing.B) {
	var file strings.Builder
	file.WriteString("id,customer,total,placed_at,day,status,note\n")
	for i := range 200_000 {
		fmt.Fprintf(&file, "%d,%d,%d.%02d,2024-01-%02d 10:%02d:00,2023-05-17,shipped,\"left at the door, as asked\"\n",
			i, i*7919%100_000, i%5000, i%100, 1+i%28, i%60)
	}
	l := loading{files: []string{file.String()}}
	b.SetBytes(int64(file.Len()))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := l.survey(b); err != nil {
			b.Fatal(err)
		}
	}
}
