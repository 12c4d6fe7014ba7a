package function

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

func enumFunctions() []*Function {
	end := func(name string, pick func(labels []string) string) *Function {
		return rowwise(name, kinds(types.AnyEnum), textShape(types.AnyEnum), func(c *call) (string, error) {
			enum := c.resultType.Enum
			if len(enum.Labels) == 0 {
				return "", pgerr.New(pgerr.ObjectNotInPrerequisiteState, "enum %s contains no values", enum.Name)
			}
			return pick(enum.Labels), nil
		}).seeingNulls().stable()
	}
	return []*Function{
		end("enum_first", func(labels []string) string { return labels[0] }),
		end("enum_last", func(labels []string) string { return labels[len(labels)-1] }),
		rowwise("enum_range", kinds(types.AnyEnum), anyArrayResult, enumRange).seeingNulls().stable(),
		rowwise("enum_range", kinds(types.AnyEnum, types.AnyEnum), anyArrayResult, enumRange).seeingNulls().stable(),
	}
}

func enumRange(c *call) (string, error) {
	enum := c.resultType.Enum
	bounds := [2]int{0, len(enum.Labels) - 1}
	for i, arg := range c.args {
		if len(c.args) == len(bounds) && !arg.IsNull(c.row) {
			bounds[i], _ = enum.Ordinal(arg.Text(c.row))
		}
	}
	c.build.Reset(types.Enum)
	for i := bounds[0]; i <= bounds[1]; i++ {
		c.build.Append(types.TextValue(enum.Labels[i]))
	}
	return c.finish()
}
