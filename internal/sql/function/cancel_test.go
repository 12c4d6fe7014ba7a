package function

import (
	"context"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
	"github.com/terrace/terrace/internal/vector"
)

// callOnTexts calls a function on rows that all have the same arguments.
func callOnTexts(env *Env, name string, rows int, texts ...string) (out *vector.Vector, err error) {
	defer pgerr.Recover(&err)
	var given []types.Type
	var args []*vector.Vector
	for _, s := range texts {
		v := vector.New(types.TextClass, nil)
		v.Fill(types.TextValue(s), rows)
		given, args = append(given, types.Of(types.Text)), append(args, v)
	}
	f, err := Resolve(name, given)
	if err != nil {
		return nil, err
	}
	out = vector.New(types.Of(f.Result).Class(), nil)
	return out, f.New(given, types.Of(f.Result))(env, rows, args, out)
}

func TestLongCallsEndOnCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	long := strings.Repeat("x", stepsPerCheck)
	for _, c := range []struct {
		name string
		rows int
		args []string
	}{
		{"md5", rowsPerCheck, []string{"x"}},
		{"~~", 1, []string{long, "%y%"}},
		{"~~*", 1, []string{long[:1000], "%" + strings.Repeat("_x", 100) + "y%"}},
	} {
		if _, err := callOnTexts(&Env{Context: ctx}, c.name, c.rows, c.args...); !pgerr.Is(err, pgerr.QueryCanceled) {
			t.Errorf("%s: got %v, want 57014", c.name, err)
		}
	}
}

func TestTrimByLongSet(t *testing.T) {
	set := strings.Repeat("é", maxScannedSet) + "x"
	for name, want := range map[string]string{"ltrim": "aéx", "rtrim": "xéa", "btrim": "a"} {
		if out, err := callOnTexts(&Env{}, name, 1, "xéaéx", set); err != nil || out.Text(0) != want {
			t.Errorf("%s: want %q (error %v)", name, want, err)
		}
	}
}
