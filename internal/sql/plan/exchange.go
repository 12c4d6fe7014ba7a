package plan

import (
	"iter"
	"slices"
)

// Exchange yields the rows of its input, a fragment, which runs elsewhere. It is
// the enforcer of a distribution. A fragment holds no Exchange, Let, SystemScan
// or scan of row ids, nothing that NeedsSession, and the With of each Shared.
//
// It is always right to run the fragment once, whole, wherever that is.
type Exchange struct {
	// Spread lets one or more workers each run the fragment, with a share of the
	// parts for each Divided scan. Without it, one does, and its order is kept.
	Spread bool
	// Merge is an order that the rows of each worker have, and that the result keeps.
	Merge []SortKey
}

func (*Exchange) operator() {}

// Pushable splits the conditions on a table into the pushable predicate of its
// scan, and the rest. That predicate prunes, filters and trims, so it may be tested
// any number of times and in any process. It leaves out what is volatile or needs
// the session, and what can fail and is guarded by a condition left out.
func Pushable(conditions []Expr) (pushable, rest []Expr) {
	stays := func(e Expr) bool { return IsVolatile(e) || NeedsSession(e) }
	first := slices.IndexFunc(conditions, stays)
	if first < 0 {
		return conditions, nil
	}
	pushable = slices.Clone(conditions[:first])
	for _, c := range conditions[first:] {
		if stays(c) || CanFail(c) {
			rest = append(rest, c)
		} else {
			pushable = append(pushable, c)
		}
	}
	return pushable, rest
}

// NeedsSession reports whether e can be evaluated only by the broker. A constant
// that asks the session does not count, since its value can travel.
func NeedsSession(e Expr) bool {
	return Contains(e, func(e Expr) bool {
		call, ok := e.(*Call)
		return ok && call.Fn.AsksSession && !IsConstant(call)
	})
}

// All yields a node and all under it, each before its inputs.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.visit(yield) }
}

func (n *Node) visit(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Inputs, func(input *Node) bool { return !input.visit(yield) })
}
