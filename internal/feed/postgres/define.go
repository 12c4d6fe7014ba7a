package postgres

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// The functions here turn shapes into Terrace's catalog. All but withEnums assume that it has the shape's enums.

// withEnums returns d with each enum of a shape, and each of their labels.
func withEnums(d *catalog.Database, s *shape, owner catalog.RoleID) (_ *catalog.Database, err error) {
	for _, c := range s.Columns {
		if c.Enum == nil {
			continue
		}
		if d.Schemas[c.Enum.Schema] == nil {
			if d, err = d.CreateSchema(c.Enum.Schema, owner); err != nil {
				return nil, err
			}
		}
		schema := d.Schemas[c.Enum.Schema]
		e := catalog.Enum{Schema: schema.ID, Name: c.Enum.Name, Access: catalog.Access{Owner: owner}}
		if old := schema.Enum(e.Name); old != nil {
			if e = *old; within(c.Enum.Labels, e.Labels) {
				continue
			}
		}
		// Rows may still have a label that the source has renamed.
		former := slices.DeleteFunc(slices.Clone(e.Labels), func(label string) bool { return slices.Contains(c.Enum.Labels, label) })
		e.Labels = slices.Concat(c.Enum.Labels, former)
		if d, err = d.PutEnum(e); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func typeIn(d *catalog.Database, c *column) types.Type {
	var enum types.Type
	if c.Enum != nil {
		enum = d.Schemas[c.Enum.Schema].Enum(c.Enum.Name).Type()
	}
	t, _ := c.localType(enum)
	return t
}

// columnOf returns the column of a table that has a name, or nil.
func columnOf(t *catalog.Table, name string) *catalog.Column {
	if i := slices.IndexFunc(t.Columns, func(c catalog.Column) bool { return c.Name == name }); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

func addColumn(d *catalog.Database, t *catalog.Table, c *column) *catalog.Column {
	t.Columns = append(t.Columns, catalog.Column{ID: t.NextColumnID(), Name: c.Name, Type: typeIn(d, c)})
	return &t.Columns[len(t.Columns)-1]
}

// keyIn returns the ids that a shape's key has in a table.
func keyIn(t *catalog.Table, s *shape) (key []catalog.ColumnID) {
	for _, name := range s.Key {
		key = append(key, columnOf(t, name).ID)
	}
	return key
}

// newTable describes the table to create for a shape.
func newTable(d *catalog.Database, s *shape) catalog.Table {
	t := catalog.Table{Name: s.Name}
	for _, c := range s.Columns {
		addColumn(d, &t, &c).NotNull = c.NotNull
	}
	t.Key = keyIn(&t, s)
	return t
}

// extended returns d with a table that has the added columns of a shape, and the NULLs that it now allows.
func extended(d *catalog.Database, id catalog.TableID, was, now *shape) (_ *catalog.Database, err error) {
	t, changed := d.Table(id).Clone(), false
	for _, c := range now.Columns {
		old, local := was.column(c.Name), columnOf(&t, c.Name)
		switch {
		case old == nil && local != nil:
			return nil, pgerr.New(pgerr.DuplicateColumn, "column %s was added, and the table has one of that name already", parse.Quote(c.Name))
		case old == nil:
			// It stays nullable: the stream may yet bring the rows from before a SET NOT NULL.
			local, changed = addColumn(d, &t, &c), true
			if text, _ := c.fill(); text != nil {
				if local.Missing, err = types.Parse(string(text), local.Type, nil); err != nil {
					return nil, err
				}
			}
		case local != nil && local.NotNull && old.NotNull && !c.NotNull && !slices.Contains(t.Key, local.ID):
			local.NotNull, changed = false, true
		}
	}
	if !changed {
		return d, nil
	}
	return d.AlterTable(t)
}

// reshaped returns d with a table that takes a copy of a shape. What its owner has added to it stays.
func reshaped(d *catalog.Database, id catalog.TableID, was, now *shape) (*catalog.Database, error) {
	t := d.Table(id).Clone()
	var dropped, changed []catalog.Object
	for _, old := range was.Columns {
		local, c := columnOf(&t, old.Name), now.column(old.Name)
		switch {
		case local == nil:
			continue
		case c == nil:
			dropped = append(dropped, catalog.Object{Table: id, Column: local.ID})
			continue
		case (c.OID != old.OID || c.Modifier != old.Modifier) && typeIn(d, c) != local.Type:
			changed = append(changed, catalog.Object{Table: id, Column: local.ID})
			local.Type, local.Missing = typeIn(d, c), types.Value{}
		}
		local.NotNull = local.NotNull && (c.NotNull || !old.NotNull)
	}
	for _, c := range now.Columns {
		if columnOf(&t, c.Name) == nil {
			addColumn(d, &t, &c).NotNull = c.NotNull
		}
	}
	key := keyIn(&t, now)
	if !slices.Equal(slices.Sorted(slices.Values(key)), slices.Sorted(slices.Values(t.Key))) {
		changed = append(changed, catalog.Object{Table: id, Key: true})
		rekey(d, &t, key)
	}
	for _, id := range t.Key {
		t.Columns[t.Position(id)].NotNull = true
	}
	changed = append(changed, dropped...)
	isChanged := func(c catalog.ColumnID) bool { return slices.Contains(changed, catalog.Object{Table: id, Column: c}) }
	if len(d.Dependents(changed...)) > 0 || t.VersionColumn != 0 && isChanged(t.VersionColumn) || t.RetentionColumn != 0 && isChanged(t.RetentionColumn) {
		return nil, feed.Lasting(pgerr.New(pgerr.DependentObjectsStillExist,
			"a view, a policy, a foreign key or an option depends on a column or a key that differs on the source"))
	}
	d, err := d.AlterTable(t)
	if err != nil {
		return nil, feed.Lasting(err)
	}
	return d.Drop(dropped...), nil
}

// rekey gives a table another primary key, or none.
func rekey(d *catalog.Database, t *catalog.Table, key []catalog.ColumnID) {
	if slices.Equal(t.SortKey, t.Key) {
		t.SortKey = key
	}
	if t.Key = key; len(key) == 0 {
		t.KeyName, t.Upsert, t.VersionColumn = "", false, 0
	} else if t.KeyName == "" {
		for t.KeyName = t.Name + "_pkey"; d.Schema(t.Schema).Has(t.KeyName); {
			t.KeyName += "1"
		}
	}
}

// losses tells of each column that does not arrive as it is.
func losses(s *shape) (notices []*pgerr.Error) {
	for _, c := range s.Columns {
		if _, exact := c.localType(types.Type{}); !exact {
			notices = append(notices, pgerr.New(pgerr.SuccessfulCompletion,
				"column %s of table %s arrives as text, since Terrace lacks the type %s", parse.Quote(c.Name), s.name, c.TypeName))
		}
	}
	for _, name := range s.Unsent {
		notices = append(notices, pgerr.New(pgerr.SuccessfulCompletion, "generated column %s of table %s is not published", parse.Quote(name), s.name).
			WithHint("From PostgreSQL 18 on, set publish_generated_columns = stored on the publication."))
	}
	return notices
}
