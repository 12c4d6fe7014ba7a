package parse

import (
	"maps"
	"slices"
	"strings"
)

// keyword says where a word cannot stand as a name without quotes.
type keyword uint8

const (
	notColumn keyword = 1 << iota
	notFunction
	// needsAs marks a word that is a column label only after AS.
	needsAs
	// quoted marks a word that PostgreSQL reserves in places where this grammar need not.
	quoted
)

var keywords = func() map[string]keyword {
	words := map[string]keyword{}
	add := func(k keyword, list string) {
		for word := range strings.FieldsSeq(list) {
			words[word] = k
		}
	}
	add(notColumn|notFunction|needsAs, `array as create except fetch for from grant group having
		intersect into limit offset on order returning to union where window with`)
	add(notColumn|notFunction, `all analyse analyze and any asc asymmetric both case cast check
		collate column constraint current_catalog current_date current_role current_time
		current_timestamp current_user default deferrable desc distinct do else end false foreign in
		initially lateral leading localtime localtimestamp not null only or placing primary
		references select session_user some symmetric system_user table then trailing true unique
		user using variadic when`)
	add(notColumn, `authorization binary collation concurrently cross current_schema freeze full
		ilike inner is join left like natural outer right similar tablesample verbose`)
	add(notColumn|needsAs, `isnull notnull overlaps`)
	add(notFunction, `between bigint bit boolean dec decimal exists extract float inout int integer
		interval national nchar none numeric out position real row setof smallint time timestamp
		trim values varchar`)
	add(notFunction|needsAs, `char character precision`)
	add(needsAs, `day filter hour minute month over second varying within without year`)
	for word := range strings.FieldsSeq(`coalesce greatest grouping json json_array json_arrayagg json_exists json_object
		json_objectagg json_query json_scalar json_serialize json_table json_value least merge_action normalize nullif
		overlay substring treat xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi
		xmlroot xmlserialize xmltable`) {
		words[word] |= quoted
	}
	// These begin a statement, and are names anywhere else.
	add(0, `abort alter backup begin checkpoint close comment commit copy deallocate declare delete discard drop execute
		explain insert lock merge move prepare reassign release reset restore revoke rollback savepoint set show start
		truncate unlisten update vacuum`)
	return words
}()

// Keyword says what a word can name without quotes.
type Keyword struct {
	Word                        string
	Column, Function, BareLabel bool
}

// Keywords returns the words that begin a statement or cannot stand everywhere as names, in order.
func Keywords() (list []Keyword) {
	for _, word := range slices.Sorted(maps.Keys(keywords)) {
		k := keywords[word]
		list = append(list, Keyword{word, k&notColumn == 0, k&(notFunction|quoted) == 0, k&needsAs == 0})
	}
	return list
}

// Quote returns a name as it must be written in SQL.
func Quote(name string) string {
	plain := name != "" && charClasses[name[0]] != digit && keywords[name]&^needsAs == 0 &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteText returns text as a string constant.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
