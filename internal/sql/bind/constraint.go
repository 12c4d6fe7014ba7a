package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// maxKeyColumns is PostgreSQL's limit on an index.
const maxKeyColumns = 32

// addConstraints adds those of one definition, but for foreign keys. Of several
// on the same columns it
// keeps one, with the first name that any of them has.
func (d *definition) addConstraints(constraints []parse.Constraint) {
	var keys []parse.Constraint
	for _, c := range constraints {
		i := slices.IndexFunc(keys, func(k parse.Constraint) bool {
			return (!k.Primary || !c.Primary) && slices.EqualFunc(k.Columns, c.Columns, func(x, y parse.Ident) bool { return x.Name == y.Name })
		})
		switch {
		case c.References != nil:
		case c.Check != nil:
			d.addCheck(c)
		case i < 0:
			keys = append(keys, c)
		case c.Primary:
			keys[i].Primary, keys[i].Name = true, cmp.Or(c.Name, keys[i].Name)
		default:
			keys[i].Name = cmp.Or(keys[i].Name, c.Name)
		}
	}
	for _, c := range keys {
		if c.Primary {
			d.addKey(c)
		}
	}
	for _, c := range keys {
		if !c.Primary {
			columns := keyColumns(d.table, c.Columns, "key", "unique constraint", c)
			name := d.keyName(c.Name, columns, "key")
			d.table.Indexes = append(d.table.Indexes, catalog.Index{Name: name, Columns: columns, Unique: true, Constraint: true})
		}
	}
}

func (d *definition) addKey(c parse.Constraint) {
	table := d.table
	if len(table.Key) > 0 {
		panic(errorAt(c, pgerr.InvalidTableDefinition, `multiple primary keys for table "%s" are not allowed`, table.Name))
	}
	table.Key, table.KeyName = keyColumns(table, c.Columns, "key", "primary key constraint", c), d.keyName(c.Name, nil, "pkey")
	if len(table.SortKey) == 0 {
		table.SortKey = table.Key
	}
	for _, id := range table.Key {
		table.Columns[table.Position(id)].NotNull = true
	}
}

// keyColumns resolves the columns of a key, which messages call by a short name and a long one.
func keyColumns(table *catalog.Table, names []parse.Ident, short, long string, at place) (ids []catalog.ColumnID) {
	checkKeyWidth(len(names))
	for _, name := range names {
		i := columnIndex(table, name.Name)
		if i < 0 {
			panic(errorAt(at, pgerr.UndefinedColumn, `column "%s" named in %s does not exist`, name.Name, short))
		}
		if slices.Contains(ids, table.Columns[i].ID) {
			panic(errorAt(at, pgerr.DuplicateColumn, `column "%s" appears twice in %s`, name.Name, long))
		}
		checkIndexable(table.Columns[i].Type, short == "key")
		ids = append(ids, table.Columns[i].ID)
	}
	return ids
}

func checkKeyWidth(columns int) {
	if columns > maxKeyColumns {
		panic(pgerr.New(pgerr.TooManyColumns, "cannot use more than %d columns in an index", maxKeyColumns))
	}
}

// overRow begins an expression that may read the table's columns.
func (d *definition) overRow(at place) *storedExpr {
	if d.row == nil || !slices.EqualFunc(d.row.fields, d.table.Columns, func(f field, c catalog.Column) bool {
		return f.name == c.Name && f.expr.Type() == c.Type
	}) {
		d.row = d.b.tableRange(d.table, d.table.Name, at)
	}
	d.row.table, d.row.name, d.row.schema = d.table, d.table.Name, d.schema.Name
	return &storedExpr{row: d.row}
}

func (d *definition) addCheck(c parse.Constraint) {
	stored := d.overRow(c)
	d.b.bindCheck(stored, c.Check.Expr)
	switch {
	case c.Name != "" && d.isNew && checkIndex(d.table, c.Name) >= 0:
		panic(pgerr.New(pgerr.DuplicateObject, `check constraint "%s" already exists`, c.Name))
	case c.Name != "":
		d.checkConstraintName(c.Name)
	case len(stored.reads) == 1:
		c.Name = d.derivedName(stored.reads, "check", d.hasConstraint)
	default:
		c.Name = d.derivedName(nil, "check", d.hasConstraint)
	}
	d.table.Checks = append(d.table.Checks, catalog.Check{
		Name: c.Name, SQL: stored.text(c.Check), Columns: stored.reads, Needs: stored.needs, NotValid: c.NotValid && !d.isNew,
	})
}

func (b *binder) bindCheck(stored *storedExpr, syntax parse.Expr) plan.Expr {
	return b.bindStored(stored, "check constraint", "check constraints", func(s *scope) plan.Expr { return b.condition(s, "CHECK", syntax) })
}

// violated returns the test of whether a row breaks a constraint.
func (b *binder) violated(row *rangeVar, c catalog.Check) plan.Expr {
	return &plan.Not{Input: b.bindCheck(&storedExpr{row: row, kept: true}, keptSyntax(c.SQL))}
}

// constraints returns the checks of a row in PostgreSQL's order, that of their names.
func (b *binder) constraints(row *rangeVar) (checks []plan.Check) {
	for _, c := range row.table.Checks {
		checks = append(checks, plan.Check{Name: c.Name, Violated: b.violated(row, c)})
	}
	slices.SortFunc(checks, func(x, y plan.Check) int { return strings.Compare(x.Name, y.Name) })
	return checks
}

// keyName returns the name of a new constraint that has an index of that name.
func (d *definition) keyName(given string, columns []catalog.ColumnID, label string) string {
	if given == "" {
		return d.derivedName(columns, label, func(name string) bool { return d.hasRelation(name) || d.hasConstraint(name) })
	}
	d.checkRelationName(given)
	d.checkConstraintName(given)
	return given
}

// derivedName returns the first free name such as t_a_key, t_a_key1 and so on.
func (d *definition) derivedName(columns []catalog.ColumnID, label string, taken func(string) bool) string {
	names := make([]string, len(columns))
	for i, id := range columns {
		names[i] = d.table.Columns[d.table.Position(id)].Name
	}
	return d.freeName(names, label, taken)
}

func (d *definition) freeName(names []string, label string, taken func(string) bool) string {
	for n, suffix := 1, ""; ; n, suffix = n+1, strconv.Itoa(n) {
		if name := parse.DerivedName(d.table.Name, strings.Join(names, "_"), label+suffix); !taken(name) {
			return name
		}
	}
}

func (d *definition) hasRelation(name string) bool {
	return name == d.table.Name || d.schema.Has(name) || isKeyName(d.table, name) ||
		slices.ContainsFunc(d.table.Indexes, func(x catalog.Index) bool { return x.Name == name })
}

func (d *definition) hasConstraint(name string) bool { return hasConstraint(d.table, name) }

func hasConstraint(table *catalog.Table, name string) bool {
	return isKeyName(table, name) || uniqueIndex(table, name) >= 0 || checkIndex(table, name) >= 0 || table.ForeignKey(name) >= 0
}

func (d *definition) checkRelationName(name string) {
	if d.hasRelation(name) {
		panic(duplicateRelation(name))
	}
}

func duplicateRelation(name string) *pgerr.Error {
	return pgerr.New(pgerr.DuplicateTable, `relation "%s" already exists`, name)
}

func (d *definition) checkConstraintName(name string) {
	if d.hasConstraint(name) {
		panic(pgerr.New(pgerr.DuplicateObject, `constraint "%s" for relation "%s" already exists`, name, d.table.Name))
	}
}

func isKeyName(table *catalog.Table, name string) bool {
	return len(table.Key) > 0 && table.KeyName == name
}

// uniqueIndex returns where a UNIQUE constraint stands among the indexes, or -1.
func uniqueIndex(table *catalog.Table, name string) int {
	return slices.IndexFunc(table.Indexes, func(x catalog.Index) bool { return x.Constraint && x.Name == name })
}

func checkIndex(table *catalog.Table, name string) int {
	return slices.IndexFunc(table.Checks, func(c catalog.Check) bool { return c.Name == name })
}

func undefinedConstraint(table *catalog.Table, name string) *pgerr.Error {
	return pgerr.New(pgerr.UndefinedObject, `constraint "%s" for table "%s" does not exist`, name, table.Name)
}
