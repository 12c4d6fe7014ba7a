package function

import (
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/jsonpath"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// A pathWalker evaluates a jsonpath. Its items are values in normal form.
type pathWalker struct {
	c *call
	// path is what source parses to.
	path   *jsonpath.Path
	source string

	root, vars, current string
	// last is the last index of the array being subscripted.
	last int
	// lenient makes a step that does not apply to an item yield nothing, and not fail.
	lenient bool
	// items is a stack of the sequences being worked on.
	items []string
}

// A pathSink takes each item of a sequence.
type pathSink func(item string) error

// isPathError tells the errors that a predicate makes unknown, and that silent hides.
func isPathError(err error) bool {
	return err != nil && strings.HasPrefix(string(pgerr.From(err).Code), "22") && !pgerr.Is(err, pgerr.InvalidRegularExpression)
}

func (w *pathWalker) walk(n *jsonpath.Node, sink pathSink) error {
	next := func(item string) error { return w.take(n.Steps, item, !w.path.Strict, sink) }
	switch n.Op {
	case jsonpath.Literal:
		return next(n.Text)
	case jsonpath.Root:
		return next(w.root)
	case jsonpath.Current:
		return next(w.current)
	case jsonpath.Last:
		return next(strconv.Itoa(w.last))
	case jsonpath.Variable:
		if value := jsondoc.Member(w.vars, n.Text, true); value != "" {
			return next(value)
		}
		return pgerr.New(pgerr.UndefinedObject, `could not find jsonpath variable "%s"`, n.Text)
	case jsonpath.Sum, jsonpath.Product:
		return w.arithmetic(n, next)
	case jsonpath.Sign:
		return w.signed(n, next)
	}
	result, err := w.test(n)
	if err != nil {
		return err
	}
	return next([...]string{pathFalse: "false", pathUnknown: "null", pathTrue: "true"}[result])
}

// maxPathItems bounds the sequences that are held at once.
const maxPathItems = 1 << 22

// push puts a node's items on the stack and returns them, those before an error too.
// With unwrap, an array stands for its elements in lax mode.
func (w *pathWalker) push(n *jsonpath.Node, unwrap bool) ([]string, error) {
	from := len(w.items)
	add := func(item string) error {
		if w.items = append(w.items, item); len(w.items) > maxPathItems {
			return pgerr.New(pgerr.ProgramLimitExceeded, "jsonpath yields more than %d items", maxPathItems)
		}
		return nil
	}
	err := w.walk(n, func(item string) error {
		if unwrap && !w.path.Strict && jsondoc.KindOf(item) == jsondoc.Array {
			return eachValue(item, add)
		}
		return add(item)
	})
	return w.items[from:], err
}

func (w *pathWalker) pop(height int) { w.items = w.items[:height] }

func eachValue(container string, sink pathSink) (err error) {
	for c := jsondoc.Items(container); err == nil && c.Next(); {
		err = sink(c.Value)
	}
	return err
}

// tick counts a step that may read all of an item.
func (w *pathWalker) tick(item string) { w.c.spend(stepsPerLookup + len(item)) }

// take takes steps from an item. With unwrap, the first is taken from an array's elements.
func (w *pathWalker) take(steps []*jsonpath.Node, item string, unwrap bool, sink pathSink) error {
	if w.tick(item); len(steps) == 0 {
		return sink(item)
	}
	step, kind := steps[0], jsondoc.KindOf(item)
	next := func(item string) error { return w.take(steps[1:], item, !w.path.Strict, sink) }
	switch {
	case step.Op == jsonpath.Descendants:
		defer func(was bool) { w.lenient = was }(w.lenient)
		w.lenient = true
		return w.descend(step, item, 0, next)
	case step.Op == jsonpath.Method && step.Text == "type":
		return next(`"` + kind.String() + `"`)
	case step.Op == jsonpath.Elements || step.Op == jsonpath.Subscripts || step.Op == jsonpath.Method && step.Text == "size":
		return w.takeFromArray(step, item, next)
	case unwrap && kind == jsondoc.Array:
		return eachValue(item, func(element string) error { return w.take(steps, element, false, sink) })
	case step.Op == jsonpath.Filter:
		return w.filter(step.Args[0], item, next)
	case step.Op == jsonpath.Method:
		return pathMethod(step.Text, item, next)
	case step.Op == jsonpath.Members && kind == jsondoc.Object:
		return eachValue(item, next)
	case step.Op == jsonpath.Members:
		return w.mismatch(pgerr.SQLJSONObjectNotFound, "jsonpath wildcard member accessor can only be applied to an object")
	case kind != jsondoc.Object:
		return w.mismatch(pgerr.SQLJSONMemberNotFound, "jsonpath member accessor can only be applied to an object")
	}
	if value := jsondoc.Member(item, step.Text, true); value != "" {
		return next(value)
	} else if w.lenient {
		return nil
	}
	return pgerr.New(pgerr.SQLJSONMemberNotFound, `JSON object does not contain key "%s"`, step.Text)
}

func (w *pathWalker) mismatch(code pgerr.Code, message string) error {
	if w.lenient {
		return nil
	}
	return pgerr.New(code, "%s", message)
}

func (w *pathWalker) descend(step *jsonpath.Node, item string, level int, sink pathSink) error {
	w.tick(item)
	if level >= step.From || level > 0 && step.From == jsonpath.LastLevel && step.To == step.From && jsondoc.KindOf(item).IsScalar() {
		if err := sink(item); err != nil {
			return err
		}
	}
	if level >= step.To {
		return nil
	}
	return eachValue(item, func(inner string) error { return w.descend(step, inner, level+1, sink) })
}

func (w *pathWalker) filter(predicate *jsonpath.Node, item string, sink pathSink) error {
	outer := w.current
	w.current = item
	result, err := w.test(predicate)
	if w.current = outer; result != pathTrue || err != nil {
		return err
	}
	return sink(item)
}

// takeFromArray takes a step for which lax mode makes an array of any other item.
func (w *pathWalker) takeFromArray(step *jsonpath.Node, item string, sink pathSink) error {
	if jsondoc.KindOf(item) != jsondoc.Array {
		if w.path.Strict {
			return w.mismatch(pgerr.SQLJSONArrayNotFound, "jsonpath array accessor can only be applied to an array")
		}
		item = "[" + item + "]"
	}
	if step.Op == jsonpath.Elements {
		return eachValue(item, sink)
	}
	size := jsondoc.Len(item)
	if step.Op == jsonpath.Method {
		return sink(strconv.Itoa(size))
	}
	for i := 0; i < len(step.Args); i += 2 {
		w.tick(item)
		from, err := w.index(step.Args[i], size)
		to := from
		if step.Args[i+1] != nil && err == nil {
			to, err = w.index(step.Args[i+1], size)
		}
		if err == nil && (from < 0 || from > to || to >= size) {
			err = w.mismatch(pgerr.InvalidSQLJSONSubscript, "jsonpath array subscript is out of bounds")
		}
		c := jsondoc.Items(item)
		for at := 0; err == nil && at <= to && c.Next(); at++ {
			if at >= from {
				err = sink(c.Value)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *pathWalker) index(n *jsonpath.Node, size int) (int, error) {
	defer func(was int) { w.last = was }(w.last)
	w.last = size - 1
	d, ok, err := w.number(n, false)
	if err != nil {
		return 0, err
	} else if !ok {
		return 0, pgerr.New(pgerr.InvalidSQLJSONSubscript, "jsonpath array subscript is not a single numeric value")
	}
	if i, ok := d.Trunc(0).Int64(); ok && i == int64(int32(i)) {
		return int(i), nil
	}
	return 0, pgerr.New(pgerr.InvalidSQLJSONSubscript, "jsonpath array subscript is out of integer range")
}

// number returns a node's one item, if it has just one and that is a number.
func (w *pathWalker) number(n *jsonpath.Node, unwrap bool) (d types.Decimal, ok bool, err error) {
	defer w.pop(len(w.items))
	items, err := w.push(n, unwrap)
	if ok = err == nil && len(items) == 1 && jsondoc.KindOf(items[0]) == jsondoc.Number; ok {
		d, err = types.ParseDecimal(items[0])
	}
	return d, ok, err
}
