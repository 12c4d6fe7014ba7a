package hint

import (
	"math"
	"slices"
	"testing"

	"github.com/terrace/terrace/internal/sql/plan"
)

func read(text string) ([]*Hint, int) {
	comment := plan.Hint{Text: text}
	for i, name := range []string{"a", "b", "c", `Odd "one" (2)`} {
		scan := plan.NewNode(&plan.Scan{Columns: []plan.ColumnID{plan.ColumnID(i + 1)}})
		comment.Relations = append(comment.Relations, plan.HintRelation{Name: name, Node: scan})
	}
	hints, notices := Read([]plan.Hint{comment})
	return hints, len(notices)
}

func TestRead(t *testing.T) {
	hints, notices := read(" rows ( A\n\"Odd \"\"one\"\" (2)\" *2.5)Bogus(a (b)) Leading((a (c b)))")
	if len(hints) != 2 || notices != 1 {
		t.Fatalf("got %d hints and %d notices, want 2 and 1", len(hints), notices)
	}
	if rows := hints[0]; rows.Correct(10) != 25 || !rows.Relations[0].Has(1) || !rows.Relations[1].Has(4) {
		t.Errorf("got %+v", rows)
	}
	if leading := hints[1]; !leading.Directed || !slices.Equal(leading.Joins, []Join{{1, 2, 3}, {0, 1, 3}}) {
		t.Errorf("got %+v", leading)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{"Rows(a b #1)", "Leading(((a b) c))", "Leading((a))", `HashJoin(a "`, ")(", "\u00a0a\u2003(\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hints, _ := read(text)
		for _, h := range hints {
			if len(h.Relations) < 2 || h.Kind == Leading && len(h.Joins) != len(h.Relations)-1 || math.IsNaN(h.Correct(1e9)) {
				t.Errorf("%q gives %+v", text, h)
			}
		}
	})
}
