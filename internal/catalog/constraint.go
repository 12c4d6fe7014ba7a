package catalog

import "slices"

// The types of this file are stored as they are. The SQL in them has $n for the
// column with the id n, and "#n" for the name of a sequence or a type. Needs lists the latter.

// Index is one more order of a table's rows, ascending with NULLs last. Its name
// is in the name space of its schema's tables.
type Index struct {
	Name string `json:"name"`
	// Columns is empty if what was written orders by no column.
	Columns []ColumnID `json:"columns"`
	// Unique forbids equal rows that have no NULL in Columns.
	Unique bool `json:"unique,omitempty"`
	// Constraint says that the index is that of a UNIQUE constraint.
	Constraint bool `json:"constraint,omitempty"`

	// Method, Keys, Include and Where are as they were written, and change no result.
	// Method is empty for btree, and Keys for a constraint.
	Method  string     `json:"method,omitempty"`
	Keys    []IndexKey `json:"keys,omitempty"`
	Include []ColumnID `json:"include,omitempty"`
	Where   string     `json:"where,omitempty"`
	// Reads lists the columns that those name.
	Reads []ColumnID `json:"reads,omitempty"`
	Needs []Object   `json:"needs,omitempty"`

	Comment           string `json:"comment,omitempty"`
	ConstraintComment string `json:"constraintComment,omitempty"`
}

// IndexKey is a column or an expression of an index.
type IndexKey struct {
	Column ColumnID `json:"column,omitempty"`
	SQL    string   `json:"sql,omitempty"`
	// Class is the name of an operator class, if one was given.
	Class      string `json:"class,omitempty"`
	Descending bool   `json:"descending,omitempty"`
	NullsFirst bool   `json:"nullsFirst,omitempty"`
}

// Written returns the keys of any index.
func (x *Index) Written() []IndexKey {
	keys := x.Keys
	for i := 0; x.Keys == nil && i < len(x.Columns); i++ {
		keys = append(keys, IndexKey{Column: x.Columns[i]})
	}
	return keys
}

// Check is a CHECK constraint.
type Check struct {
	Name string `json:"name"`
	// SQL is the text of the condition, and Columns are those that it reads.
	SQL     string     `json:"sql"`
	Columns []ColumnID `json:"columns,omitempty"`
	Needs   []Object   `json:"needs,omitempty"`
	// NotValid says that rows older than the constraint may break it.
	NotValid bool   `json:"notValid,omitempty"`
	Comment  string `json:"comment,omitempty"`
}

// ForeignKey requires that a row's values in Columns, unless one is NULL, are
// those of some row of Table in Referenced, which are unique there.
type ForeignKey struct {
	Name       string     `json:"name"`
	Columns    []ColumnID `json:"columns"`
	Table      TableID    `json:"table"`
	Referenced []ColumnID `json:"referenced"`
	// Full forbids a key of which only a part is NULL.
	Full     bool   `json:"full,omitempty"`
	OnUpdate Action `json:"onUpdate"`
	OnDelete Action `json:"onDelete"`
	// Nulled, if set, holds the only columns that OnDelete sets.
	Nulled []ColumnID `json:"nulled,omitempty"`
	// Deferred says that, until a transaction says otherwise, it is checked at commit.
	Deferrable bool `json:"deferrable,omitempty"`
	Deferred   bool `json:"deferred,omitempty"`
	// NotValid is as for a Check, and holds whenever NotEnforced does.
	NotValid    bool   `json:"notValid,omitempty"`
	NotEnforced bool   `json:"notEnforced,omitempty"`
	Comment     string `json:"comment,omitempty"`
}

// Action is what becomes of the rows that refer to a key which goes away.
type Action byte

// The actions, by their letters in pg_constraint.
const (
	NoAction   Action = 'a'
	Restrict   Action = 'r'
	Cascade    Action = 'c'
	SetNull    Action = 'n'
	SetDefault Action = 'd'
)

// Actions gives each action by its words in SQL.
var Actions = map[string]Action{
	"NO ACTION": NoAction, "RESTRICT": Restrict, "CASCADE": Cascade, "SET NULL": SetNull, "SET DEFAULT": SetDefault,
}

func (a Action) String() string {
	for words, action := range Actions {
		if action == a {
			return words
		}
	}
	return ""
}

// Referrer is a foreign key with the table that has it.
type Referrer struct {
	Child *Table
	*ForeignKey
}

// Referrers returns the foreign keys that refer to a table, its own among them.
func (d *Database) Referrers(id TableID) (referrers []Referrer) {
	for child := range d.children.of(uint32(id)) {
		for i := range child.ForeignKeys {
			if k := &child.ForeignKeys[i]; k.Table == id {
				referrers = append(referrers, Referrer{Child: child, ForeignKey: k})
			}
		}
	}
	return referrers
}

// ForeignKey returns the index in ForeignKeys of the one with a name, or -1.
func (t *Table) ForeignKey(name string) int {
	return slices.IndexFunc(t.ForeignKeys, func(k ForeignKey) bool { return k.Name == name })
}

// UniqueOn returns the primary key or the first unique index that has just some
// columns, in any order, and whether there is one.
func (t *Table) UniqueOn(columns []ColumnID) (Object, bool) {
	matches := func(ids []ColumnID) bool {
		return slices.Equal(slices.Sorted(slices.Values(ids)), slices.Sorted(slices.Values(columns)))
	}
	if matches(t.Key) {
		return Object{Table: t.ID, Key: true}, true
	}
	for _, x := range t.Indexes {
		if x.Unique && matches(x.Columns) {
			return Object{Table: t.ID, Index: x.Name}, true
		}
	}
	return Object{}, false
}
