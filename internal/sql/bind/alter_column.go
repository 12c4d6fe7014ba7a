package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/types"
)

func (a *alteration) position(name string) int {
	return position(a.table, parse.Ident{Pos: nowhere, Name: name})
}

func (a *alteration) column(name string) *catalog.Column { return &a.table.Columns[a.position(name)] }

func (a *alteration) columnError(code pgerr.Code, name, problem string) *pgerr.Error {
	return pgerr.New(code, `column "%s" of relation "%s" %s`, name, a.table.Name, problem)
}

// plainColumn returns a column that must not be an identity column.
func (a *alteration) plainColumn(name string) *catalog.Column {
	column := a.column(name)
	if column.IsIdentity() {
		panic(a.columnError(pgerr.SyntaxError, name, "is an identity column"))
	}
	return column
}

func (a *alteration) alterDefault(action *parse.SetDefault) {
	defer amendError(withoutPlace)
	column := a.plainColumn(action.Column)
	if isGenerated(*column) {
		panic(a.columnError(pgerr.SyntaxError, column.Name, "is a generated column"))
	}
	a.b.setDefault(column, action.Default)
}

func (a *alteration) addColumn(action *parse.AddColumn) {
	if name := action.Column.Name; columnIndex(a.table, name) >= 0 {
		a.b.failOrSkip(a.columnError(pgerr.DuplicateColumn, name, "already exists"), action.IfNotExists)
		return
	}
	column := a.defineColumn(action.Column)
	defer amendError(withoutPlace)
	if action.Column.Default != nil {
		a.b.setDefault(column, action.Column.Default)
	}
	if a.addGenerated([]parse.ColumnDef{action.Column}); isGenerated(*column) {
		a.values[column.ID] = a.b.generatedOf(column, a.old.table, a.old.fields)
	} else {
		a.values[column.ID] = a.b.defaultOf(column)
	}
	a.addConstraints(action.Constraints)
	a.addForeignKeys(action.Constraints)
}

func (a *alteration) dropColumn(action *parse.DropColumn) {
	table := a.table
	i := columnIndex(table, action.Name)
	if i < 0 {
		a.b.failOrSkip(a.columnError(pgerr.UndefinedColumn, action.Name, "does not exist"), action.IfExists)
		return
	}
	id := table.Columns[i].ID
	if id == table.VersionColumn || id == table.RetentionColumn {
		panic(pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop column %s of table %s because an option of the table names it",
			parse.Quote(action.Name), parse.Quote(table.Name)).WithHint("Use ALTER TABLE ... RESET (...) first."))
	}
	a.dropPart(catalog.Object{Column: id}, action.Cascade)
}

func (a *alteration) renameColumn(action *parse.RenameColumn) {
	i := columnIndex(a.table, action.From)
	switch {
	case i < 0:
		panic(undefinedBareColumn(action.From))
	case columnIndex(a.table, action.To) >= 0:
		panic(a.columnError(pgerr.DuplicateColumn, action.To, "already exists"))
	}
	a.table.Columns[i].Name = action.To
}

func undefinedBareColumn(name string) *pgerr.Error {
	return pgerr.New(pgerr.UndefinedColumn, `column "%s" does not exist`, name)
}

func (a *alteration) setNotNull(action *parse.SetNotNull) {
	if action.NotNull {
		a.column(action.Column).NotNull = true
		return
	}
	column := a.plainColumn(action.Column)
	if slices.Contains(a.table.Key, column.ID) {
		panic(pgerr.New(pgerr.InvalidTableDefinition, `column "%s" is in a primary key`, column.Name))
	}
	column.NotNull = false
}

func (a *alteration) setType(change parse.SetType) {
	i, to := a.position(change.Column), a.b.typeOf(change.Type)
	column := &a.table.Columns[i]
	if a.values[column.ID] != nil || column.Type != a.old.table.Columns[i].Type {
		panic(pgerr.New(pgerr.FeatureNotSupported, `cannot alter type of column "%s" twice`, column.Name))
	}
	checkColumnType(column.Name, to)
	for _, x := range append([]catalog.Index{{Columns: a.table.Key, Unique: true}, {Columns: a.table.SortKey}}, a.table.Indexes...) {
		if slices.Contains(x.Columns, column.ID) {
			checkIndexable(to, x.Unique)
		}
	}
	if change.Using != nil || !holdsAsItIs(to, column.Type) {
		a.values[column.ID] = a.converted(a.old.fields[i], to, change.Using)
		column.Missing = types.Value{}
	}
	a.b.retypeDefault(column, to)
	a.checkRetype(column)
	if column.Type = to; column.IsIdentity() {
		a.alterIdentity(column, new(parse.SequenceOptions))
	} else if isGenerated(*column) {
		a.values[column.ID] = a.b.generatedOf(column, a.old.table, a.old.fields)
	}
}

// holdsAsItIs reports whether the stored values of an old type are also of type t.
func holdsAsItIs(t, old types.Type) bool {
	isText := func(t types.Type) bool { return t.Kind == types.Text || t.Kind == types.Varchar }
	from, fromLimited := old.Length()
	to, toLimited := t.Length()
	return t == old || isText(t) && isText(old) && (!toLimited || fromLimited && from <= to)
}

func (a *alteration) converted(old field, to types.Type, using parse.Expr) plan.Expr {
	return a.b.bindStored(&storedExpr{row: a.old}, "transform expression", "transform expressions", func(s *scope) plan.Expr {
		value := old.expr
		if using != nil {
			value = a.b.expr(s, using)
		}
		switch value = a.b.convert(value, to, function.Assignment); {
		case value != nil:
			return value
		case using != nil:
			panic(pgerr.New(pgerr.DatatypeMismatch, `result of USING clause for column "%s" cannot be cast automatically to type %s`, old.name, to.Plain()).
				WithHint("You might need to add an explicit cast."))
		}
		panic(pgerr.New(pgerr.DatatypeMismatch, `column "%s" cannot be cast automatically to type %s`, old.name, to.Plain()).
			WithHint(`You might need to specify "USING %s::%s".`, parse.Quote(old.name), to))
	})
}
