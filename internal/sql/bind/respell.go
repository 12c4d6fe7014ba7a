package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/sql/parse"
)

// effort is how far respell goes. Each step suits more texts, and changes more.
type effort uint8

const (
	// newNames writes the new names, and spells out a star whose columns changed.
	newNames effort = iota
	// qualifiers also says whose a column is, wherever a new name could mislead.
	qualifiers
	// aliasLists gives a table's columns their old names by a list.
	aliasLists
	// subqueries puts a query that has just the old columns in a table's place.
	subqueries
)

// respelling adapts a view's text to the catalog as it is.
type respelling struct {
	*Env
	*trace
	sql    string
	effort effort
	edits  edits
	// aliases holds the alias that is added to a table.
	aliases map[*access]string
	// known holds every name that a column had or has been given, and novel those
	// that one has newly.
	known, novel map[string]bool
}

func (e *Env) respell(sql string, t *trace, effort effort, allStars bool) string {
	r := respelling{
		Env: e, trace: t, sql: sql, effort: effort,
		edits: edits{}, aliases: map[*access]string{}, known: map[string]bool{}, novel: map[string]bool{},
	}
	for _, a := range t.tables {
		old := map[int]string{}
		for _, u := range a.uses {
			r.known[u.name], old[u.position] = true, u.name
		}
		for i, c := range a.table.Columns {
			r.novel[c.Name] = r.novel[c.Name] || old[i] != c.Name
		}
	}
	for _, a := range t.tables {
		r.item(a)
	}
	for _, n := range t.namings {
		if !e.stillNames(sql[n.start:n.end], n.object) {
			r.edits[n.start] = edit{end: n.end, text: e.spellNamed(n.object)}
		}
	}
	for _, m := range t.mentions {
		if m.syntax.Star {
			r.star(m, allStars)
		} else {
			r.column(m)
		}
	}
	return r.edits.apply(sql, 0)
}

// isReshaped reports whether columns were added, dropped or renamed.
func (a *access) isReshaped() bool {
	return len(a.uses) != len(a.table.Columns) ||
		slices.ContainsFunc(a.uses, func(u use) bool { return u.position < 0 || u.name != a.table.Columns[u.position].Name })
}

// item respells the name of a table.
func (r *respelling) item(a *access) {
	item, name := a.syntax, r.sql[a.syntax.Table.Pos:a.syntax.NameEnd]
	if typed := item.Table; cmp.Or(typed.Database, r.Database) != r.Database || typed.Name != a.table.Name ||
		!r.isSystem(a.table) && r.holder(typed) != r.Catalog.Schema(a.table.Schema) {
		name = r.spell(a.table, typed.Schema != "" || r.effort > newNames)
	}
	alias, twin := r.alias(a)
	switch {
	case r.effort >= aliasLists && a.isReshaped():
		r.edits[item.Start] = edit{end: item.End, text: r.disguise(a, name, parse.Quote(alias))}
		r.aliases[a] = alias
		return
	case item.Alias.Name == "" && (twin || a.table.Name != alias && r.needsName(a)):
		r.edits[item.End] = edit{end: item.End, text: " AS " + parse.Quote(alias)}
		r.aliases[a] = alias
	}
	r.edits[item.Table.Pos] = edit{end: item.NameEnd, text: name}
}

// alias returns the name by which the text knows a table. Tables of two schemas
// that go by one name need new ones, as an alias must be unique.
func (r *respelling) alias(a *access) (alias string, twin bool) {
	twin = r.effort > newNames && a.syntax.Alias.Name == "" && slices.ContainsFunc(r.tables, func(other *access) bool {
		return other.table != a.table && other.reference.Name == a.reference.Name
	})
	if twin {
		return parse.DerivedName(a.reference.Name, "", strconv.Itoa(int(a.table.ID))), true
	}
	return cmp.Or(a.syntax.Alias.Name, a.reference.Name), false
}

// needsName reports whether a column or a hint may go by a table's old name.
func (r *respelling) needsName(a *access) bool {
	return r.effort > newNames || strings.Contains(r.sql, "/*+") ||
		slices.ContainsFunc(r.mentions, func(m mention) bool { return m.syntax.Table.Name == a.reference.Name })
}

// disguise returns a FROM item whose columns have the names that the text knows.
func (r *respelling) disguise(a *access, table, alias string) string {
	var names, values []string
	for i, u := range a.uses {
		name, value := u.name, "NULL"
		if i < len(a.syntax.Alias.Columns) {
			name = a.syntax.Alias.Columns[i].Name
		}
		if u.position >= 0 {
			names, value = append(names, name), parse.Quote(a.table.Columns[u.position].Name)
		}
		values = append(values, labeled(value, name))
	}
	if r.effort == subqueries {
		return "(SELECT " + strings.Join(values, ", ") + " FROM " + table + ") AS " + alias
	}
	for _, c := range a.table.Columns[len(names):] {
		name := c.Name
		for n := 1; r.known[name] || strings.Contains(strings.ToLower(r.sql), strings.ToLower(name)); n++ {
			name = parse.DerivedName(c.Name, "", strconv.Itoa(n))
		}
		names, r.known[name] = append(names, name), true
	}
	return table + " AS " + alias + " (" + quoted(names) + ")"
}

func labeled(value, name string) string {
	if name = parse.Quote(name); value == name || strings.HasSuffix(value, "."+name) {
		return value
	}
	return value + " AS " + name
}

// name returns what a column is now called.
func (r *respelling) name(f field) string {
	u := f.use
	if u == nil || r.effort >= aliasLists || f.name != u.name ||
		slices.ContainsFunc(u.of.syntax.Alias.Columns, func(c parse.Ident) bool { return c.Name == f.name }) {
		return f.name
	}
	return u.of.table.Columns[u.position].Name
}

// qualifier returns what goes before a column of a mention to say whose it is,
// and whether that differs from what was typed.
func (r *respelling) qualifier(m mention, f field) (prefix string, changed bool) {
	typed := m.syntax.Table
	i := slices.IndexFunc(m.ranges, func(v *rangeVar) bool {
		return v.name != "" && cmp.Or(typed.Name, v.name) == v.name &&
			slices.ContainsFunc(v.fields, func(own field) bool { return own.name == f.name && own.id() == f.id() })
	})
	if i < 0 {
		return "", false
	}
	name := m.ranges[i].name
	if a := m.ranges[i].access; a != nil && a.syntax.Alias.Name == "" {
		name = cmp.Or(r.aliases[a], a.table.Name)
		changed = typed.Schema != "" && (r.aliases[a] != "" || typed.Schema != r.schemaOf(a))
	}
	return parse.Quote(name) + ".", changed || name != typed.Name || cmp.Or(typed.Database, r.Database) != r.Database
}

func (r *respelling) column(m mention) {
	ref, f := m.syntax, m.fields[0]
	name := r.name(f)
	prefix, changed := r.qualifier(m, f)
	switch {
	case changed && (ref.Table.Name != "" || r.effort == qualifiers && r.novel[name]):
		r.edits[ref.Pos] = edit{end: ref.End, text: prefix + parse.Quote(name)}
	case name != f.name:
		r.edits[ref.Last] = edit{end: ref.End, text: parse.Quote(name)}
	}
	if end, ok := r.labels[ref]; ok && name != f.name {
		r.edits[end] = edit{end: end, text: " AS " + parse.Quote(f.name)}
	}
}

func (r *respelling) star(m mention, spelled bool) {
	ref, text := m.syntax, "*"
	var list []string
	for _, f := range m.fields {
		prefix, changed := r.qualifier(m, f)
		if ref.Table.Name != "" && changed {
			text = prefix + "*"
		} else if ref.Table.Name == "" && len(m.ranges) == 1 {
			prefix = ""
		}
		spelled = spelled || f.use != nil && f.use.of.isReshaped()
		list = append(list, labeled(prefix+parse.Quote(r.name(f)), f.name))
	}
	if spelled && r.effort < subqueries {
		text = strings.Join(list, ", ")
	}
	if isTable := r.sql[ref.End-1] != '*'; isTable && (text != "*" || r.aliases[m.ranges[0].access] != "") {
		text = "SELECT " + text + " FROM"
	}
	if text != "*" {
		r.edits[ref.Pos] = edit{end: ref.End, text: text}
	}
}
