package system

import (
	"context"
	"regexp"
	"strconv"
	"time"
)

// Argument is the value of a parameter: an integer, a time or a word.
type Argument struct {
	integer int64
	time    time.Time
	word    string
}

// Integer returns an integer argument.
func Integer(i int64) Argument { return Argument{integer: i} }

// Time returns a timestamp argument, from seconds since 1970.
func Time(seconds int64) Argument { return Argument{time: time.Unix(seconds, 0).UTC()} }

// Word returns a text argument, which must not be empty or need escaping in SQL or CSV.
func Word(s string) Argument { return Argument{word: s} }

// AppendText appends the argument's text form.
func (a Argument) AppendText(dst []byte) []byte {
	switch {
	case a.word != "":
		return append(dst, a.word...)
	case !a.time.IsZero():
		return a.time.AppendFormat(dst, time.DateTime)
	default:
		return strconv.AppendInt(dst, a.integer, 10)
	}
}

// AppendLiteral appends the argument as SQL.
func (a Argument) AppendLiteral(dst []byte) []byte {
	if a.word == "" && a.time.IsZero() {
		return a.AppendText(dst)
	}
	return append(a.AppendText(append(dst, '\'')), '\'')
}

// driverValue returns the argument as database/sql takes it.
func (a Argument) driverValue() any {
	switch {
	case a.word != "":
		return a.word
	case !a.time.IsZero():
		return a.time
	default:
		return a.integer
	}
}

var parameter = regexp.MustCompile(`\$[1-9]`)

// WithLiterals returns a statement that writes its arguments into the text, as BI tools do.
func WithLiterals(conn Conn, sql string) Statement {
	pieces, parameters := parameter.Split(sql, -1), parameter.FindAllString(sql, -1)
	var text []byte
	return func(ctx context.Context, arguments []Argument, answer *Answer) error {
		text = append(text[:0], pieces[0]...)
		for i, p := range parameters {
			text = append(arguments[p[1]-'1'].AppendLiteral(text), pieces[i+1]...)
		}
		return conn.Query(ctx, string(text), answer)
	}
}
