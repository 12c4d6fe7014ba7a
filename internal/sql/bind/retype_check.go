package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// retypeChecks keeps the meaning of the checks on columns whose types have changed.
func (a *alteration) retypeChecks() {
	defer amendError(withoutPlace)
	for i := range a.table.Checks {
		c, changed := &a.table.Checks[i], false
		for _, id := range c.Columns {
			from, to := a.old.table.Columns[a.old.table.Position(id)].Type, a.table.Columns[a.table.Position(id)].Type
			if changed = changed || from != to; from.Kind == types.Varchar && !to.Kind.IsString() {
				c.SQL = readAsText(c.SQL, id)
			}
		}
		if changed {
			a.keepStrings(c)
			a.b.violated(a.overRow(nowhere).row, *c)
		}
	}
}

// readAsText spells out the cast by which a varchar has the operators of text.
func readAsText(sql string, id catalog.ColumnID) string {
	return parse.Substitute(sql, func(token string) string {
		if token == keptColumnName(id) {
			return token + "::text"
		}
		return token
	})
}

// keepStrings casts to its old type each string that would now take another.
func (a *alteration) keepStrings(check *catalog.Check) {
	old, casts := map[parse.Pos]types.Type{}, edits{}
	note := func(c *parse.Const, t types.Type) bool {
		old[c.Pos] = t.Plain()
		return true
	}
	keep := func(c *parse.Const, t types.Type) bool {
		was := old[c.Pos]
		if was == t.Plain() {
			return true
		}
		casts[c.Pos] = edit{end: c.End, text: check.SQL[c.Pos:c.End] + "::" + keptType(was)}
		if o := (catalog.Object{Enum: catalog.EnumOf(was)}); o.Enum != 0 && !slices.Contains(check.Needs, o) {
			check.Needs = append(slices.Clip(check.Needs), o)
		}
		return false
	}
	a.b.bindCheck(&storedExpr{row: a.old, kept: true, onString: note}, keptSyntax(check.SQL))
	a.b.bindCheck(&storedExpr{row: a.overRow(nowhere).row, kept: true, onString: keep}, keptSyntax(check.SQL))
	check.SQL = casts.apply(check.SQL, 0)
}
