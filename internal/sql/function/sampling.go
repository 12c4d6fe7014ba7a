package function

import (
	"math"
	"math/rand/v2"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// The functions by which clauses choose rows.
var (
	// Sampled is true as often as a percentage says.
	Sampled = rowwise("sampled", kinds(types.Float4), boolean, sampled).seeingNulls().volatile()
	// LastRank takes a LIMIT and an OFFSET, and gives the highest rank that they may keep.
	LastRank = rowwise("last rank", kinds(types.Int8, types.Int8), intShape(types.Int8), lastRank).seeingNulls()
)

func sampled(c *call) (bool, error) {
	switch percent := c.args[0].Float(c.row); {
	case c.args[0].IsNull(c.row):
		return false, pgerr.New(pgerr.InvalidTablesampleArgument, "TABLESAMPLE parameter cannot be null")
	case percent >= 0 && percent <= 100:
		return 100*rand.Float64() < percent, nil
	}
	return false, pgerr.New(pgerr.InvalidTablesampleArgument, "sample percentage must be between 0 and 100")
}

func lastRank(c *call) (int64, error) {
	from, to, err := RowWindow(c.args[0].Value(c.row), c.args[1].Value(c.row))
	if from == to {
		return 0, err
	}
	return to, err
}

// RowWindow returns the rows that a LIMIT and an OFFSET keep: those numbered from
// from up to to. Either may be NULL.
func RowWindow(count, offset types.Value) (from, to int64, err error) {
	switch from = offset.Int(); {
	case from < 0:
		return 0, 0, pgerr.New(pgerr.InvalidRowCountInOffset, "OFFSET must not be negative")
	case count.IsNull():
		return from, math.MaxInt64, nil
	case count.Int() < 0:
		return 0, 0, pgerr.New(pgerr.InvalidRowCountInLimit, "LIMIT must not be negative")
	}
	return from, from + min(count.Int(), math.MaxInt64-from), nil
}
