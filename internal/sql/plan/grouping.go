package plan

// GroupingSets yields the groups of each of several sets of keys, with NULL for
// the other keys. An empty set yields exactly one row. It is logical only.
type GroupingSets struct {
	// Aggregate has the keys and the carried columns of all sets.
	Aggregate
	// Sets lists those of each.
	Sets      [][]ColumnID
	Groupings []Grouping
}

// Grouping defines the column of a GROUPING operation. Its value has a bit for
// each of the keys, the last one's lowest, which is set if a row's set lacks that key.
type Grouping struct {
	ID   ColumnID
	Keys []ColumnID
}

func (*GroupingSets) operator() {}
