package system

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/types"
)

var rewrite = flag.Bool("rewrite", false, "write docs/functions.md anew")

const (
	referencePath = "../../../docs/functions.md"
	referenceHead = `# Functions

These behave as in PostgreSQL 18. [Types](types.md) describes their values, and has notes on
some of them. An argument is converted as PostgreSQL would, so a ` + "`text` one takes a `varchar`" + `.
T stands for each type after "for", brackets mark what may be left out, and … repeats an argument.

This page is generated: ` + "`go test ./internal/sql/system -run Reference -rewrite`.\n"
)

// The test is here since this is the last package to register functions.
func TestReferenceIsUpToDate(t *testing.T) {
	want := reference(t)
	if *rewrite {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePath); string(got) != want {
		t.Errorf("%s is out of date (%v); run this test with -rewrite", referencePath, err)
	}
}

func reference(t *testing.T) string {
	families := map[string]map[string][]*function.Function{}
	for name, f := range function.All() {
		switch {
		case f.Family == "":
			t.Errorf("%s is in no family", name)
		case f.Family == function.Unlisted:
		case families[f.Family] == nil:
			families[f.Family] = map[string][]*function.Function{name: {f}}
		default:
			families[f.Family][name] = append(families[f.Family][name], f)
		}
	}
	page := referenceHead
	for _, title := range slices.Sorted(maps.Keys(families)) {
		page += "\n## " + title + "\n\n| Name | Forms |\n|---|---|\n" + referenceRows(families[title])
	}
	return page
}

// referenceRows gives one row to all the names that have the same forms.
func referenceRows(family map[string][]*function.Function) (rows string) {
	var order []string
	names := map[string][]string{}
	for _, name := range slices.SortedFunc(maps.Keys(family), operatorsFirst) {
		forms := foldForms(family[name])
		if names[forms] == nil {
			order = append(order, forms)
		}
		names[forms] = append(names[forms], name)
	}
	for _, forms := range order {
		rows += fmt.Sprintf("| `%s` | %s |\n", strings.ReplaceAll(strings.Join(names[forms], "`, `"), "|", `\|`), forms)
	}
	return rows
}

func operatorsFirst(a, b string) int {
	isWord := func(name string) int { return min(len(strings.Trim(name, "+-*/<>=~!@#%^&|?")), 1) }
	return cmp.Or(isWord(a)-isWord(b), cmp.Compare(a, b))
}

// A form is an overload, and with it those that lack its last optional arguments.
type form struct {
	*function.Function
	optional int
}

// foldForms writes once the overloads that differ only in one type.
func foldForms(overloads []*function.Function) string {
	var spelled []string
	for forms := withOptional(overloads); len(forms) > 0; {
		best, kinds := forms[0].spell(types.Unknown), []string(nil)
		var covered []form
		for _, kind := range forms[0].Args {
			if template := forms[0].spell(kind); kind != types.Unknown {
				if like, names := matching(forms, template); len(like) > max(len(covered), 1) {
					best, covered, kinds = template, like, names
				}
			}
		}
		if kinds != nil {
			best += " for " + strings.Join(kinds, ", ")
		}
		spelled = append(spelled, best)
		forms = slices.DeleteFunc(forms[1:], func(f form) bool { return slices.Contains(covered, f) })
	}
	return strings.Join(spelled, "<br>")
}

func matching(forms []form, template string) (like []form, kinds []string) {
	for _, f := range forms {
		if i := slices.IndexFunc(f.Args, func(kind types.Kind) bool { return f.spell(kind) == template }); i >= 0 {
			like, kinds = append(like, f), append(kinds, kindName(f.Args[i]))
		}
	}
	return like, kinds
}

func withOptional(overloads []*function.Function) (forms []form) {
	for _, f := range slices.SortedFunc(slices.Values(overloads), func(a, b *function.Function) int { return slices.Compare(a.Args, b.Args) }) {
		i := slices.IndexFunc(forms, func(old form) bool {
			return len(f.Args) == len(old.Args)+1 && slices.Equal(old.Args, f.Args[:len(old.Args)]) &&
				old.Result == f.Result && !old.Variadic && f.Syntax == function.CallSyntax
		})
		if i >= 0 {
			forms[i] = form{f, forms[i].optional + 1}
		} else {
			forms = append(forms, form{Function: f})
		}
	}
	return forms
}

func kindName(kind types.Kind) string {
	switch {
	case kind == types.Unknown:
		return "any"
	case kind.IsArray():
		return kindName(kind.Elem()) + "[]"
	}
	return kind.Name()
}

// spell writes T for one kind, unless that is Unknown.
func (f form) spell(generic types.Kind) string {
	name := func(kind types.Kind) string {
		if kind == generic && kind != types.Unknown {
			return "T"
		}
		return kindName(kind)
	}
	args, result, within := "", name(f.Result), ""
	for i, kind := range f.Args {
		switch arg := strings.Repeat(", ", min(i, 1)) + name(kind); {
		case f.Aggregate != nil && f.Aggregate.WithinGroup && i == f.DirectArgs():
			within = " WITHIN GROUP (ORDER BY " + name(kind) + ")"
		case i >= len(f.Args)-f.optional:
			args += strings.Repeat(" ", min(i, 1)) + "[" + arg
		default:
			args += arg
		}
	}
	if f.Variadic {
		args += " …"
	}
	args += strings.Repeat("]", f.optional)
	if f.Set != nil {
		result = "rows of " + result
	}
	return "`(" + args + ")" + within + " → " + result + "`"
}
