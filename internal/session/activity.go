package session

import (
	"cmp"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/types"
)

// shownBytes is the most of a statement that others are shown.
const shownBytes = 4096

// ID returns what SQL knows as the session's process id.
func (s *Session) ID() int32 { return s.id }

// announce shows other sessions what this one runs. A definition is shown without
// its literals, since one may be a password.
func (s *Session) announce(st *Statement, began time.Time) {
	text := st.own()
	if st.startsWith("create") || st.startsWith("alter") {
		text = st.shape()
	}
	s.running, s.began = st, began
	i := &s.interrupt
	i.mu.Lock()
	i.query.Role, i.query.Current, i.query.Tenant = s.standing.login, s.role().ID, s.settings.Tenant()
	i.query.Started, i.query.Text = began, text
	i.mu.Unlock()
}

// ended closes the account of the statement that was announced, if there is one.
func (s *Session) ended(tag Tag, err error) {
	if st := s.running; st != nil {
		s.running = nil
		s.observe(st, time.Since(s.began), tag, err)
	}
}

// activity returns the session's latest statement, which has a text while it runs.
func (s *Session) activity() system.Query {
	s.interrupt.mu.Lock()
	defer s.interrupt.mu.Unlock()
	return s.interrupt.query
}

func (e *Engine) queries() (running []system.Query) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.sessions {
		if q := s.activity(); q.Text != "" {
			q.Text = strings.ToValidUTF8(q.Text[:min(len(q.Text), shownBytes)], "")
			running = append(running, q)
		}
	}
	return running
}

func (e *execution) reader() system.Reader {
	return system.Reader{Database: e.standing.database, Roles: e.standing.roles, Tenant: e.settings.Tenant()}
}

// Source implements system.Asker.
func (e *execution) Source() *system.Source {
	return &system.Source{
		Reader: e.reader(), State: e.standing.state, Snapshot: e.snapshot, Names: e.binder(&Statement{}, e.snapshot.Catalog()), Server: e,
	}
}

// SystemRows implements exec.System.
func (e *execution) SystemRows(table *catalog.Table, demand plan.Demand, emit func(row []types.Value)) error {
	return e.Source().Rows(table, demand, emit)
}

// Queries implements system.Server.
func (e *execution) Queries() []system.Query { return e.session.engine.allQueries(e.env.Context) }

// Nodes implements system.Server.
func (e *execution) Nodes() []system.Node { return e.session.engine.nodes() }

// Settings implements system.Server.
func (e *execution) Settings() (list []system.Setting) {
	e.draft.mu.Lock()
	defer e.draft.mu.Unlock()
	for _, x := range cmp.Or(e.draft.view, &e.settings).List() {
		list = append(list, system.Setting(x))
	}
	return list
}
