package shell

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/sql/parse"
)

const (
	// completionTimeout limits the query of the catalog, during which no key is read.
	completionTimeout = 3 * time.Second

	// Each of these queries gives names as they are typed. They ask anew at each
	// Tab, so nothing is ever stale.
	relationNames = "SELECT quote_ident(relname)" + relationsFrom + " WHERE relkind IN ('r', 'v') AND "
	tableNames    = relationNames + "pg_table_is_visible(c.oid) AND " + userSchema
	catalogNames  = relationNames + "n.nspname = 'pg_catalog'"
	columnNames   = "SELECT quote_ident(attname)" + relationsFrom + " JOIN pg_attribute ON attrelid = c.oid WHERE attnum > 0 AND "
	schemaNames   = "SELECT quote_ident(nspname) || '.' FROM pg_namespace"
	functionNames = "SELECT proname || '(' FROM pg_proc p WHERE NOT EXISTS (SELECT FROM pg_type WHERE p.oid IN (typinput, typoutput, typreceive, typsend))"
	typeNames     = "SELECT format_type(oid, NULL) FROM pg_type WHERE typelem = 0 AND typtype IN ('b', 'e')"
	databaseNames = "SELECT quote_ident(datname) FROM pg_database"
	roleNames     = "SELECT quote_ident(rolname) FROM pg_roles"
	settingNames  = "SELECT name FROM pg_settings"
)

var (
	// firstWords begin a statement, and laterWords are those that the parser's list of
	// keywords lacks, since they may also be names.
	firstWords = strings.Fields(`alter analyze backup begin check checkpoint comment commit copy create delete drop explain
		grant insert reset restore revoke rollback select set show table truncate update vacuum values with`)
	laterWords = strings.Fields(`add by cascade conflict database delete enable filter first index insert key last nothing
		nulls over owner partition password policy recursive rename replace role schema sequence set stdin stdout
		subscription system tenant type update view`)

	// token matches a comment, a string, a quoted name, a word, or any other character.
	// The first three may be open at the end of the text.
	token = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(?:\*/|$)|'[^']*'?|"(?:[^"]|"")*"?|\\?[\w$[:^ascii:]]+|\S`)
)

// place is where in a statement a word is being typed.
type place struct {
	// word is the part of it that is there. Tokens are those of the statement, with
	// words in lower case, and the first at of them come before the word.
	word   string
	tokens []string
	at     int
}

// placeOf returns the place between two texts, unless that is in a string or a comment.
func placeOf(before, after string) (p place, ok bool) {
	if line := before[strings.LastIndexByte(before, '\n')+1:]; isCommand(line) {
		before = line
	}
	whole := before + after
	for _, span := range token.FindAllStringIndex(whole, -1) {
		text := whole[span[0]:span[1]]
		inside := span[0] < len(before) && len(before) <= span[1]
		switch comment := strings.HasPrefix(text, "--") || strings.HasPrefix(text, "/*"); {
		case inside && (comment || text[0] == '\''):
			return p, false
		case inside && (isName(text) || isCommand(text)):
			p.word = before[span[0]:]
		case comment:
		case text == ";" && span[0] >= len(before):
			return p, true
		case text == ";":
			p.tokens, p.at = nil, 0
		default:
			if text[0] != '"' {
				text = strings.ToLower(text)
			}
			if p.tokens = append(p.tokens, text); span[0] < len(before) {
				p.at++
			}
		}
	}
	return p, true
}

func isName(token string) bool {
	c := token[0] | ' '
	return token[0] == '"' || token[0] == '_' || 'a' <= c && c <= 'z' || c > 0x7f
}

// back returns the token that stands n before the word, or nothing.
func (p place) back(n int) string {
	if n > p.at {
		return ""
	}
	return p.tokens[p.at-n]
}

// sources returns the keywords that may stand at a place, and queries for the names.
func (p place) sources() (keywords, queries []string) {
	tables := []string{tableNames, schemaNames}
	if strings.HasPrefix(p.word, "pg_") {
		tables = append(tables, catalogNames)
	}
	switch previous := p.back(1); {
	case isCommand(p.word):
		for _, c := range commands() {
			keywords = append(keywords, c.name)
		}
		return keywords, nil
	case p.at == 0:
		return firstWords, nil
	case previous == "." && p.at > 1:
		return nil, p.members(p.back(2))
	case previous == ":":
		return nil, []string{typeNames}
	case p.at == 1 && among(previous, "set show reset"):
		return nil, []string{settingNames}
	case among(previous, `database \c \l`):
		return nil, []string{databaseNames}
	case among(previous, `role user \du`):
		return nil, []string{roleNames}
	case among(previous, `from join into update table view copy truncate vacuum references \d \dt \dv`):
		return nil, tables
	case previous == `\df`:
		return nil, []string{"SELECT proname FROM pg_proc"}
	case isCommand(p.tokens[0]):
		return nil, nil
	}
	// Before its tables are named, a statement may mean the columns of any.
	columns := columnNames + userSchema
	if slices.ContainsFunc(p.tokens, func(t string) bool { return among(t, "from into update table copy on") }) {
		columns = columnsOf(p.tokens)
	}
	if p.word == "" {
		return nil, []string{columns}
	}
	for _, keyword := range parse.Keywords() {
		keywords = append(keywords, keyword.Word)
	}
	return append(keywords, laterWords...), append(tables, columns, functionNames)
}

// members returns queries for what may follow a name and a dot. The name is of a
// schema or a table, or an alias that follows a table's name.
func (p place) members(name string) []string {
	tables := []string{name}
	tokens := slices.DeleteFunc(slices.Clone(p.tokens), func(t string) bool { return t == "as" })
	for i := 1; i < len(tokens); i++ {
		if tokens[i] == name {
			tables = append(tables, tokens[i-1])
		}
	}
	return []string{columnsOf(tables), relationNames + "n.nspname = " + parse.QuoteText(unquote(name))}
}

// columnsOf returns a query for the columns of each relation that one of the tokens names.
func columnsOf(tokens []string) string {
	names := []string{"''"}
	for _, t := range tokens {
		if isName(t) {
			names = append(names, parse.QuoteText(unquote(t)))
		}
	}
	list := " IN (" + strings.Join(names, ", ") + ")"
	return columnNames + "relname" + list + " AND (pg_table_is_visible(c.oid) OR n.nspname" + list + ")"
}

func among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }

// complete is the shell's completer. Where the catalog cannot be read, as in a
// transaction that has failed, it has only keywords.
func (sh *Shell) complete(ctx context.Context, before, after string) (word string, choices []string) {
	p, ok := placeOf(before, after)
	if !ok {
		return "", nil
	}
	keywords, queries := p.sources()
	typed := strings.ToLower(strings.TrimPrefix(p.word, `"`))
	for _, keyword := range keywords {
		if p.word != typed {
			keyword = strings.ToUpper(keyword)
		}
		choices = append(choices, keyword)
	}
	if queries != nil {
		ctx, cancel := context.WithTimeout(ctx, completionTimeout)
		defer cancel()
		rows, _ := sh.client.Query(ctx, strings.Join(queries, " UNION "))
		for _, row := range rows {
			choices = append(choices, row[0])
		}
	}
	choices = slices.DeleteFunc(choices, func(choice string) bool {
		name, quoted := strings.CutPrefix(choice, `"`)
		return !strings.HasPrefix(strings.ToLower(name), typed) || !quoted && strings.HasPrefix(p.word, `"`) || terminal.Visible(choice) != choice
	})
	slices.Sort(choices)
	return p.word, slices.Compact(choices)
}
