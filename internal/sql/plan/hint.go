package plan

// Hint is one hint comment. The optimizer reads it.
type Hint struct {
	// Text is what stands between /*+ and */.
	Text string
	// Relations holds what the hint may name: each item of a FROM within the
	// SELECT or the statement to which it belongs, the outermost first.
	Relations []HintRelation
}

// HintRelation is an item of a FROM, under its alias or else its own name.
type HintRelation struct {
	Name string
	Node *Node
}
