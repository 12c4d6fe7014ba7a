package bind

import (
	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

func (a *alteration) addConstraint(c parse.Constraint) {
	for _, name := range c.Columns {
		if c.Primary {
			a.column(name.Name)
		} else if columnIndex(a.table, name.Name) < 0 {
			c.Pos = nowhere
		}
	}
	if c.Check != nil || c.Primary && len(a.table.Key) > 0 {
		defer amendError(withoutPlace)
	}
	a.addConstraints([]parse.Constraint{c})
	a.addForeignKeys([]parse.Constraint{c})
}

func (a *alteration) dropConstraint(action *parse.DropConstraint) {
	switch table, name := a.table, action.Name; {
	case isKeyName(table, name):
		a.dropPart(catalog.Object{Key: true}, action.Cascade)
	case uniqueIndex(table, name) >= 0:
		a.dropPart(catalog.Object{Index: name}, action.Cascade)
	case checkIndex(table, name) >= 0:
		a.dropPart(catalog.Object{Check: name}, false)
	case table.ForeignKey(name) >= 0:
		a.touch(table.ForeignKeys[table.ForeignKey(name)].Table)
		a.dropPart(catalog.Object{ForeignKey: name}, false)
	default:
		a.b.failOrSkip(a.missingConstraint(name), action.IfExists)
	}
}

func (a *alteration) missingConstraint(name string) *pgerr.Error {
	return pgerr.New(pgerr.UndefinedObject, `constraint "%s" of relation "%s" does not exist`, name, a.table.Name)
}

func (a *alteration) renameConstraint(action *parse.RenameConstraint) {
	switch check, foreign := checkIndex(a.table, action.From), a.table.ForeignKey(action.From); {
	case check >= 0:
		a.checkConstraintName(action.To)
		a.table.Checks[check].Name = action.To
	case foreign >= 0:
		a.checkConstraintName(action.To)
		a.table.ForeignKeys[foreign].Name = action.To
	case a.hasConstraint(action.From):
		a.renameIndex(uniqueIndex(a.table, action.From), action.To)
	default:
		panic(undefinedConstraint(a.table, action.From))
	}
}

func (a *alteration) validateConstraint(name string) {
	switch check, foreign := checkIndex(a.table, name), a.table.ForeignKey(name); {
	case check >= 0:
		a.table.Checks[check].NotValid = false
	case foreign >= 0 && a.table.ForeignKeys[foreign].NotEnforced:
		panic(pgerr.New(pgerr.ObjectNotInPrerequisiteState, "cannot validate NOT ENFORCED constraint"))
	case foreign >= 0:
		a.table.ForeignKeys[foreign].NotValid = false
	case a.hasConstraint(name):
		panic(pgerr.New(pgerr.WrongObjectType, `cannot validate constraint "%s" of relation "%s"`, name, a.table.Name).
			WithDetail("This operation is not supported for this type of constraint."))
	default:
		panic(a.missingConstraint(name))
	}
}

func (a *alteration) alterConstraint(action *parse.AlterConstraint) {
	i := a.table.ForeignKey(action.Name)
	switch {
	case !a.hasConstraint(action.Name):
		panic(a.missingConstraint(action.Name))
	case i < 0:
		panic(pgerr.New(pgerr.WrongObjectType, `constraint "%s" of relation "%s" is not a foreign key constraint`, action.Name, a.table.Name))
	}
	k := &a.table.ForeignKeys[i]
	if action.HasTiming {
		k.Deferrable, k.Deferred = action.Deferrable, action.Deferred
	}
	if action.HasEnforcement && k.NotEnforced != action.NotEnforced {
		k.NotEnforced, k.NotValid = action.NotEnforced, action.NotEnforced
	}
	a.touch(k.Table)
}
