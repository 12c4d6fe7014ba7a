package session

import (
	"errors"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/cluster"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
)

// A need says on which nodes of a cluster a statement can run.
type need byte

const (
	anyNode need = iota
	theWriter
	// ownNode is that of the client, whatever its transaction has done.
	ownNode
)

var writeWords = []string{"insert", "update", "delete", "merge"}

// need says which statements need the writer. So do those that checkPlace finds.
func (st *Statement) need() need {
	// The statements that matter most are known without parsing.
	if st.startsWith("select") && !st.mayWrite() {
		return anyNode
	}
	if slices.ContainsFunc(writeWords, st.startsWith) {
		return theWriter
	}
	writes := true
	switch syntax := st.peek().(type) {
	case *parse.Query:
		writes = syntax.Locks
	case nil, *parse.Analyze:
		writes = false
	case *parse.Lock:
		writes = syntax.ExcludesWriters()
	case *parse.Comment:
		if isOfStore(syntax) {
			return ownNode
		}
	case *parse.Copy:
		writes = syntax.From || st.mayWrite()
	case *parse.Explain:
		query, isQuery := syntax.Statement.(*parse.Query)
		writes = syntax.Analyze && (!isQuery || query.Locks)
	case *parse.CreateDatabase, *parse.DropDatabase, *parse.RenameDatabase, *parse.CreateRole, *parse.AlterRole, *parse.DropRole,
		*parse.GrantRole, *parse.Configure, *parse.Backup:
		return ownNode
	}
	if writes {
		return theWriter
	}
	return anyNode
}

// A home is where a transaction runs all its further statements. It gets one with
// its first write, or with a snapshot that it keeps.
type home byte

const (
	undecided home = iota
	here
	atTwin
)

// place starts the portal's statement: by calling local, or else at the twin.
func (p *Portal) place(local func() error) error {
	s := p.session
	if s.engine.cluster == nil {
		return local()
	}
	err := p.placeFor(p.Statement.need(), local)
	if errors.Is(err, errNeedsWriter) {
		return p.placeFor(theWriter, local)
	}
	return err
}

// errNeedsWriter sends to the writer a query whose plan turns out to need it.
var errNeedsWriter = errors.New("the statement needs the database's writer")

func (p *Portal) checkPlace(c *compiled) error {
	if s := p.session; c.needsWriter && s.engine.cluster != nil && s.txn.home == undecided {
		return errNeedsWriter
	}
	return nil
}

func (p *Portal) placeFor(need need, local func() error) error {
	s := p.session
	last := p.last && s.txn.status == Idle
	// A commit that is part of the attempt saves a round trip, and can be tried again.
	commits := last && need == theWriter
	return s.place(need, last, func() error {
		if s.txn.home == atTwin && need != ownNode {
			return p.forward(commits)
		}
		err := local()
		if err == nil && commits {
			_, err = p.commitIfSilent()
		}
		if err != nil {
			p.stop()
		}
		return err
	})
}

// commitIfSilent commits after a statement that has only its tag for the client.
// Rows come before a commit, since the client may yet fail to take them.
func (p *Portal) commitIfSilent() (committed bool, err error) {
	if p.source != nil || p.session.txn.streamed {
		return false, nil
	}
	p.stop()
	if err = p.adoptDraft(); err == nil {
		err = p.session.commitData()
	}
	return err == nil, err
}

// place routes a statement, which may be the last of its transaction, and then
// attempts it. If the writer has changed before the transaction has done anything
// there, it begins again.
func (s *Session) place(need need, last bool, attempt func() error) error {
	first, settings, temporary := s.txn.home == undecided, s.settings.Mark(), s.temporary
	for began := time.Now(); ; {
		err := s.route(need, last)
		if err == nil {
			err = attempt()
		}
		if !first || s.txn.home == undecided || s.txn.streamed || !errors.Is(err, storage.ErrNotWriter) || time.Since(began) > cluster.Patience {
			return err
		}
		s.rollbackData()
		// The savepoints are all from before the first write, and so suit any transaction.
		if s.settings.Restore(settings); len(s.txn.savepoints) > 0 {
			s.storageTxn()
		}
		s.temporary = temporary
		if err := s.engine.cluster.Pause(s.Context()); err != nil {
			return err
		}
	}
}

// route gives the transaction a home, if it has none and the statement calls for
// one. A snapshot cannot move, so one that is kept is taken where it could be written on.
func (s *Session) route(need need, last bool) error {
	if err := s.party.Check(); err != nil {
		return err
	}
	if s.txn.home != undecided || need == ownNode {
		return nil
	}
	keeps := s.isolation() != storage.ReadCommitted && (!last || s.txn.statements > 1)
	if need == theWriter || s.holdsAdvisory() || keeps && (!s.settings.ReadOnly() || s.temporary.schema != "") {
		return s.findWriter()
	}
	if keeps {
		s.txn.home = here
	}
	return nil
}

// findWriter makes the database's writer the transaction's home.
func (s *Session) findWriter() error {
	node := s.engine.cluster
	writer, err := node.Writer(s.Context(), s.database.ID)
	if err != nil {
		return err
	}
	if s.link != nil && (s.link.node != writer.ID || s.link.isLost()) {
		held := s.link.advisory
		if s.unlink(); held {
			return storage.ErrAdvisoryLost
		}
	}
	if writer.ID == node.Self().ID {
		s.txn.home = here
		return nil
	}
	if s.txn.home = atTwin; s.link != nil {
		return nil
	}
	s.link = &link{session: s, node: writer.ID}
	return s.link.open(node.Dial(writer))
}
