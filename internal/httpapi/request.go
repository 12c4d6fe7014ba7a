package httpapi

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/types"
)

const maxBody = 16 << 20

var (
	errLongBody = rejection{http.StatusRequestEntityTooLarge, pgerr.New(pgerr.ProgramLimitExceeded, "request body exceeds the limit of %d bytes", maxBody)}
	errSlowBody = rejection{http.StatusRequestTimeout, pgerr.New(pgerr.ConnectionFailure, "request body did not arrive in time")}
)

// readJSON decodes a request's body, whatever type the request gives it: curl and
// Pinot's examples send JSON as a form.
func readJSON[T any](w http.ResponseWriter, r *http.Request, scratch *bytes.Buffer, into *T) error {
	if r.ContentLength > maxBody {
		return errLongBody
	}
	scratch.Reset()
	_, err := scratch.ReadFrom(http.MaxBytesReader(w, r.Body, maxBody))
	if _, long := errors.AsType[*http.MaxBytesError](err); long {
		return errLongBody
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		return errSlowBody
	} else if err != nil {
		return malformed("could not read the request body: %w", err)
	}
	return decodeJSON(scratch.Bytes(), into)
}

func decodeJSON[T any](body []byte, into *T) error {
	err := json.Unmarshal(body, into, json.RejectUnknownMembers(true))
	if err == nil {
		return nil
	}
	misfit, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return malformed("invalid request body: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	case errors.Is(err, json.ErrUnknownName):
		return malformed("invalid request body: unknown member \"%s\"", misfit.JSONPointer)
	}
	return malformed("invalid request body: \"%s\" has the wrong type", cmp.Or(misfit.JSONPointer, "/"))
}

// scalar is a JSON string, number or boolean as text, or else null.
type scalar struct {
	text    string
	present bool
}

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case 'n':
		*s = scalar{}
	case '"':
		s.present = true
		return json.Unmarshal(data, &s.text)
	case '[', '{':
		return errors.New("not a scalar")
	default:
		*s = scalar{string(data), true}
	}
	return nil
}

// queryRequest is the body of a query.
type queryRequest struct {
	SQL        string   `json:"sql"`
	Parameters []scalar `json:"parameters"`
	Options    string   `json:"queryOptions"`
	// ReadOnly also admits only one statement, since a first could lift it for a second.
	ReadOnly bool `json:"readOnly"`
	// Trace is sent by Pinot's clients. No trace is kept, which changes no result.
	Trace scalar `json:"trace"`
}

// loginOf returns the session that a request's headers ask for.
func loginOf(header http.Header, role string) (session.Login, error) {
	database, tenant := header["Database"], header["Tenant"]
	// A client must not be able to add its own to those that a proxy sets.
	if len(database) > 1 || len(tenant) > 1 {
		return session.Login{}, malformed(`the headers "database" and "tenant" may each be given once`)
	}
	login := session.Login{Role: role, Database: session.DefaultDatabase}
	if len(database) > 0 {
		login.Database = database[0]
	}
	err := types.CheckText(login.Database)
	if len(tenant) > 0 {
		err = cmp.Or(err, types.CheckText(tenant[0]))
		login.Settings = append(login.Settings, session.Setting{Name: "terrace.tenant", Value: tenant[0]})
	}
	return login, err
}

// login returns the session that a query asks for.
func (q *queryRequest) login(header http.Header, role string) (session.Login, error) {
	if q.SQL == "" {
		return session.Login{}, malformed(`invalid request body: it has no "sql"`)
	}
	login, err := loginOf(header, role)
	if err := cmp.Or(err, types.CheckText(q.SQL), types.CheckText(q.Options)); err != nil {
		return login, err
	}
	if q.ReadOnly {
		login.Settings = append(login.Settings, session.Setting{Name: "default_transaction_read_only", Value: "on"})
	}
	login.Settings, err = appendOptions(login.Settings, q.Options)
	return login, err
}

// appendOptions appends the settings for Pinot's options, "name=value;name=value".
func appendOptions(settings []session.Setting, options string) ([]session.Setting, error) {
	for option := range strings.SplitSeq(options, ";") {
		name, value, _ := strings.Cut(option, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch strings.ToLower(name) {
		case "timeoutms":
			if ms, err := strconv.Atoi(value); err != nil || ms <= 0 {
				return nil, pgerr.New(pgerr.InvalidParameterValue, "timeoutMs must be a positive integer, not \"%s\"", value)
			}
			settings = append(settings, session.Setting{Name: "statement_timeout", Value: value})
		case "applicationname":
			settings = append(settings, session.Setting{Name: "application_name", Value: value})
		case "usemultistageengine":
		default:
			// These ask for what Terrace always does.
			switch strings.ToLower(name + "=" + value) {
			case "=", "enablenullhandling=true", "groupbymode=sql", "responseformat=sql":
			default:
				return nil, pgerr.Unsupported("the query option " + strconv.Quote(option))
			}
		}
	}
	return settings, nil
}
