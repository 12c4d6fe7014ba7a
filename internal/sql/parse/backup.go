package parse

import (
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
)

// Backup is a statement on the whole store, of which PostgreSQL has none:
//
//	BACKUP TO 'dir' [KEEP n]
//	RESTORE DATABASE name [AS name] FROM 'dir' [BACKUP n]
//	CHECK STORE
type Backup struct {
	// Command is BACKUP, RESTORE or CHECK.
	Command      string
	Dir          string
	Database, As string
	// Keep and Number are zero if they are not given.
	Keep, Number int
}

func (*Backup) statement() {}

func (p *parser) backup() *Backup {
	switch p.needAny("backup", "restore", "check") {
	case "backup":
		p.need("to")
		return &Backup{Command: "BACKUP", Dir: p.stringValue(), Keep: p.countAfter("keep")}
	case "restore":
		p.need("database")
		s := &Backup{Command: "RESTORE", Database: p.objectName()}
		if s.As = s.Database; p.take("as") {
			s.As = p.objectName()
		}
		p.need("from")
		s.Dir, s.Number = p.stringValue(), p.countAfter("backup")
		return s
	}
	p.need("store")
	return &Backup{Command: "CHECK"}
}

// countAfter reads a word with a positive integer, if that word is next.
func (p *parser) countAfter(word string) int {
	if !p.sees(word) {
		return 0
	}
	o := p.option()
	n, err := strconv.Atoi(o.Value)
	if err != nil || n < 1 {
		panic(pgerr.New(pgerr.SyntaxError, "%s requires a positive integer", word).At(o.Offset()))
	}
	return n
}
