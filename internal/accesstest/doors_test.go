package accesstest

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/cli"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
)

// answer is all that a client was told, with the SQLSTATE of any error.
type answer struct {
	code pgerr.Code
	text string
}

// door is one way in.
type door struct {
	name   string
	engine func(*testing.T) *session.Engine
	has    func(action) bool
	try    func(s *store, role string, a action) answer
}

var doors = []door{
	{"simple query", oneMachine, isSQL, onWire(simpleQuery)},
	{"extended query", oneMachine, isSQL, onWire(extendedQuery)},
	{"HTTP", oneMachine, suitsHTTP, (*store).overHTTP},
	{"command", oneMachine, func(a action) bool { return a.route == "" }, (*store).byCommand},
	{"away from the writer", awayFromWriter, func(a action) bool { return a.command == "" }, (*store).byWireOrHTTP},
}

func isSQL(a action) bool { return a.sql != "" }

func suitsHTTP(a action) bool { return a.command == "" && !strings.HasPrefix(a.sql, "COPY") }

func simpleQuery(sql string) []pgproto3.FrontendMessage {
	return []pgproto3.FrontendMessage{&pgproto3.Query{String: sql}}
}

func extendedQuery(sql string) []pgproto3.FrontendMessage {
	return []pgproto3.FrontendMessage{
		&pgproto3.Parse{Query: sql}, &pgproto3.Bind{}, &pgproto3.Describe{ObjectType: 'P'}, &pgproto3.Execute{}, &pgproto3.Sync{},
	}
}

// onWire keeps each role's connection, and so its cached plans.
func onWire(query func(string) []pgproto3.FrontendMessage) func(*store, string, action) answer {
	return func(s *store, role string, a action) answer {
		if s.conns[role] == nil {
			conn, err := s.connect(role)
			if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
				return answer{pgerr.Code(refusal.Code), refusal.Message}
			}
			check(s.t, err)
			s.conns[role] = conn
		}
		return exchange(s.t, s.conns[role], query(s.fill(a.sql)), a.data)
	}
}

// exchange sends a query, and any data that it asks for.
func exchange(t *testing.T, conn *pgconn.PgConn, query []pgproto3.FrontendMessage, data string) (a answer) {
	send := func(messages ...pgproto3.FrontendMessage) {
		for _, message := range messages {
			conn.Frontend().Send(message)
		}
		check(t, conn.Frontend().Flush())
	}
	var text strings.Builder
	for send(query...); ; {
		message, err := conn.Frontend().Receive()
		check(t, err)
		switch m := message.(type) {
		case *pgproto3.CopyInResponse:
			send(&pgproto3.CopyData{Data: []byte(data)}, &pgproto3.CopyDone{})
			// The server ignored the Sync that came before the data.
			if sync, ok := query[len(query)-1].(*pgproto3.Sync); ok {
				send(sync)
			}
		case *pgproto3.DataRow:
			fmt.Fprintf(&text, "%s\n", m.Values)
		case *pgproto3.CopyData:
			text.Write(m.Data)
		case *pgproto3.NoticeResponse:
			fmt.Fprintln(&text, m.Message, m.Detail)
		case *pgproto3.ErrorResponse:
			a.code = pgerr.Code(m.Code)
			fmt.Fprintln(&text, m.Message, m.Detail, m.Hint, m.Where)
		case *pgproto3.ReadyForQuery:
			a.text = text.String()
			return a
		}
	}
}

var (
	httpState    = regexp.MustCompile(`"exceptions":\[\{.*"sqlState":"(\w{5})"`)
	commandState = regexp.MustCompile(`\(SQLSTATE (\w{5})\)`)
)

// failure returns the answer that a failed request or command gave as text.
func failure(state *regexp.Regexp, text string) answer {
	codes := state.FindAllStringSubmatch(text, -1)
	if codes == nil {
		return answer{"none", text}
	}
	return answer{pgerr.Code(codes[len(codes)-1][1]), text}
}

func (s *store) overHTTP(role string, a action) answer {
	switch {
	case a.sql != "":
		a.route, a.data = "POST /query/sql", fmt.Sprintf(`{"sql": %q}`, s.fill(a.sql))
	case a.load != "":
		a.route = "POST /ingest/" + a.load
	}
	method, path, _ := strings.Cut(a.route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, "http://"+s.http+path, strings.NewReader(a.data))
	check(s.t, err)
	request.SetBasicAuth(role, password)
	response, err := s.web.Do(request)
	check(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(s.t, err)
	if response.StatusCode == http.StatusOK {
		return answer{text: string(body)}
	}
	failed := failure(httpState, string(body))
	if (failed.code == pgerr.InsufficientPrivilege) != (response.StatusCode == http.StatusForbidden) {
		s.t.Errorf("%s: %s for %v", a, response.Status, failed)
	}
	return failed
}

func (s *store) byCommand(role string, a action) answer {
	args := strings.Fields(a.command)
	switch {
	case a.sql != "":
		args = []string{"sql", "-c", a.sql}
	case a.load != "":
		args = []string{"load", a.load}
	}
	for i, arg := range args {
		args[i] = s.fill(arg)
	}
	var output strings.Builder
	if cli.Run(s.t.Context(), append(args, "--url", s.url(role)), strings.NewReader(a.data), &output, &output) == 0 {
		return answer{text: output.String()}
	}
	return failure(commandState, output.String())
}

func (s *store) byWireOrHTTP(role string, a action) answer {
	if isSQL(a) {
		return onWire(extendedQuery)(s, role, a)
	}
	return s.overHTTP(role, a)
}
