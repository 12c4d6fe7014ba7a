package plan

// Recursive yields the rows of its first input, and then, round after round, those
// of its second, until a round has none. It makes rows only as they are read.
// Columns and Sources are as in UnionAll.
type Recursive struct {
	Name    string
	Columns []ColumnID
	Sources [2][]ColumnID
	// Round stands for the round, on which the second input depends as if it were
	// a column of an enclosing query. It is higher than that of any Recursive around.
	Round ColumnID
	// Distinct, unless empty, drops a row that agrees with an earlier one on these columns.
	Distinct []ColumnID
}

// Previous reads the rows that a Recursive around it made in its last round. It
// has no input.
type Previous struct {
	Name  string
	Round ColumnID
	// Columns are fresh names for the Recursive's Columns, one for one.
	Columns []ColumnID
}

func (*Recursive) operator() {}
func (*Previous) operator()  {}
