package tenant

import (
	"errors"
	"time"

	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/types"
)

// Credentials returns what SCRAM needs to check a role's password. If there is
// no such role or password, or it may not log in, it returns a stable stand-in
// that nothing matches, so that a client cannot tell which roles exist.
func (s *State) Credentials(name string) scram.StoredCredentials {
	role := s.roles.items[s.roleIDs.items[name]]
	if role != nil && role.Login && (role.ValidUntil == nil || types.TimestampFrom(time.Now()) < *role.ValidUntil) {
		if credentials, ok := role.credentials(); ok {
			return credentials
		}
	}
	return decoy(s.header.Secret, name)
}

// ErrPasswordTaken says that another node was quicker to set the first password.
var ErrPasswordTaken = errors.New("another node has set the first password")

// InitPassword sets the superuser's password, unless it has ever had one. Only
// then is password called. With ErrPasswordTaken, what that returned is void.
func (r *Registry) InitPassword(password func() (string, error)) error {
	if err := r.Sync(); err != nil || r.State().header.PasswordSet {
		return err
	}
	first, err := password()
	if err != nil {
		return err
	}
	verifier, err := NewVerifier(first)
	if err != nil {
		return err
	}
	return r.edit(func(e *Edit) error {
		if e.header.PasswordSet {
			return ErrPasswordTaken
		}
		role := *e.roles.items[SuperuserID]
		role.Verifier = verifier
		e.PutRole(role)
		return nil
	})
}
