package bind

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

const outOfReach = "but it cannot be referenced from this part of the query."

func undefinedRange(s *scope, name parse.TableName) *pgerr.Error {
	invalid := errorAt(name, pgerr.UndefinedTable, `invalid reference to FROM-clause entry for table "%s"`, name.Name)
	for ; s != nil; s = s.parent {
		for _, r := range s.level.ranges {
			switch {
			case r.name == name.Name:
				return invalid.WithDetail(`There is an entry for table "%s", %s`, r.name, outOfReach)
			case r.table != nil && r.table.Name == name.Name:
				return invalid.WithHint(`Perhaps you meant to reference the table alias "%s".`, r.name)
			}
		}
	}
	return errorAt(name, pgerr.UndefinedTable, `missing FROM-clause entry for table "%s"`, name.Name)
}

// undefinedColumn suggests the one or two nearest names, by PostgreSQL's rules.
func undefinedColumn(s *scope, ref *parse.ColumnRef) *pgerr.Error {
	err := errorAt(ref, pgerr.UndefinedColumn, `column "%s" does not exist`, ref.Name)
	if ref.Table.Name != "" {
		err = errorAt(ref, pgerr.UndefinedColumn, "column %s.%s does not exist", ref.Table.Name, ref.Name)
	}
	const farthest = 3
	best, nearest := farthest, []string(nil)
	for ; s != nil; s = s.parent {
		for _, r := range s.level.ranges {
			penalty := 0
			if ref.Table.Name != "" {
				penalty = editDistance(ref.Table.Name, r.name)
			}
			for _, f := range r.fields {
				d := editDistance(ref.Name, f.name)
				switch total := d + penalty; {
				case total == 0:
					return err.WithDetail(`There is a column named "%s" in table "%s", %s`, f.name, r.name, outOfReach)
				case d > len(ref.Name)/2 || total > best:
				case total < best:
					best, nearest = total, []string{r.name + "." + f.name}
				default:
					nearest = append(nearest, r.name+"."+f.name)
				}
			}
		}
	}
	if len(nearest) == 0 || len(nearest) > 2 {
		return err
	}
	return err.WithHint(`Perhaps you meant to reference the column "%s".`, strings.Join(nearest, `" or the column "`))
}

// editDistance returns the Levenshtein distance between two names.
func editDistance(a, b string) int {
	target := []rune(b)
	row := make([]int, len(target)+1)
	for j := range row {
		row[j] = j
	}
	for _, x := range a {
		diagonal := row[0]
		row[0]++
		for j, y := range target {
			if x != y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(target)]
}
