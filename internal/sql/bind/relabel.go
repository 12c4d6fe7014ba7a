package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

// Rows hold an enum's labels, so to rename one rewrites the tables that have the type.

// Relabeled returns those tables. It refuses if a kept text, but for a default, may have the old label.
func (e *Env) Relabeled(s *parse.AlterEnum) (tables []catalog.TableID, err error) {
	defer pgerr.Recover(&err)
	enum := catalog.Object{Enum: e.ownEnum(s.Name).ID}
	for _, d := range e.Catalog.Dependents(enum) {
		table := e.Catalog.Table(d.Dependent.Table)
		if slices.ContainsFunc(keptTexts(table), func(sql string) bool { return mentionsLabel(sql, s.Other) }) {
			return nil, pgerr.Unsupported("renaming a label that the definition of " + e.describe(catalog.Object{Table: table.ID}) + " spells out").
				WithHint("Drop the view, policy, check, index or generated column first.")
		}
		if table.IsTable() && !slices.Contains(tables, table.ID) {
			tables = append(tables, table.ID)
		}
	}
	return tables, nil
}

// keptTexts returns all SQL of a relation but its defaults.
func keptTexts(table *catalog.Table) (texts []string) {
	if table.View != nil {
		texts = append(texts, table.View.Query.SQL)
	}
	for _, p := range table.Policies {
		texts = append(texts, cmp.Or(p.Using, p.Check, new(catalog.Definition)).SQL, cmp.Or(p.Check, new(catalog.Definition)).SQL)
	}
	for _, c := range table.Checks {
		texts = append(texts, c.SQL)
	}
	for _, x := range table.Indexes {
		texts = append(texts, x.Where)
		for _, k := range x.Keys {
			texts = append(texts, k.SQL)
		}
	}
	for _, c := range table.Columns {
		texts = append(texts, c.Generated)
	}
	return texts
}

// mentionsLabel reports whether a string of some SQL is a label, or an array that may have it.
func mentionsLabel(sql, label string) (found bool) {
	parse.Substitute(sql, func(token string) string {
		found = found || token == parse.QuoteText(label) || !strings.HasPrefix(token, `"`) && strings.ContainsAny(token, "{$\\") && strings.Contains(token, label)
		return token
	})
	return found
}

// Relabel binds the change of one table, once the enum has both labels.
func (e *Env) Relabel(s *parse.AlterEnum, id catalog.TableID) (_ *Alteration, err error) {
	defer pgerr.Recover(&err)
	enum, table := e.ownEnum(s.Name).ID, e.Catalog.Table(id)
	from, to := parse.QuoteText(s.Other), parse.QuoteText(s.Label)
	result := e.alter(e.Catalog.Schema(table.Schema), table, func(a *alteration) {
		for i := range a.table.Columns {
			column := &a.table.Columns[i]
			if catalog.EnumOf(column.Type) != enum && !slices.Contains(column.Needs, catalog.Object{Enum: enum}) {
				continue
			}
			column.Default = parse.Substitute(column.Default, func(token string) string { return cmp.Or(map[string]string{from: to}[token], token) })
			if mentionsLabel(column.Default, s.Other) {
				panic(pgerr.Unsupported("renaming a label that is within the default of column " + column.Name))
			}
			if catalog.EnumOf(column.Type) == enum {
				a.values[column.ID], column.Missing = a.relabeled(column, from, to), types.Value{}
			}
		}
	})
	// Until the last table has changed, the keys of two may differ.
	result.Validations = nil
	// Another's checks would run with this role's rights, and could quote their rows to it.
	if e.Role != nil && table.Owner != e.Role.ID {
		result.Violations = nil
	}
	return result, nil
}

func (a *alteration) relabeled(column *catalog.Column, from, to string) plan.Expr {
	sql := "CASE WHEN %[1]s = %[2]s THEN %[3]s ELSE %[1]s END"
	if column.Type.Kind.IsArray() {
		sql = "array_replace(%s, %s, %s)"
	}
	return a.b.bindGenerated(&storedExpr{row: a.old, kept: true}, column, keptSyntax(fmt.Sprintf(sql, keptColumnName(column.ID), from, to)))
}

// DropLabel returns the catalog without a renamed label, which no row has any more.
func (e *Env) DropLabel(s *parse.AlterEnum) (*catalog.Database, error) {
	enum, err := e.OwnEnum(s.Name)
	if err != nil {
		return nil, err
	}
	enum.Labels = slices.DeleteFunc(enum.Labels, func(label string) bool { return label == s.Other })
	return e.Catalog.PutEnum(enum)
}
