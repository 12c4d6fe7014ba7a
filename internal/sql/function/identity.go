package function

import (
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// NextIdentity gives the next value of an identity column. Its arguments are
// constants: the ids of the table and of the column, and the increment. No
// statement can call it by name.
var NextIdentity = &Function{
	Name: "nextval", Args: kinds(types.Int8, types.Int8, types.Int8), Result: types.Int8,
	Volatility: Volatile, AsksSession: true, CanFail: true,
	New: func([]types.Type, types.Type) Kernel { return nextIdentity },
}

func nextIdentity(env *Env, rows int, args []*vector.Vector, out *vector.Vector) error {
	vector.Make[int64](out, rows)
	if rows == 0 {
		return nil
	}
	first, err := env.Session.NextIdentity(uint32(args[0].Int(0)), uint32(args[1].Int(0)), rows)
	values, increment := vector.Data[int64](out), args[2].Int(0)
	for i := range values {
		values[i] = first + int64(i)*increment
	}
	return err
}
