package httpapi

import (
	"net/http"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/types"
)

var errLeftOpen = pgerr.New(pgerr.ActiveSQLTransaction, "the request left a transaction open, which was rolled back").
	WithHint("End it with COMMIT, or leave out BEGIN: the statements of a request are one transaction.")

var errNoQuery = pgerr.New(pgerr.ReadOnlySQLTransaction, "a read-only request takes only a statement that returns rows")

func (s *Server) query(w http.ResponseWriter, r *http.Request, role string) error {
	a, err := newAnswer(s, w, r.Header["Accept"])
	if err != nil {
		return err
	}
	defer a.release()
	var request queryRequest
	if err := readJSON(w, r, &a.request, &request); err != nil {
		return err
	}
	login, err := request.login(r.Header, role)
	if err != nil {
		return err
	}
	login.Client = a
	// The context ends when the client disconnects.
	if a.session, err = s.engine.Connect(r.Context(), login); err != nil {
		return err
	}
	return a.finish(a.run(&request))
}

// run runs the request's statements, and closes their session.
func (a *answer) run(request *queryRequest) (err error) {
	defer a.session.Close()
	if len(request.Parameters) == 0 && !request.ReadOnly {
		err = a.session.Query(request.SQL)
	} else {
		err = a.execute(request)
	}
	if err == nil && a.session.Status() != session.Idle {
		return errLeftOpen
	}
	return err
}

func (a *answer) execute(request *queryRequest) error {
	s := a.session
	if err := s.Prepare("", request.SQL, nil); err != nil {
		return err
	}
	statement, err := s.Statement("")
	if err != nil {
		return err
	}
	// A read-only transaction still allows commands such as BACKUP.
	if request.ReadOnly && !statement.HasRows {
		return errNoQuery
	}
	arguments, err := a.arguments(request.Parameters, statement.Parameters)
	if err != nil {
		return err
	}
	if err := s.Bind("", statement, arguments, nil); err != nil {
		return err
	}
	portal, err := s.Portal("")
	if err == nil && statement.HasRows {
		err = a.Columns(statement.Columns)
	}
	if err != nil {
		return err
	}
	portal.SyncFollows()
	if _, err := s.Execute(portal, 0); err != nil {
		return err
	}
	return s.Sync()
}

// arguments reads each parameter as the text of the type that its use implies.
func (a *answer) arguments(parameters []scalar, wanted []types.Type) ([]types.Value, error) {
	if len(parameters) != len(wanted) {
		return nil, malformed("the request has %d parameters, but its statement requires %d", len(parameters), len(wanted))
	}
	arguments := make([]types.Value, len(wanted))
	for i, parameter := range parameters {
		err := types.CheckText(parameter.text)
		if err == nil && parameter.present {
			arguments[i], err = a.session.ParseParameter(parameter.text, wanted[i])
		}
		if err != nil {
			return nil, pgerr.From(err).WithWhere("parameter $%d", i+1)
		}
	}
	return arguments, nil
}
