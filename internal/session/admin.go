package session

import (
	"cmp"
	"strings"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/tenant"
	"github.com/terrace/terrace/internal/types"
)

// storeCommand runs a command on what belongs to no one database.
func (s *Session) storeCommand(syntax parse.Statement) (Tag, error) {
	switch syntax := syntax.(type) {
	case *parse.CreateDatabase:
		return s.register("CREATE DATABASE", func(e *tenant.Edit) error { return e.CreateDatabase(syntax) })
	case *parse.DropDatabase:
		return s.administer("DROP DATABASE", func() error { return s.dropDatabase(syntax) })
	case *parse.RenameDatabase:
		return s.administer("ALTER DATABASE", func() error { return s.renameDatabase(syntax) })
	case *parse.Comment:
		return s.register("COMMENT", func(e *tenant.Edit) error { return e.Comment(syntax) })
	case *parse.CreateRole:
		return s.withRoleOptions("CREATE ROLE", syntax.RoleOptions, func(e *tenant.Edit, o tenant.Options) error { return s.createRole(e, syntax, o) })
	case *parse.AlterRole:
		if syntax.NewName != "" {
			return s.register("ALTER ROLE", func(e *tenant.Edit) error { return e.RenameRole(syntax.Role, syntax.NewName) })
		}
		return s.withRoleOptions("ALTER ROLE", syntax.RoleOptions, func(e *tenant.Edit, o tenant.Options) error { return e.AlterRole(syntax.Role, o) })
	case *parse.DropRole:
		return s.administer("DROP ROLE", func() error { return s.dropRoles(syntax) })
	case *parse.GrantRole:
		return s.register(grantCommand(syntax.Revoke)+" ROLE", func(e *tenant.Edit) error { return e.GrantRole(syntax) })
	case *parse.Configure:
		return s.register("ALTER "+string(syntax.Scope), func(e *tenant.Edit) error { return s.configure(e, syntax) })
	case *parse.Backup:
		return s.backup(syntax)
	}
	return Tag{}, pgerr.Internal("no way to run a %T", syntax)
}

// administer runs a command that no transaction can take back.
func (s *Session) administer(command string, run func() error) (Tag, error) {
	if err := cmp.Or(s.checkWritable(command), s.checkAlone(command)); err != nil {
		return Tag{}, err
	}
	return Tag{Command: command}, run()
}

// register runs a command that is one edit of the registry.
func (s *Session) register(command string, change func(*tenant.Edit) error) (Tag, error) {
	return s.administer(command, func() error { return s.edit(change) })
}

func (s *Session) edit(change func(*tenant.Edit) error) error {
	var notices []*pgerr.Error
	err := s.engine.registry.Edit(s.standing.roles, func(e *tenant.Edit) error {
		defer func() { notices = e.Notices }()
		return change(e)
	})
	for _, notice := range notices {
		if strings.HasPrefix(string(notice.Code), "01") {
			s.warn(notice)
		} else {
			s.notice(notice)
		}
	}
	return err
}

// withRoleOptions derives any password's verifier first, since that takes long.
func (s *Session) withRoleOptions(command string, given parse.RoleOptions, change func(*tenant.Edit, tenant.Options) error) (Tag, error) {
	options := tenant.Options{Attributes: given.Attributes}
	if given.Password != nil {
		verifier, err := tenant.NewVerifier(*given.Password)
		if err != nil {
			return Tag{}, err
		}
		options.Verifier = &verifier
	}
	if given.ValidUntil != nil {
		until, err := types.Parse(*given.ValidUntil, types.Of(types.TimestampTZ), s.Zone())
		if err != nil {
			return Tag{}, err
		}
		options.ValidUntil = new(until.Int())
	}
	if given.ConnectionLimit != nil {
		var limits tenant.Limits
		if err := setLimit(&limits, parse.ConnectionLimit, given.ConnectionLimit); err != nil {
			return Tag{}, err
		}
		options.Connections = &limits.Connections
	}
	return s.register(command, func(e *tenant.Edit) error { return change(e, options) })
}
