package parse

import "strings"

// keyword says where a word cannot stand as a name without quotes.
type keyword uint8

const (
	notColumn keyword = 1 << iota
	notFunction
	// needsAs marks a word that is a column label only after AS.
	needsAs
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
	return words
}()

// Quote returns a name as it must be written in SQL.
func Quote(name string) string {
	plain := name != "" && charClasses[name[0]] != digit && keywords[name]&^needsAs == 0 &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	if plain {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
