package wire

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/terrace/terrace/internal/sql/plan"
)

// leftOut lists the types and fields that a worker does not need.
var leftOut = strings.Fields(`
	Join SetOp GroupingSets Barrier Subquery Exchange Let SystemScan Recursive Previous Apply
	Node.Cost Node.Secrecy Scan.Alias Scan.IndexName With.Name Shared.Name
	Actual.Workers Actual.ChunkRows Actual.ChunkRowsShipped
	Table.Schema Table.KeyName Table.Upsert Table.VersionColumn Table.TombstoneRetention Table.Retention
	Table.RetentionColumn Table.Checks Table.MaxQPS Table.RowSecurity Table.ForceRowSecurity Table.Policies
	Table.View Table.Access Column.Default Column.Identity Column.ACL Index.Name Index.Constraint
	Table.Comment Table.KeyComment Table.KeyIndexComment Table.ForeignKeys Table.Unlogged Table.Sequence
	Column.Generated Column.Reads Column.Needs Column.Comment Index.Method Index.Keys Index.Include Index.Where
	Index.Reads Index.Needs Index.Comment Index.ConstraintComment`)

// planSource returns the code of package plan.
func planSource(t *testing.T) string {
	paths, _ := filepath.Glob("../*.go")
	var source []byte
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source = append(source, text...)
	}
	return string(source)
}

func TestEveryOperatorAndExpressionHasAForm(t *testing.T) {
	want := map[string]bool{}
	for of := range numbers {
		want[of.Name()] = true
	}
	for _, match := range regexp.MustCompile(`func \(\w* ?\*(\w+)\) (?:operator|Type)\(\)`).FindAllStringSubmatch(planSource(t), -1) {
		if name := match[1]; !want[name] && !slices.Contains(leftOut, name) {
			t.Errorf("plan.%s has no entry in choices", name)
		}
		delete(want, match[1])
	}
	if len(want) > 0 {
		t.Errorf("the source of %v was not found", want)
	}
}

func TestEveryFieldHasAForm(t *testing.T) {
	for of, form := range forms {
		for declared := range of.Fields() {
			name := of.Name() + "." + declared.Name
			if !slices.ContainsFunc(form.fields, func(f field) bool { return f.index == declared.Index[0] }) {
				if declared.IsExported() && !slices.Contains(leftOut, name) {
					t.Errorf("%s is not in its form", name)
				}
			} else if !canTravel(declared.Type) {
				t.Errorf("%s is a %s, which has no form", name, declared.Type)
			}
		}
	}
}

func canTravel(of reflect.Type) bool {
	switch of.Kind() {
	case reflect.Slice, reflect.Pointer:
		return of == functionType || of == enumType || canTravel(of.Elem())
	case reflect.Struct:
		return of == valueType || forms[of].of != nil
	case reflect.Interface:
		return choices[of] != nil
	case reflect.Uint8:
		return enumerations[of] != nil
	case reflect.Map, reflect.Array, reflect.Func:
		return false
	}
	return true
}

func TestEveryValueOfAnEnumerationIsKnown(t *testing.T) {
	source := planSource(t)
	for of, known := range enumerations {
		if of.PkgPath() != reflect.TypeFor[plan.Node]().PkgPath() {
			continue
		}
		block := regexp.MustCompile(`(?s)\t\w+ ` + of.Name() + ` = iota\n.*?\n\)`).FindString(source)
		values := uint8(len(regexp.MustCompile(`(?m)^\t\w`).FindAllString(block, -1)))
		if !known(values-1) || known(values) {
			t.Errorf("%s has %d values, and its entry in enumerations another number", of, values)
		}
	}
}

// TestSchema shows the numbers that other releases rely on. Lines of the file may
// be added, and grow at the end, but not otherwise change.
func TestSchema(t *testing.T) {
	datadriven.RunTest(t, "testdata/schema", func(*testing.T, *datadriven.TestData) string {
		var lines []string
		for form := range maps.Values(forms) {
			line := form.of.String()
			if number, ok := numbers[form.of]; ok {
				line += fmt.Sprintf(" = %d", number)
			}
			line += ":"
			for i, f := range form.fields {
				if f.index >= 0 {
					line += fmt.Sprintf(" %d=%s(%s)", i+1, form.of.Field(f.index).Name, form.of.Field(f.index).Type)
				}
			}
			lines = append(lines, line)
		}
		slices.Sort(lines)
		return strings.Join(lines, "\n")
	})
}
