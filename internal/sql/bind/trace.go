package bind

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// trace records what each name in a view's text stands for. The views that it
// reads are not expanded. A nil trace records nothing.
type trace struct {
	// meaning is equal for two texts that differ only in how they name things.
	meaning []uint32
	// names are those of the result.
	names    []string
	tables   []*access
	mentions []mention
	namings  []naming
	// labels holds, for a column that gives its name to an entry of a select list,
	// where that entry ends.
	labels map[*parse.ColumnRef]parse.Pos
}

// mention is a column's name, or a star, with the columns that it stands for.
type mention struct {
	syntax *parse.ColumnRef
	fields []field
	// ranges are the FROM items in view where those were found.
	ranges []*rangeVar
}

func (t *trace) note(n uint32) {
	if t != nil {
		t.meaning = append(t.meaning, n)
	}
}

func (t *trace) table(a *access) {
	if t != nil {
		t.note(uint32(a.table.ID))
		t.tables = append(t.tables, a)
	}
}

func (t *trace) mention(syntax *parse.ColumnRef, in *scope, fields ...field) {
	if t != nil {
		t.mentions = append(t.mentions, mention{syntax: syntax, fields: fields, ranges: in.ranges})
	}
}

// label notes an entry of a select list that has no alias.
func (t *trace) label(e parse.Expr, end parse.Pos) {
	if t == nil {
		return
	}
	switch e := e.(type) {
	case *parse.ColumnRef:
		t.labels[e] = end
	case *parse.Subscripted:
		t.label(e.Arg, end)
	case *parse.Cast:
		t.label(e.Arg, end)
	case *parse.Case:
		t.label(e.Else, end)
	}
}

// read notes that a column is read, and returns it.
func (b *binder) read(f field) plan.ColumnID {
	f.use.need(catalog.Select)
	b.trace.note(uint32(f.id()))
	return f.id()
}

// traced binds a view's text: the one that the catalog keeps, or else another.
func (e *Env) traced(view *catalog.View, sql string, kept bool) (_ *trace, err error) {
	defer pgerr.Recover(&err)
	b := e.binder()
	b.trace = &trace{labels: map[*parse.ColumnRef]parse.Pos{}}
	b.frame = &frame{kept: &view.Query}
	if !kept {
		b.frame = &frame{draft: new(catalog.Definition)}
	}
	b.frame.zone, err = types.LoadZone(view.Query.TimeZone)
	check(nowhere, err)
	q, _, err := parse.ViewQuery(sql)
	check(nowhere, err)
	for _, f := range b.query(nil, q).fields {
		b.trace.names = append(b.trace.names, f.name)
	}
	return b.trace, nil
}
