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
		{"md5", 1, []string{long + "x"}},
		{"~~", 1, []string{long, "%y%"}},
		{"~~*", 1, []string{long[:1000], "%" + strings.Repeat("_x", 100) + "y%"}},
	} {
		if _, err := callOnTexts(&Env{Context: ctx}, c.name, c.rows, c.args...); !pgerr.Is(err, pgerr.QueryCanceled) {
			t.Errorf("%s: got %v, want 57014", c.name, err)
		}
	}
}

// lateCancel is cancelled only after it has been asked a few times.
type lateCancel struct {
	context.Context
	asked int
}

func (c *lateCancel) Err() error {
	if c.asked++; c.asked <= 3 {
		return nil
	}
	return c.Context.Err()
}

func TestOneLongRowEndsOnCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	plain, accented := strings.Repeat("x", 8*stepsPerCheck), strings.Repeat("é", 8*stepsPerCheck)
	for _, args := range [][]string{
		{"upper", accented}, {"initcap", plain}, {"translate", plain, "x", "y"}, {"replace", plain, "x", "y"}, {"reverse", accented},
		{"normalize", accented, "NFD"}, {"is_normalized", accented, "NFC"}, {"unistr", plain}, {"btrim", plain, "x"}, {"string_to_array", plain, "x"},
		{"~~*", accented, "y"}, {"~", plain, "[yz]"}, {"~", accented, "[yz]"}, {"regexp_substr", plain, "[yz]"},
	} {
		if _, err := callOnTexts(&Env{Context: &lateCancel{Context: ctx}}, args[0], 1, args[1:]...); !pgerr.Is(err, pgerr.QueryCanceled) {
			t.Errorf("%s: got %v, want 57014", args[0], err)
		}
	}
}

func TestIdleRegexpsAreBounded(t *testing.T) {
	c := &call{env: new(Env)}
	for i := range 40 {
		pattern := strings.Repeat("a", 10_000+i)
		first, _, err := c.regexp(pattern, "")
		if c.regexps.release(); err != nil || c.regexps.size() > 0 || idleRegexps.bytes > maxShelvedRegexpBytes {
			t.Fatalf("the site holds %d bytes and the shelf %d (error %v)", c.regexps.size(), idleRegexps.bytes, err)
		}
		if again, _, _ := c.regexp(pattern, ""); again != first {
			t.Fatal("the pattern was compiled again")
		}
		c.regexps.release()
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
