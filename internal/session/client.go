package session

import (
	"io"
	"strconv"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/setting"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/vector"
)

// Client receives what statements produce, on the goroutine that called the
// session. An error from one of its methods fails the statement. One that blocks
// must return once the session's Context ends.
type Client interface {
	// Columns starts a result of Query that has rows, even none. Execute does
	// not call it, since a portal is described on request. The slice is shared
	// and never changes.
	Columns(columns []Column) error
	// Rows delivers the rows from and up to, but without, to. The batch is valid
	// only during the call.
	Rows(batch *vector.Batch, from, to int) error
	// Complete ends a statement that has succeeded.
	Complete(tag Tag) error
	// Notice delivers a message that is no error.
	Notice(severity Severity, notice *pgerr.Error)
	// CopyIn starts COPY FROM STDIN. The reader gives io.EOF after the last byte.
	// A statement that succeeds has read that far.
	CopyIn(columns int, binary bool) (io.Reader, error)
	// CopyOut starts COPY TO STDOUT. Each Write is one row. Close is called only
	// after the last row of a statement that succeeds.
	CopyOut(columns int, binary bool) (io.WriteCloser, error)
}

// Column describes a column of a result by its Name and Type.
type Column = plan.ResultColumn

// Severity ranks a notice, in the protocol's words.
type Severity string

// The severities.
const (
	Notice  Severity = "NOTICE"
	Warning Severity = "WARNING"
)

// Tag says what a statement did. The zero Tag answers text with no statement.
type Tag struct {
	// Command is such as "SELECT" or "CREATE TABLE".
	Command string
	// Rows counts the rows that were selected, copied or written.
	Rows int64
}

// Append appends the tag as PostgreSQL writes it, such as "INSERT 0 3".
func (t Tag) Append(dst []byte) []byte {
	dst = append(dst, t.Command...)
	switch t.Command {
	case "INSERT":
		return strconv.AppendInt(append(dst, " 0 "...), t.Rows, 10)
	case "SELECT", "UPDATE", "DELETE", "MERGE", "COPY", "FETCH", "MOVE":
		return strconv.AppendInt(append(dst, ' '), t.Rows, 10)
	}
	return dst
}

func (t Tag) String() string { return string(t.Append(nil)) }

// Status is the state of a session's transaction, as the protocol's letter.
type Status byte

// The states.
const (
	Idle          Status = 'I'
	InTransaction Status = 'T'
	Failed        Status = 'E'
)

// Setting is a setting's name and value.
type Setting = setting.Setting
