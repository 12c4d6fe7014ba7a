package parse

import (
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
)

// Comment is COMMENT ON.
type Comment struct {
	// Kind may also be "column", "constraint", "policy" or "role".
	Kind ObjectKind
	// Object is the table of a Part, which the first three of those have.
	Object TableName
	Part   string
	// Text is empty for NULL.
	Text string
}

func (*Comment) statement() {}

func (p *parser) comment() *Comment {
	p.need("comment", "on")
	s := &Comment{Kind: ObjectKind(p.takeAny("table", "view", "sequence", "index", "type", "schema", "database", "role", "column", "constraint", "policy"))}
	switch s.Kind {
	case "":
		p.refuse("COMMENT ON ", objectKinds...)
		panic(p.unexpected())
	case "column":
		at, parts := p.pos(), p.dottedName()
		if len(parts) == 1 {
			panic(pgerr.New(pgerr.SyntaxError, "column name must be qualified"))
		}
		s.Object, s.Part = qualified(at, parts[:len(parts)-1]), parts[len(parts)-1]
	case "constraint", "policy":
		s.Part = p.objectName()
		if p.need("on"); !p.ahead(1).is("is") {
			p.refuse("COMMENT ON CONSTRAINT ... ON ", "domain")
		}
		s.Object = p.tableName()
	case SchemaObject, DatabaseObject, "role":
		s.Object.Name = p.objectName()
	default:
		s.Object = p.tableName()
	}
	if p.need("is"); !p.take("null") {
		s.Text = strings.Clone(p.stringValue())
	}
	return s
}
