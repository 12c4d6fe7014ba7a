package bind

import (
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// ViewDefinition returns a view's query as it was typed, with the changes that
// it needs to mean the same in the catalog as that now is, under the view's own
// settings. It tries ever larger changes, and binds each result to be sure.
func (e *Env) ViewDefinition(view *catalog.Table) (_ string, err error) {
	defer pgerr.Recover(&err)
	own := &Env{Database: e.Database, Catalog: e.Catalog, System: e.System, SearchPath: view.View.Query.SearchPath}
	if schema := e.Catalog.Schema(view.Schema); schema.Temporary {
		own.Temporary = schema.Name
	}
	return own.viewDefinition(view)
}

func (e *Env) viewDefinition(table *catalog.Table) (string, error) {
	view := table.View
	original, err := e.traced(view, view.Query.SQL, true)
	if err != nil {
		return "", err
	}
	names := slices.Clone(original.names)
	for i, c := range table.Columns {
		if c.Name != view.Names[i] {
			names[i] = c.Name
		}
	}
	means := func(sql string, names []string) bool {
		t, err := e.traced(view, sql, false)
		return err == nil && slices.Equal(t.meaning, original.meaning) && slices.Equal(t.names, names)
	}
	var sql string
	relabeled := !slices.Equal(names, original.names)
	for effort := newNames; effort <= subqueries; effort++ {
		if sql = e.respell(view.Query.SQL, original, effort, relabeled); means(sql, original.names) {
			break
		}
	}
	if !relabeled {
		return sql, nil
	}
	if aliased := relabel(sql, original.names, names); means(aliased, names) {
		return aliased, nil
	}
	return "SELECT * FROM (\n" + sql + "\n) AS " + parse.Quote(table.Name) + " (" + quoted(names) + ")", nil
}

func quoted(names []string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = parse.Quote(name)
	}
	return strings.Join(list, ", ")
}

// relabel gives new names to a query's columns by aliases, where it can.
func relabel(sql string, old, names []string) string {
	q, _, err := parse.ViewQuery(sql)
	if err != nil {
		return sql
	}
	changes := edits{}
	for {
		for _, item := range q.OrderBy {
			if ref, ok := item.Expr.(*parse.ColumnRef); ok && ref.Table.Name == "" && slices.Contains(old, ref.Name) {
				if name := names[slices.Index(old, ref.Name)]; name != ref.Name {
					changes[ref.Pos] = edit{end: ref.End, text: parse.Quote(name)}
				}
			}
		}
		op, ok := q.Body.(*parse.SetOp)
		if !ok {
			break
		}
		q = op.Left
	}
	if s, ok := q.Body.(*parse.Select); ok && len(s.Targets) == len(names) {
		for i, t := range s.Targets {
			if names[i] != old[i] {
				changes[t.End] = edit{end: t.AliasEnd, text: " AS " + parse.Quote(names[i])}
			}
		}
	}
	return changes.apply(sql, 0)
}
