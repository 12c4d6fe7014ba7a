package session

import (
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/types"
)

// What a session keeps by name lies on the heap, where no other limit covers it.
const (
	maxPrepared   = 10_000
	maxPortals    = 1000
	maxSavepoints = 10_000
	// maxKeptBytes is for prepared statements and named portals together.
	maxKeptBytes = 256 << 20

	// keptSyntaxText is the longest statement that keeps its syntax tree once it is bound.
	keptSyntaxText = 256
	// itemBytes is about what a literal, a parameter or a column takes.
	itemBytes = 64
)

// shed drops a large syntax tree, which is many times the size of its text.
func (st *Statement) shed() {
	if st.end-st.start > keptSyntaxText {
		st.syntax = nil
	}
}

// size estimates the bytes that a name for the statement keeps alive.
func (st *Statement) size(name string, arguments []types.Value) int {
	size := len(name) + len(st.Text) + len(st.fingerprint) + itemBytes*(len(st.literals)+len(st.Parameters)+len(st.Columns))
	for _, argument := range arguments {
		size += len(argument.Text())
	}
	return size
}

// keep counts bytes against the session's limit.
func (s *Session) keep(bytes int) error {
	if s.keptBytes+bytes > maxKeptBytes {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a session's prepared statements and cursors can take at most %d MiB", maxKeptBytes>>20).
			WithHint("Close some, or DEALLOCATE them.")
	}
	s.keptBytes += bytes
	return nil
}

// checkNewStatement reports whether a name can be given to a prepared statement.
func (s *Session) checkNewStatement(name string) error {
	if s.statements[name] != nil {
		return pgerr.New(pgerr.DuplicatePreparedStatement, "prepared statement \"%s\" already exists", name)
	}
	if len(s.statements) >= maxPrepared {
		return pgerr.New(pgerr.ProgramLimitExceeded, "a session can have at most %d prepared statements", maxPrepared).
			WithHint("Close some, or DEALLOCATE them.")
	}
	return nil
}

// nameStatement keeps a statement that has been described. The unnamed one is not counted.
func (s *Session) nameStatement(name string, st *Statement) error {
	if name != "" {
		st.keptBytes = st.size(name, nil)
	}
	if err := s.keep(st.keptBytes); err != nil {
		return err
	}
	st.shed()
	s.statements[name] = st
	return nil
}

// CloseStatement forgets a prepared statement, if there is one of that name.
func (s *Session) CloseStatement(name string) {
	if st := s.statements[name]; st != nil {
		s.keptBytes -= st.keptBytes
		delete(s.statements, name)
	}
}

func (s *Session) closeStatements() {
	for name := range s.statements {
		s.CloseStatement(name)
	}
}

// namePortal returns a new portal, which is yet to be opened with a statement and its arguments.
func (s *Session) namePortal(name string, st *Statement, arguments []types.Value) (*Portal, error) {
	if len(s.portals) >= maxPortals {
		return nil, pgerr.New(pgerr.ProgramLimitExceeded, "a session can have at most %d open cursors and portals", maxPortals)
	}
	size := st.size(name, arguments)
	if err := s.keep(size); err != nil {
		return nil, err
	}
	p := s.newPortal()
	p.name, p.keptBytes = name, size
	s.portals[name] = p
	return p, nil
}

// ClosePortal closes a portal, if there is one of that name.
func (s *Session) ClosePortal(name string) {
	if name == "" {
		s.unnamed.close()
	} else if p := s.portals[name]; p != nil {
		p.close()
		s.keptBytes -= p.keptBytes
		delete(s.portals, name)
	}
}
