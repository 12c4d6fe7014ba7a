package parse

import "testing"

func TestViewKeepsItsText(t *testing.T) {
	for text, want := range map[string]string{
		"create view v as select 1":                            "select 1",
		"create view v as(TABLE t) ; select 2":                 "(TABLE t)",
		"create temp view v (a) as\n /*+ h */ Select ';' -- c": "/*+ h */ Select ';' -- c",
		"create or replace view v with (a) as values (1)\n;":   "values (1)",
	} {
		statement, err := Parse(text, 0)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		s := statement.(*CreateView)
		if s.Text != want || text[s.Start:][:len(want)] != want {
			t.Errorf("%s: got %q at %d", text, s.Text, s.Start)
		}
		if _, size, err := ViewQuery(s.Text); err != nil || size.Tokens < 2 || size.Depth < 1 {
			t.Errorf("%s: got %v and %v", s.Text, size, err)
		}
	}
}
