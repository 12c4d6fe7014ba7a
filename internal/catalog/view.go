package catalog

import "slices"

// The types of this file are stored as they are, and never change in place.

// View is what makes a Table a view, whose Columns are those of its query.
type View struct {
	Query Definition `json:"query"`
	// Names holds the names that the columns had when the query was given.
	Names []string `json:"names"`
	// Invoker makes the query read with its reader's rights, not its owner's.
	Invoker bool `json:"invoker,omitempty"`
	// Barrier keeps secret the rows that the query leaves out.
	Barrier bool `json:"barrier,omitempty"`
}

// Policy says which rows of a table some roles may see or write.
type Policy struct {
	Name string `json:"name"`
	// Commands holds some of Select, Insert, Update and Delete.
	Commands Privilege `json:"commands"`
	// A row must pass every Restrictive policy, and one of the others.
	Restrictive bool     `json:"restrictive,omitempty"`
	Roles       []RoleID `json:"roles"`
	// Using tests stored rows, and Check new ones. Either may be nil. The first
	// reference of each is the policy's table.
	Using *Definition `json:"using,omitempty"`
	Check *Definition `json:"check,omitempty"`

	Comment string `json:"comment,omitempty"`
}

// Definition is a query or a condition as it was typed, with all that gave it
// its meaning. No later change of the catalog touches it.
type Definition struct {
	SQL        string   `json:"sql"`
	SearchPath []string `json:"searchPath"`
	TimeZone   string   `json:"timeZone"`
	// References is in the order of the text.
	References []Reference `json:"references,omitempty"`
	// Named holds, by offset, what each name of a sequence or a type stood for.
	Named map[int]Object `json:"named,omitempty"`
	// Moments holds, by offset, what each literal such as 'today' stood for.
	Moments map[int]string `json:"moments,omitempty"`
}

// Reference is the table or view that the name at an offset of a Definition
// stood for, with the names that it had then.
type Reference struct {
	Offset  int                `json:"offset"`
	Table   TableID            `json:"table"`
	Schema  string             `json:"schema"`
	Name    string             `json:"name"`
	Columns []ReferencedColumn `json:"columns"`
	// Key says that a GROUP BY relies on the primary key.
	Key bool `json:"key,omitempty"`
}

// ReferencedColumn is a column of a Reference. Unless it is Read, it may have
// been dropped since.
type ReferencedColumn struct {
	ID   ColumnID `json:"id"`
	Name string   `json:"name"`
	Read bool     `json:"read,omitempty"`
}

// Kind returns "table", "view" or "sequence".
func (t *Table) Kind() string {
	switch {
	case t.View != nil:
		return "view"
	case t.Sequence != nil:
		return "sequence"
	}
	return "table"
}

// IsTable reports whether the relation holds rows.
func (t *Table) IsTable() bool { return t.View == nil && t.Sequence == nil }

// Policy returns the index in Policies of the one with a name, or -1.
func (t *Table) Policy(name string) int {
	return slices.IndexFunc(t.Policies, func(p Policy) bool { return p.Name == name })
}
