package function

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// ServerVersion is the release of PostgreSQL whose behavior Terrace follows.
const ServerVersion = "18.0"

func sessionFunctions() []*Function {
	const version = "PostgreSQL " + ServerVersion + " (Terrace) on " + runtime.GOARCH + "-" + runtime.GOOS
	identifier := textShape(types.Name)
	functions := []*Function{
		fact("version", text, func(*call) string { return version }),
		fact("current_database", identifier, func(c *call) string { return c.env.Session.Database() }),
		fact("current_user", identifier, func(c *call) string { return c.env.Session.Role() }),
		fact("session_user", identifier, func(c *call) string { return c.env.Session.User() }),
		fact("statement_timestamp", timestampTZ, func(c *call) int64 { return c.env.Began }),
		fact("pg_backend_pid", integer, func(c *call) int64 { return int64(c.env.Session.PID()) }),
		unary("pg_cancel_backend", integer, boolean, func(c *call, pid int64) (bool, error) { return c.env.Session.Cancel(int32(pid), false) }).volatile(),
		unary("pg_terminate_backend", integer, boolean, func(c *call, pid int64) (bool, error) { return c.env.Session.Cancel(int32(pid), true) }).volatile(),
		setConfig(),
		rowwise("current_schema", nil, identifier, func(c *call) (string, error) {
			if schema := c.env.Session.Schema(); schema != "" {
				return schema, nil
			}
			return "", errNull
		}).infallible().stable(),
		unary("current_setting", text, text, func(c *call, name string) (string, error) { return setting(c, name, false) }).stable(),
		binary("current_setting", text, boolean, text, setting).stable(),
	}
	for _, f := range functions {
		f.AsksSession = true
	}
	return functions
}

func clockFunctions() []*Function {
	return []*Function{
		fact("now", timestampTZ, func(c *call) int64 { return c.env.Now }),
		fact("timeofday", text, func(c *call) string {
			return time.Now().In(cmp.Or(c.env.Zone, time.UTC)).Format("Mon Jan 02 15:04:05.000000 2006 MST")
		}).volatile(),
		fact("localtimestamp", timestamp, func(c *call) int64 { return c.clockFor(types.TimestampTZ).Local(c.env.Now) }),
		fact("current_date", date, func(c *call) int64 { return dayOf(c.env.Now, c.clockFor(types.TimestampTZ)) }),
		fact("clock_timestamp", timestampTZ, func(*call) int64 { return types.TimestampFrom(time.Now()) }).volatile(),
		unary("pg_sleep", double, textShape(types.Void), sleep).volatile().waiting(),
	}
}

func (f *Function) waiting() *Function { f.Waits = true; return f }

// fact defines a function without arguments that tells of the statement.
func fact[R any](name string, result shape[R], f func(*call) R) *Function {
	return rowwise(name, nil, result, func(c *call) (R, error) { return f(c), nil }).infallible().stable()
}

func setting(c *call, name string, missingOK bool) (string, error) {
	switch value, ok := c.env.Session.Setting(name); {
	case ok:
		return value, nil
	case missingOK:
		return "", errNull
	}
	return "", pgerr.New(pgerr.UndefinedObject, `unrecognized configuration parameter "%s"`, name)
}

func setConfig() *Function {
	f := rowwise("set_config", kinds(types.Text, types.Text, types.Bool), text, func(c *call) (string, error) {
		name, given, local := c.args[0], c.args[1], c.args[2]
		if name.IsNull(c.row) {
			return "", pgerr.New(pgerr.NullValueNotAllowed, "SET requires parameter name")
		}
		var value *string
		if !given.IsNull(c.row) {
			value = new(given.Text(c.row))
		}
		return c.env.Session.SetSetting(name.Text(c.row), value, !local.IsNull(c.row) && local.Int(c.row) != 0)
	})
	f.SeesNulls = true
	return f.volatile()
}

func sleep(c *call, seconds float64) (string, error) {
	const longest = math.MaxInt32
	if seconds <= 0 || math.IsNaN(seconds) {
		return "", nil
	}
	timer := time.NewTimer(time.Duration(min(seconds, longest) * float64(time.Second)))
	defer timer.Stop()
	select {
	case <-timer.C:
		return "", nil
	case <-c.env.Context.Done():
		return "", context.Cause(c.env.Context)
	}
}
