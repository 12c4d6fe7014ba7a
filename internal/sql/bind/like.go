package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/parse"
)

// likeness copies from one table for a LIKE.
type likeness struct {
	*definition
	including map[string]bool
	source    *catalog.Table
	// ids gives the copy of each of the source's columns.
	ids map[catalog.ColumnID]catalog.ColumnID
}

func (d *definition) copyColumns(syntax *parse.Like) *likeness {
	_, source := d.b.relation(syntax.Table)
	if source.Sequence != nil {
		panic(notFor(`relation "%s" is invalid in LIKE clause`, source).At(syntax.Table.Offset()))
	}
	if d.b.Role != nil {
		check(nowhere, d.b.Role.CheckCan(source.Access, catalog.Select, parse.ObjectKind(source.Kind()), source.Name))
	}
	l := &likeness{definition: d, including: syntax.Including, source: source, ids: map[catalog.ColumnID]catalog.ColumnID{}}
	for _, old := range source.Columns {
		l.ids[old.ID] = d.addColumn(old.Name, old.Type).ID
	}
	for _, old := range source.Columns {
		l.copyColumn(&d.table.Columns[d.table.Position(l.ids[old.ID])], old)
	}
	return l
}

func (l *likeness) copyColumn(column *catalog.Column, old catalog.Column) {
	switch column.NotNull, column.Comment = old.NotNull, l.comment(old.Comment); {
	case old.Default != "" && l.including["defaults"]:
		column.Default, column.Needs = old.Default, old.Needs
	case isGenerated(old) && l.including["generated"]:
		column.Generated, column.Reads, column.Needs = l.sql(old.Generated), l.columns(old.Reads), old.Needs
	case old.IsIdentity() && l.including["identity"]:
		s := *l.b.Catalog.Table(old.Identity.Sequence).Sequence
		s.Restart(s.Start)
		column.Identity = catalog.Identity{Sequence: l.addSequence(column, "", s), Always: old.Identity.Always}
	}
}

func (l *likeness) copyConstraints() {
	table, source := l.table, l.source
	for i := 0; i < len(source.Checks) && l.including["constraints"]; i++ {
		c := source.Checks[i]
		l.checkConstraintName(c.Name)
		c.SQL, c.Columns, c.NotValid, c.Comment = l.sql(c.SQL), l.columns(c.Columns), false, l.comment(c.Comment)
		table.Checks = append(table.Checks, c)
	}
	if !l.including["indexes"] {
		return
	}
	if len(source.Key) > 0 {
		key := parse.Constraint{Pos: nowhere, Primary: true}
		for _, id := range source.Key {
			key.Columns = append(key.Columns, parse.Ident{Name: source.Columns[source.Position(id)].Name})
		}
		l.addKey(key)
	}
	for _, x := range source.Indexes {
		table.Indexes = append(table.Indexes, l.index(x))
	}
}

func (l *likeness) index(x catalog.Index) catalog.Index {
	x.Columns, x.Include, x.Reads, x.Where = l.columns(x.Columns), l.columns(x.Include), l.columns(x.Reads), l.sql(x.Where)
	x.Keys, x.Comment, x.ConstraintComment = slices.Clone(x.Keys), l.comment(x.Comment), ""
	for i, k := range x.Keys {
		x.Keys[i].Column, x.Keys[i].SQL = l.ids[k.Column], l.sql(k.SQL)
	}
	if x.Constraint {
		x.Name = l.keyName("", x.Columns, "key")
	} else {
		x.Name = l.derivedName(x.Columns, "idx", l.hasRelation)
	}
	return x
}

func (l *likeness) columns(ids []catalog.ColumnID) (copies []catalog.ColumnID) {
	for _, id := range ids {
		copies = append(copies, l.ids[id])
	}
	return copies
}

func (l *likeness) sql(text string) string {
	return parse.Substitute(text, func(token string) string {
		if id := keptColumnID(token); id != 0 {
			return keptColumnName(l.ids[id])
		}
		return token
	})
}

func (l *likeness) comment(text string) string {
	if l.including["comments"] {
		return text
	}
	return ""
}
