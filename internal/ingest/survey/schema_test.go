package survey

import (
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/types"
)

func TestParquet(t *testing.T) {
	var file strings.Builder
	w := parquet.NewWriter(&file, []ingest.Column{
		{Name: "Order ID", Type: types.Of(types.Int4)}, {Name: "total", Type: types.NumericType(12, 2)},
	})
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		loading
		definition    string
		columns, keys []string
	}{
		{loading{files: []string{file.String()}}, "order_id integer, total numeric(12,2)", []string{"order_id", "total"}, []string{"Order ID", "total"}},
		{loading{files: []string{file.String(), "orderid,total\n1,0.125\n"}}, "order_id bigint, total numeric", []string{"order_id", "total"}, []string{"Order ID", "total"}},
		{loading{table: "orderId int8", options: "ignore-unknown=true", files: []string{file.String()}}, "orderId bigint", []string{"orderId"}, []string{"Order ID"}},
	} {
		result, err := c.survey(t)
		if err != nil {
			t.Fatal(err)
		}
		got := result.Files[0]
		if result.definition() != c.definition || got.Options.Syntax != ingest.ParquetSyntax ||
			!slices.Equal(got.Columns, c.columns) || !slices.Equal(got.Options.Keys, c.keys) {
			t.Errorf("got %s, from %q with %s; want %s", result.definition(), got.Columns, got.Options.SQL(), c.definition)
		}
	}
}
