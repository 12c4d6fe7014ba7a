package bind

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// serials holds the types that stand for a column with a sequence as its default.
var serials = map[string]string{
	"smallserial": "int2", "serial2": "int2", "serial": "int4", "serial4": "int4", "bigserial": "int8", "serial8": "int8",
}

// addSequence gives the catalog one that belongs to a column. Name may be empty.
func (d *definition) addSequence(column *catalog.Column, name string, s catalog.Sequence) catalog.TableID {
	if name == "" {
		name = d.derivedName([]catalog.ColumnID{column.ID}, "seq", d.hasRelation)
	}
	s.OwnerTable, s.OwnerColumn = d.table.ID, column.ID
	table := catalog.NewSequence(name, s, catalog.Access{Owner: d.table.Owner})
	table.Unlogged = d.table.Unlogged
	d.adopt(d.b.Catalog.CreateTable(d.schema.Name, table))
	return d.schema.Table(name).ID
}

func (d *definition) makeSerial(column *catalog.Column) {
	sequence := catalog.Object{Table: d.addSequence(column, "", d.b.sequence(nil, column.Type.Kind, new(parse.SequenceOptions)))}
	column.Default, column.Needs = "nextval("+keptName(sequence)+"::regclass)", []catalog.Object{sequence}
}

func (d *definition) makeIdentity(column *catalog.Column, syntax *parse.Identity) {
	if schema := syntax.Name.Schema; schema != "" && schema != d.schema.Name {
		panic(pgerr.New(pgerr.ObjectNotInPrerequisiteState, "sequence must be in same schema as table it is linked to"))
	}
	id := d.addSequence(column, syntax.Name.Name, d.identitySequence(nil, column, &syntax.SequenceOptions))
	column.Identity = catalog.Identity{Sequence: id, Always: syntax.Always}
}

func (d *definition) identitySequence(old *catalog.Sequence, column *catalog.Column, syntax *parse.SequenceOptions) catalog.Sequence {
	if i := slices.IndexFunc(syntax.Options, func(o parse.Option) bool { return o.Name == "as" || o.Name == "owned" }); i >= 0 {
		panic(errorAt(syntax.Options[i], pgerr.SyntaxError, "conflicting or redundant options"))
	}
	if !column.Type.Kind.IsInteger() {
		panic(pgerr.New(pgerr.InvalidParameterValue, "identity column type must be smallint, integer, or bigint"))
	}
	return d.b.sequence(old, column.Type.Kind, syntax)
}

func (a *alteration) addIdentity(action *parse.AddIdentity) {
	column := a.column(action.Column)
	had := column.IsIdentity()
	a.makeIdentity(column, action.Identity)
	switch {
	case !column.NotNull:
		panic(a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "must be declared NOT NULL before identity can be added"))
	case had:
		panic(a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "is already an identity column"))
	case column.Default != "" || column.Generated != "":
		panic(a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "already has a default value"))
	}
}

func (a *alteration) setIdentity(action *parse.SetIdentity) {
	column := a.column(action.Column)
	if !column.IsIdentity() {
		panic(a.notIdentity(column))
	}
	if action.Generated != "" {
		column.Identity.Always = action.Generated == "always"
	}
	a.alterIdentity(column, &action.SequenceOptions)
}

// alterIdentity applies some options, and the column's type, to its sequence.
func (a *alteration) alterIdentity(column *catalog.Column, syntax *parse.SequenceOptions) {
	table := a.b.Catalog.Table(column.Identity.Sequence).Clone()
	table.Sequence = new(a.identitySequence(table.Sequence, column, syntax))
	a.adopt(a.b.Catalog.AlterTable(table))
	a.result.Bounded = &table
}

func (a *alteration) dropIdentity(action *parse.DropIdentity) {
	column := a.column(action.Column)
	if !column.IsIdentity() {
		a.b.failOrSkip(a.notIdentity(column), action.IfExists)
		return
	}
	a.adopt(a.b.without(false, catalog.Object{Table: column.Identity.Sequence}), nil)
	column.Identity = catalog.Identity{}
}

func (a *alteration) notIdentity(column *catalog.Column) *pgerr.Error {
	return a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "is not an identity column")
}
