package ingest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

// scanAll returns each row as line:key=text/kind and so on, and then any error.
func scanAll(input string, o Options) (all []string) {
	type row struct {
		line   int64
		fields string
	}
	look := func(rows *Rows) (seen []row) {
		for rows.Next() {
			r := row{line: rows.Line()}
			for _, f := range rows.Fields() {
				r.fields += fmt.Sprintf("%s=%s/%c", f.Key, f.Text, "0pq#bao"[f.Kind])
			}
			seen = append(seen, r)
		}
		return seen
	}
	err := Scan(strings.NewReader(input), o, look, func(seen []row, before int64) error {
		for _, r := range seen {
			all = append(all, fmt.Sprintf("%d:%s", before+r.line, r.fields))
		}
		return nil
	})
	if err != nil {
		all = append(all, pgerr.From(err).Where)
	}
	return all
}

func TestScan(t *testing.T) {
	saved := Options{Syntax: CSVSyntax, Delimiter: ';', Quote: '"', Skip: 1, SkipEmpty: true}
	for _, c := range []struct {
		options     Options
		input, want string
	}{
		{saved, "title\na;b\n1;\"\"\n;\n2;\n3;x;\n\"\n\"\n\"x", "2:=a/p=b/p 3:=1/p=/q 5:=2/p=/0 6:=3/p=x/p=/0 8:=\n/q line 9: \"\"x\""},
		{Options{Syntax: JSONSyntax}, `[{"a\t":"\n","b":1e3},` + "\n" + `{"c":[1],"d":{},"e":null,"f":true}]`, "1:a\t=\n/qb=1e3/# 2:c=[1]/ad={}/oe=null/0f=true/b"},
	} {
		if got := strings.Join(scanAll(c.input, c.options), " "); got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.input, got, c.want)
		}
	}
}

func TestScanKeepsOrderAndStops(t *testing.T) {
	const rows = 3000
	input, o := strings.Repeat(strings.Repeat("x", 1000)+"\r\n", rows), CSV(nil).Options
	for i, row := range scanAll(input, o) {
		if !strings.HasPrefix(row, fmt.Sprint(i+1, ":=x")) {
			t.Fatalf("row %d is %.10s", i+1, row)
		}
	}
	enough, merged := errors.New("enough"), 0
	err := Scan(strings.NewReader(input), o, (*Rows).Next, func(bool, int64) error { merged++; return enough })
	if !errors.Is(err, enough) || merged != 1 {
		t.Errorf("merged %d times, and ended with %v", merged, err)
	}
}
