package bind

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// bindPlain binds a query that has no literal and reads no table.
func bindPlain(ctx context.Context, text string) error {
	syntax, err := parse.Parse(text, 0)
	if err == nil {
		_, err = (&Env{Context: ctx, Catalog: catalog.New(), Slots: plan.NewSlots(nil)}).Query(syntax.(*parse.Query))
	}
	return err
}

func numbered(format, separator string, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, separator)
}

func TestLimitsOnAPlansSize(t *testing.T) {
	for name, c := range map[string]struct {
		limit int
		text  func(n int) string
	}{
		"items": {maxJoined, func(n int) string { return "select from " + numbered("(select) t%d", ", ", n) }},
		"joins": {maxJoined, func(n int) string { return "select from " + numbered("(select) t%d", " cross join ", n) }},
		"with":  {maxCTEs, func(n int) string { return "with " + numbered("c%d as (select)", ", ", n) + " select" }},
		"columns": {maxWidth/1600 - 1, func(n int) string {
			return strings.Repeat("select * from (", n) + "select " + numbered("true c%d", ", ", 1600) + strings.Repeat(") t", n)
		}},
	} {
		if err := bindPlain(t.Context(), c.text(c.limit)); err != nil {
			t.Errorf("%s, at the limit: %v", name, err)
		}
		if err := bindPlain(t.Context(), c.text(c.limit+1)); !pgerr.Is(err, pgerr.StatementTooComplex) {
			t.Errorf("%s, past the limit: %v", name, err)
		}
	}
}

func TestACancelStopsBinding(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := bindPlain(ctx, "select true"); !pgerr.Is(err, pgerr.QueryCanceled) {
		t.Errorf("got %v", err)
	}
}
