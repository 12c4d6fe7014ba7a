package plan

import "strconv"

// Label names a column for people. One that belongs to no table carries its
// id, since several may share a name.
func (c *Columns) Label(id ColumnID, qualified bool) string {
	info := c.Info(id)
	switch {
	case info.Table == "" || info.Name == "":
		if info.Name == "?column?" {
			info.Name = ""
		}
		return info.Name + "#" + strconv.Itoa(int(id))
	case qualified:
		return info.Table + "." + info.Name
	}
	return info.Name
}

// Modifiers returns what follows the key's column in an ORDER BY.
func (k SortKey) Modifiers() string {
	switch {
	case k.Descending && k.NullsFirst:
		return " DESC"
	case k.Descending:
		return " DESC NULLS LAST"
	case k.NullsFirst:
		return " NULLS FIRST"
	}
	return ""
}

// Op returns the comparison that the key stands for.
func (k JoinKey) Op() CompareOp {
	if k.NullsEqual {
		return NotDistinct
	}
	return Eq
}
