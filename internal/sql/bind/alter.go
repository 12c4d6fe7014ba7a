package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/sql/plan"
)

// Alteration is a change to a table. Its plans read no literal's slot.
type Alteration struct {
	// Table is the new description, under the same id.
	Table *catalog.Table
	// Catalog is the one to put that in, with what changes beside the table.
	Catalog *catalog.Database
	// Rows, if set, reads the table as it was, and yields the rows that replace
	// all of its own.
	Rows *plan.Query
	// Missing, if set, is a constant: the value of the last column, which is new,
	// in the rows that are there.
	Missing plan.Expr
	// Bounded, if set, is a changed sequence, whose position must be within its bounds.
	Bounded *catalog.Table
	// Violations are to be looked for, and Validations made, once all the rest is done.
	Violations  []Violation
	Validations []Validation
}

// Validation names a foreign key to check for all rows. Hidden is as in plan.Write.
type Validation struct {
	Table      catalog.TableID
	ForeignKey string
	Hidden     bool
}

// Violation looks for a row that breaks a constraint.
type Violation struct {
	Query *plan.Query
	// Err is the error if Query yields a row.
	Err *pgerr.Error
}

// alteration binds one change to a table.
type alteration struct {
	definition
	// old is a row of the table as it was.
	old *rangeVar
	// values holds, over that row, the value of each new or converted column.
	values map[catalog.ColumnID]plan.Expr
	result Alteration
}

func (e *Env) alter(schema *catalog.Schema, old *catalog.Table, change func(*alteration)) *Alteration {
	b, table := e.binder(), old.Clone()
	a := &alteration{
		definition: definition{b: b, schema: schema, table: &table},
		old:        b.tableRange(old, old.Name, nowhere),
		values:     map[catalog.ColumnID]plan.Expr{},
		result:     Alteration{Table: &table},
	}
	a.old.schema = schema.Name
	change(a)
	settleOptions(a.table)
	a.planRows()
	a.planViolations()
	a.planValidations()
	a.result.Catalog = e.Catalog
	return &a.result
}

// AlterTable binds one of a statement's actions, against a catalog that has
// those before it. It returns nil if there is no table and need be none.
func (e *Env) AlterTable(s *parse.AlterTable, action parse.TableAction) (_ *Alteration, err error) {
	defer pgerr.Recover(&err)
	if s.Kind == parse.ViewObject {
		e.checkViews()
	}
	s.Table.Pos = nowhere
	schema := e.holder(s.Table)
	if kind := string(s.Kind); schema != nil && (s.Kind == parse.ViewObject || s.Kind == parse.SequenceObject) && kindIn(schema, s.Table.Name) != kind {
		return nil, notA(kind, s.Table.Name)
	}
	if schema == nil && s.IfExists {
		e.skip(pgerr.New(pgerr.UndefinedTable, `relation "%s" does not exist`, s.Table.Name))
		return nil, nil
	}
	if rename, ok := action.(*parse.Rename); ok && schema != nil && schema.Table(s.Table.Name) == nil {
		table, i := schema.Index(s.Table.Name)
		e.mustOwn(table.Access, "index", s.Table.Name)
		return e.alter(schema, table, func(a *alteration) { a.renameIndex(i, rename.To) }), nil
	}
	schema, table := e.ownTable(s.Table)
	checkAction(table, action)
	return e.alter(schema, table, func(a *alteration) { a.apply(action) }), nil
}

// kindIn returns that of the relation or the index that a schema has by some name.
func kindIn(schema *catalog.Schema, name string) string {
	if table := schema.Table(name); table != nil {
		return table.Kind()
	}
	return "index"
}

// definedTable looks up a table whose definition is to change.
func (e *Env) definedTable(name parse.TableName) (*catalog.Schema, *catalog.Table) {
	if name.Pos = nowhere; name.Schema != "" && e.schema(name.Schema) == nil && !isSystemTable(name) {
		panic(undefinedSchema(name.Schema))
	}
	return e.relation(name)
}

// ownTable is definedTable for what only the owner may do.
func (e *Env) ownTable(name parse.TableName) (*catalog.Schema, *catalog.Table) {
	schema, table := e.definedTable(name)
	e.mustOwn(table.Access, table.Kind(), table.Name)
	return schema, table
}

// skip tells of an error that IF EXISTS or IF NOT EXISTS has excused.
func (e *Env) skip(excused *pgerr.Error) {
	code := excused.Code
	if code != pgerr.DuplicateTable && code != pgerr.DuplicateColumn && code != pgerr.DuplicateObject {
		code = pgerr.SuccessfulCompletion
	}
	e.Notices = append(e.Notices, pgerr.New(code, "%s, skipping", excused.Message))
}

func (e *Env) failOrSkip(err *pgerr.Error, excused bool) {
	if !excused {
		panic(err)
	}
	e.skip(err)
}

func (a *alteration) apply(action parse.TableAction) {
	switch action := action.(type) {
	case *parse.AddColumn:
		a.addColumn(action)
	case *parse.DropColumn:
		a.dropColumn(action)
	case *parse.RenameColumn:
		a.renameColumn(action)
	case parse.SetTypes:
		for _, change := range action {
			a.setType(change)
		}
		a.retypeChecks()
	case *parse.SetDefault:
		a.alterDefault(action)
	case *parse.SetNotNull:
		a.setNotNull(action)
	case *parse.AddIdentity:
		a.addIdentity(action)
	case *parse.SetIdentity:
		a.setIdentity(action)
	case *parse.DropIdentity:
		a.dropIdentity(action)
	case *parse.AddConstraint:
		a.addConstraint(action.Constraint)
	case *parse.DropConstraint:
		a.dropConstraint(action)
	case *parse.RenameConstraint:
		a.renameConstraint(action)
	case *parse.ValidateConstraint:
		a.validateConstraint(action.Name)
	case *parse.AlterConstraint:
		a.alterConstraint(action)
	case *parse.SetExpression:
		a.setExpression(action)
	case *parse.SequenceOptions:
		a.alterSequence(action)
	case *parse.SetLogged:
		a.table.Unlogged = !action.Logged
	case *parse.SetOptions:
		if action.Reset {
			a.resetOptions(action.Options)
		} else {
			a.setOptions(action.Options)
		}
	case *parse.SetRowSecurity:
		if action.Force {
			a.table.ForceRowSecurity = action.On
		} else {
			a.table.RowSecurity = action.On
		}
	case *parse.Rename:
		a.b.checkSchema(a.schema, catalog.Create, nowhere)
		a.checkRelationName(action.To)
		a.table.Name = action.To
	case *parse.SetSchema:
		a.setSchema(action.Schema)
	}
}

// destination returns the schema that a SET SCHEMA names.
func (e *Env) destination(from *catalog.Schema, name string) *catalog.Schema {
	to := e.schema(name)
	switch {
	case from.Temporary || name == temporaryAlias || to != nil && to.Temporary:
		panic(pgerr.New(pgerr.FeatureNotSupported, "cannot move objects into or out of temporary schemas"))
	case to == nil:
		panic(undefinedSchema(name))
	case to != from:
		e.checkSchema(to, catalog.Create, nowhere)
	}
	return to
}

func (a *alteration) setSchema(name string) {
	if s := a.table.Sequence; s != nil && s.OwnerTable != 0 {
		panic(a.b.linked("cannot move an owned sequence into another schema", a.table))
	}
	to := a.b.destination(a.schema, name)
	if to == a.schema {
		return
	}
	names := []string{a.table.Name, a.table.KeyName}
	for _, index := range a.table.Indexes {
		names = append(names, index.Name)
	}
	if i := slices.IndexFunc(names, to.Has); i >= 0 {
		panic(pgerr.New(pgerr.DuplicateTable, `relation "%s" already exists in schema "%s"`, names[i], name))
	}
	a.table.Schema = to.ID
}
