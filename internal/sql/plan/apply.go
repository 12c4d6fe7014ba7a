package plan

// Apply runs its second input for each row of its first, and yields the pairs in
// that order. The optimizer makes it, where the second input seeks a few rows.
type Apply struct {
	// Before each run, each of Slots gets the row's value of one of Columns.
	Columns []ColumnID
	Slots   []int
}

func (*Apply) operator() {}
