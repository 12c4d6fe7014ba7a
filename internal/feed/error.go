package feed

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

type lastingError struct{ error }

func (e lastingError) Unwrap() error { return e.error }

// Lasting marks an error, which may be nil, as one that another try would meet again.
func Lasting(err error) error {
	if err == nil {
		return nil
	}
	return lastingError{err}
}

// IsLasting reports whether an error of a run calls for a person. Any other may pass.
func IsLasting(err error) bool {
	_, ok := errors.AsType[lastingError](err)
	return ok
}

// FieldError says that a field is no value of its column's type.
type FieldError struct {
	Table, Column string
	Err           *pgerr.Error
}

func (e *FieldError) Error() string {
	return fmt.Sprintf(`column "%s" of table "%s": %s`, e.Column, e.Table, e.Err.Message)
}

func (e *FieldError) Unwrap() error { return e.Err }

var (
	errOvertaken = pgerr.New(pgerr.SerializationFailure, "the feed's position has been moved by another")
	errReshaped  = pgerr.New(pgerr.SerializationFailure, "the table's definition has changed")
	errAltered   = pgerr.New(pgerr.SerializationFailure, "the subscription has been altered or dropped")
)

// blamesRow reports whether an error of a write is due to the values of some row: a data
// exception, a broken constraint, or a value that is too large.
func blamesRow(err error) bool { return inClass(err, "22", "23", "54") }

// classify marks an error of the database as lasting if the rows or the schema have caused it.
func classify(err error) error {
	if blamesRow(err) || inClass(err, "0A", "2B", "3F", "42") {
		return Lasting(err)
	}
	return err
}

func inClass(err error, classes ...string) bool {
	e, ok := errors.AsType[*pgerr.Error](err)
	return ok && slices.Contains(classes, string(e.Code[:2]))
}
