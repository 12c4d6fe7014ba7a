package debezium

import (
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/terrace/terrace/internal/jsondoc"
	"github.com/terrace/terrace/internal/types"
)

// mostSchemaBytes bounds the text of the schemas that are remembered.
const mostSchemaBytes = 1 << 20

// schema is Kafka Connect's description of a value.
type schema struct {
	Type       string   `json:"type"`
	Name       string   `json:"name"`
	Field      string   `json:"field"`
	Fields     []schema `json:"fields"`
	Items      *schema  `json:"items"`
	Parameters struct {
		Scale string `json:"scale"`
	} `json:"parameters"`
}

// rowFields returns the fields of the rows in an envelope.
func rowFields(envelope schema) []schema {
	for _, row := range envelope.Fields {
		if row.Field == "after" {
			return row.Fields
		}
	}
	return nil
}

func (t *Table) keyFields(key schema) []schema {
	if key.Type == "struct" {
		return key.Fields
	}
	key.Field = t.KeyName
	return []schema{key}
}

// schemas remembers the codings of the keys, or of the values, that have come.
type schemas struct {
	table    *Table
	fieldsOf func(schema) []schema
	// bare is for what has no schema.
	bare  *Coding
	known map[string]*Coding
	size  int
	// head is what came before the latest payload, and so is nearly always next to come.
	head   []byte
	latest *Coding
}

func newSchemas(t *Table, fieldsOf func(schema) []schema) schemas {
	return schemas{table: t, fieldsOf: fieldsOf, bare: t.coding(nil), known: map[string]*Coding{}}
}

// unwrap returns the checked JSON in a text, which may come with its schema.
func (s *schemas) unwrap(text string) (string, *Coding, error) {
	if n := len(s.head); n > 0 && len(text) > n && text[:n] == string(s.head) && text[len(text)-1] == '}' {
		if payload := text[n : len(text)-1]; check(payload) == nil {
			return jsondoc.Trim(payload), s.latest, nil
		}
	}
	if err := check(text); err != nil {
		return "", nil, err
	}
	described, payload := split(text)
	if payload == "" {
		return jsondoc.Trim(text), s.bare, nil
	}
	coding, err := s.codingOf(described)
	if head, isLast := strings.CutSuffix(text, payload+"}"); err == nil && isLast && strings.HasSuffix(head, `,"payload":`) {
		s.head, s.latest = append(s.head[:0], head...), coding
	}
	return payload, coding, err
}

func check(text string) error {
	if err := types.CheckText(text); err != nil {
		return err
	}
	return jsondoc.Check(text)
}

// split returns nothing unless a value has just a schema and a payload.
func split(value string) (described, payload string) {
	for member := jsondoc.Items(value); member.Next(); {
		switch member.Key {
		case `"schema"`:
			described = member.Value
		case `"payload"`:
			payload = member.Value
		default:
			return "", ""
		}
	}
	if described == "" || described != "null" && described[0] != '{' {
		return "", ""
	}
	return described, payload
}

func (s *schemas) codingOf(text string) (*Coding, error) {
	if coding, found := s.known[text]; found {
		return coding, nil
	}
	var described schema
	if err := json.Unmarshal([]byte(text), &described); err != nil {
		return nil, malformed("invalid schema: %v", err)
	}
	coding := s.table.coding(s.fieldsOf(described))
	if s.size += len(text) + 64*len(s.table.Columns); s.size > mostSchemaBytes {
		clear(s.known)
		s.size = len(text)
	}
	s.known[strings.Clone(text)] = coding
	return coding, nil
}
