package bind

import (
	"cmp"
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

func addIdentity(column *catalog.Column, syntax *parse.Identity) {
	values := identityOptions(syntax.Options)
	increment, ok := values["increment"]
	if !ok {
		increment = 1
	}
	start, ok := values["start"]
	if !ok {
		start = int64(cmp.Compare(increment, 0))
	}
	if _, ok := values["restart"]; ok {
		panic(pgerr.Unsupported("RESTART for a new identity"))
	}
	column.Identity = catalog.Identity{Start: start, Increment: increment, Always: syntax.Always}
	checkIdentity(column, "START", start)
}

// identityOptions returns the options that have a value.
func identityOptions(options []parse.Option) map[string]int64 {
	values, seen := map[string]int64{}, map[string]bool{}
	for _, o := range options {
		if seen[o.Name] {
			panic(errorAt(o, pgerr.SyntaxError, "conflicting or redundant options"))
		}
		if seen[o.Name] = true; o.HasValue {
			n, err := types.ParseInt(o.Value, types.Int8)
			check(nowhere, err)
			values[o.Name] = n
		}
	}
	return values
}

// checkIdentity checks an identity column, and a value at which it is to begin.
// One that counts up is positive, and any other negative.
func checkIdentity(column *catalog.Column, option string, value int64) {
	if !column.Type.Kind.IsInteger() {
		panic(pgerr.New(pgerr.InvalidParameterValue, "identity column type must be smallint, integer, or bigint"))
	}
	least, greatest := column.Type.Kind.Range()
	if column.Identity.Increment > 0 {
		least = 1
	} else {
		greatest = -1
	}
	switch {
	case column.Identity.Increment == 0:
		panic(pgerr.New(pgerr.InvalidParameterValue, "INCREMENT must not be zero"))
	case value < least:
		panic(pgerr.New(pgerr.InvalidParameterValue, "%s value (%d) cannot be less than MINVALUE (%d)", option, value, least))
	case value > greatest:
		panic(pgerr.New(pgerr.InvalidParameterValue, "%s value (%d) cannot be greater than MAXVALUE (%d)", option, value, greatest))
	}
}

func (a *alteration) addIdentity(action *parse.AddIdentity) {
	column := a.column(action.Column)
	had := column.IsIdentity()
	addIdentity(column, action.Identity)
	switch {
	case !column.NotNull:
		panic(a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "must be declared NOT NULL before identity can be added"))
	case had:
		panic(a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "is already an identity column"))
	case column.Default != "":
		panic(a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "already has a default value"))
	}
	a.result.Restart = column.ID
}

func (a *alteration) setIdentity(action *parse.SetIdentity) {
	column := a.column(action.Column)
	if !column.IsIdentity() {
		panic(a.notIdentity(column))
	}
	identity, values := &column.Identity, identityOptions(action.Options)
	if action.Generated != "" {
		identity.Always = action.Generated == "always"
	}
	if increment, ok := values["increment"]; ok {
		identity.Increment = increment
	}
	if start, ok := values["start"]; ok {
		identity.Start = start
	}
	checkIdentity(column, "START", identity.Start)
	// The next value follows from the start, the increment and a count.
	if slices.ContainsFunc(action.Options, func(o parse.Option) bool { return o.Name == "restart" }) {
		a.result.Restart = column.ID
	} else if len(values) > 0 {
		panic(pgerr.Unsupported("changing an identity's START or INCREMENT without RESTART"))
	}
	if restart, ok := values["restart"]; ok {
		checkIdentity(column, "RESTART", restart)
		identity.Start = restart
	}
}

func (a *alteration) dropIdentity(action *parse.DropIdentity) {
	column := a.column(action.Column)
	if !column.IsIdentity() {
		a.failOrSkip(a.notIdentity(column), action.IfExists)
	}
	column.Identity = catalog.Identity{}
}

func (a *alteration) notIdentity(column *catalog.Column) *pgerr.Error {
	return a.columnError(pgerr.ObjectNotInPrerequisiteState, column.Name, "is not an identity column")
}
