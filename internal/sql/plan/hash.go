package plan

import "hash/maphash"

var hashSeed = maphash.MakeSeed()

// Hash is the same for two lists whose expressions are Equal. It needs no guard, as
// long as Equal has the last word.
func Hash(slots *Slots, exprs ...Expr) (hash uint64) {
	for _, e := range exprs {
		hash = maphash.Comparable(hashSeed, [...]uint64{hash, hashHead(e, slots), Hash(slots, Operands(e)...)})
	}
	return hash
}

func hashHead(e Expr, slots *Slots) uint64 {
	switch e := e.(type) {
	case *Column:
		return maphash.Comparable(hashSeed, e.ID)
	case *Const:
		return maphash.Comparable(hashSeed, e.Value)
	case *Call:
		return maphash.String(hashSeed, e.Fn.Name)
	case *Param:
		slot := slots.List[e.Slot]
		if slot.Origin == FromLiteral {
			return maphash.String(hashSeed, slots.literals[slot.Index])
		}
		return uint64(slot.Index)
	}
	return 0
}
