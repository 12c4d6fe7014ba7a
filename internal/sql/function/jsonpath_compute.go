package function

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/jsonpath"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// pathTruth is the result of a predicate. Of two, && gives the lesser and || the greater.
type pathTruth uint8

const (
	pathFalse pathTruth = iota
	pathUnknown
	pathTrue
)

func truthOf(b bool) pathTruth {
	if b {
		return pathTrue
	}
	return pathFalse
}

func (w *pathWalker) test(n *jsonpath.Node) (result pathTruth, err error) {
	switch n.Op {
	case jsonpath.Exists:
		var found bool
		found, err = w.exists(n.Args[0])
		result = truthOf(found)
	case jsonpath.Comparison, jsonpath.LikeRegex:
		result, err = w.testItems(n)
	default:
		return w.connect(n)
	}
	if isPathError(err) {
		return pathUnknown, nil
	}
	return result, err
}

func (w *pathWalker) connect(n *jsonpath.Node) (pathTruth, error) {
	left, err := w.test(n.Args[0])
	switch {
	case n.Op == jsonpath.Not:
		return pathTrue - left, err
	case n.Op == jsonpath.IsUnknown:
		return truthOf(left == pathUnknown), err
	case err != nil || left == truthOf(n.Op == jsonpath.Or):
		return left, err
	}
	right, err := w.test(n.Args[1])
	if n.Op == jsonpath.Or {
		return max(left, right), err
	}
	return min(left, right), err
}

var errPathFound = errors.New("an item exists")

// exists stops at the first item, but in strict mode goes on to look for errors.
func (w *pathWalker) exists(n *jsonpath.Node) (found bool, err error) {
	if n.Op == jsonpath.Sign && len(n.Steps) == 0 && !w.path.Strict {
		// A last sign passes over what is no number.
		defer w.pop(len(w.items))
		items, err := w.push(n.Args[0], true)
		return slices.ContainsFunc(items, func(item string) bool { return jsondoc.KindOf(item) == jsondoc.Number }), err
	}
	err = w.walk(n, func(string) error {
		if found = true; w.path.Strict {
			return nil
		}
		return errPathFound
	})
	if errors.Is(err, errPathFound) {
		return true, nil
	}
	return found, err
}

// testItems is true if any pair of items passes, but in strict mode unknown if any pair is.
func (w *pathWalker) testItems(n *jsonpath.Node) (result pathTruth, _ error) {
	defer w.pop(len(w.items))
	left, err := w.push(n.Args[0], true)
	right := []string{""}
	if err == nil && n.Op == jsonpath.Comparison {
		right, err = w.push(n.Args[1], n.Text != "starts with")
	}
	for i := 0; i < len(left)*len(right) && err == nil; i++ {
		var pair pathTruth
		a, b := left[i/len(right)], right[i%len(right)]
		w.tick(a)
		w.tick(b)
		if pair, err = w.testPair(n, a, b); pair == pathUnknown && w.path.Strict {
			return pair, err
		}
		result = max(result, pair)
	}
	return result, err
}

func (w *pathWalker) testPair(n *jsonpath.Node, a, b string) (pathTruth, error) {
	kind, other := jsondoc.KindOf(a), jsondoc.KindOf(b)
	switch {
	case n.Op == jsonpath.LikeRegex && kind == jsondoc.String:
		re, _, err := w.c.regexp(n.Args[1].Text, regexpLetters(n.Args[2].Text))
		return truthOf(err == nil && re.Match(unquoted(a))), err
	case n.Op == jsonpath.LikeRegex, n.Text == "starts with" && (kind != jsondoc.String || other != kind):
		return pathUnknown, nil
	case n.Text == "starts with":
		return truthOf(strings.HasPrefix(unquoted(a), unquoted(b))), nil
	case kind != other && (kind == jsondoc.Null || other == jsondoc.Null):
		return truthOf(n.Text == "!="), nil
	case kind != other || !kind.IsScalar():
		return pathUnknown, nil
	}
	order := compareScalars(kind, a, b)
	if n.Text == "!=" {
		return truthOf(order != 0), nil
	}
	return truthOf(strings.IndexByte(n.Text, "<=>"[order+1]) >= 0), nil
}

func compareScalars(kind jsondoc.Kind, a, b string) int {
	switch kind {
	case jsondoc.Number:
		x, _ := types.ParseDecimal(a)
		y, _ := types.ParseDecimal(b)
		return cmp.Compare(x.Cmp(y), 0)
	case jsondoc.String:
		return cmp.Compare(unquoted(a), unquoted(b))
	default:
		return cmp.Compare(a, b)
	}
}

// unquoted returns the text of a string in normal form.
func unquoted(item string) string {
	if plain, ok := jsondoc.Plain(item); ok {
		return plain
	}
	text, _ := jsondoc.AppendUnquoted(nil, item)
	return string(text)
}

// regexpLetters translates the flags of like_regex, which are XQuery's.
func regexpLetters(flags string) string {
	letters := "q"
	if !strings.HasSuffix(flags, "q") {
		letters = regexpModes[strings.TrimPrefix(flags, "i")]
	}
	if strings.HasPrefix(flags, "i") {
		return letters + "i"
	}
	return letters
}

var regexpModes = map[string]string{"": "p", "s": "s", "m": "n", "sm": "w"}

var pathOperators = map[string]func(a, b types.Decimal) (types.Decimal, error){
	"+": types.Decimal.Add, "-": types.Decimal.Sub, "*": types.Decimal.Mul, "/": types.Decimal.Div, "%": types.Decimal.Mod,
}

func (w *pathWalker) arithmetic(n *jsonpath.Node, sink pathSink) error {
	a, aOK, aErr := w.number(n.Args[0], true)
	b, bOK, bErr := w.number(n.Args[1], true)
	if err := cmp.Or(aErr, bErr); err != nil {
		return err
	}
	if !aOK || !bOK {
		return pgerr.New(pgerr.SingletonSQLJSONItemRequired, "%s operand of jsonpath operator %s is not a single numeric value",
			map[bool]string{false: "left", true: "right"}[aOK], n.Text)
	}
	result, err := pathOperators[n.Text](a, b)
	if err != nil {
		return err
	}
	return sink(result.String())
}

// signed keeps its operand off the stack, on which the sink may be building a sequence.
func (w *pathWalker) signed(n *jsonpath.Node, sink pathSink) error {
	apply := func(item string) error {
		d, err := types.ParseDecimal(item)
		switch {
		case err != nil:
			return pgerr.New(pgerr.SQLJSONNumberNotFound, "operand of unary jsonpath operator %s is not a numeric value", n.Text)
		case n.Text == "-":
			return sink(d.Neg().String())
		}
		return sink(item)
	}
	return w.walk(n.Args[0], func(item string) error {
		if !w.path.Strict && jsondoc.KindOf(item) == jsondoc.Array {
			return eachValue(item, apply)
		}
		return apply(item)
	})
}

// pathMethod applies a method that converts or rounds a scalar.
func pathMethod(name, item string, sink pathSink) error {
	kind, text := jsondoc.KindOf(item), item
	if kind == jsondoc.String {
		text = unquoted(item)
	}
	if result, ok := convertItem(name, kind, text); ok {
		return sink(result)
	}
	return pgerr.New(pgerr.NonNumericSQLJSONItem, "jsonpath item method .%s() cannot be applied to %s", name, item)
}

func convertItem(method string, kind jsondoc.Kind, text string) (result string, ok bool) {
	switch {
	case kind == jsondoc.Null || !kind.IsScalar():
		return "", false
	case method == "string":
		return string(jsondoc.AppendString(nil, text)), true
	case method == "boolean" && kind == jsondoc.Number:
		i, err := types.ParseInt(text, types.Int4)
		return strconv.FormatBool(i != 0), err == nil
	case method == "boolean":
		b, err := types.ParseBool(text)
		return strconv.FormatBool(b), err == nil
	case method == "double":
		f, err := types.ParseFloat(text, types.Float8)
		if kind == jsondoc.String {
			text = types.DecimalFromFloat(f, types.Float8).String()
		}
		return text, err == nil && finite(f)
	}
	d, err := types.ParseDecimal(text)
	if err != nil || !d.IsFinite() {
		return "", false
	}
	switch method {
	case "number":
		return d.String(), true
	case "abs":
		d = d.Abs()
	case "floor":
		d = d.Floor(0)
	case "ceiling":
		d = d.Ceil(0)
	default:
		if kind == jsondoc.Number {
			text = d.Round(0).String()
		}
		i, err := types.ParseInt(text, map[string]types.Kind{"integer": types.Int4, "bigint": types.Int8}[method])
		return strconv.FormatInt(i, 10), err == nil
	}
	return d.String(), kind == jsondoc.Number
}
