package sqltest

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	separator = " | "
	// An answer of more than maxRows rows is given as its first shownRows and a digest.
	maxRows   = 50
	shownRows = 3
	// From firstUserOID up, each server numbers types in its own way.
	firstUserOID = 16384
)

var orderTokens = regexp.MustCompile(`(?i)'[^']*'|"[^"]*"|[()]|\bORDER\s+BY\b`)

// orderedAt reports whether sql has an ORDER BY inside exactly so many parentheses.
func orderedAt(sql string, depth int) bool {
	for _, token := range orderTokens.FindAllString(sql, -1) {
		switch token[0] {
		case '(':
			depth--
		case ')':
			depth++
		case 'o', 'O':
			if depth == 0 {
				return true
			}
		}
	}
	return false
}

// renderResult gives a result's columns and rows, or its tag if it has no columns.
func (c *Client) renderResult(result *pgconn.Result, ordered bool) []string {
	if len(result.FieldDescriptions) == 0 {
		return []string{result.CommandTag.String()}
	}
	columns := make([]string, len(result.FieldDescriptions))
	for i, field := range result.FieldDescriptions {
		columns[i] = field.Name + " " + c.typeName(field.DataTypeOID)
	}
	rows := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		rows[i] = renderRow(row)
	}
	answer := append([]string{strings.Join(columns, separator)}, abridge(rows, ordered)...)
	if tag := result.CommandTag; tag.Select() && tag.RowsAffected() != int64(len(rows)) {
		answer = append(answer, "wrong count in the tag: "+tag.String())
	}
	return answer
}

func (c *Client) typeName(oid uint32) string {
	if t, ok := c.types.TypeForOID(oid); ok {
		return t.Name
	}
	if oid >= firstUserOID {
		return "user-defined"
	}
	return fmt.Sprint("oid:", oid)
}

func renderRow(row [][]byte) string {
	cells := make([]string, len(row))
	for i, value := range row {
		if value == nil {
			cells[i] = "NULL"
		} else {
			cells[i] = quoteIfUnclear(string(value))
		}
	}
	return strings.Join(cells, separator)
}

// quoteIfUnclear quotes text that could not be told from other text in a file.
func quoteIfUnclear(text string) string {
	unclear := func(r rune) bool { return r == '|' || r == '"' || !unicode.IsPrint(r) }
	if text == "" || text == "NULL" || text != strings.TrimSpace(text) || strings.ContainsFunc(text, unclear) {
		return strconv.Quote(text)
	}
	return text
}

// abridge sorts rows that have no order, and shortens a long list.
func abridge(rows []string, ordered bool) []string {
	if !ordered {
		slices.Sort(rows)
	}
	if len(rows) <= maxRows {
		return rows
	}
	digest := sha256.Sum256([]byte(strings.Join(rows, "\n")))
	return append(rows[:shownRows:shownRows], fmt.Sprintf("... %d rows, digest %x", len(rows), digest[:8]))
}

func renderError(err *pgconn.PgError, position bool) []string {
	line := "ERROR " + err.Code
	if position && err.Position > 0 {
		line += fmt.Sprint(" at ", err.Position)
	}
	return []string{line}
}
