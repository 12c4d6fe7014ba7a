package tenant

import (
	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// Role is who a session acts as.
type Role struct {
	ID   uint64 `json:"id"`
	Name string `json:"name"`
	// Verifier is the password in PostgreSQL's stored form, or empty for none.
	Verifier string `json:"verifier,omitempty"`
}

// Role returns the role that has a name.
func (r *Registry) Role(name string) (Role, error) {
	role, found, err := view[Role](r, rolePrefix+name)
	if err == nil && !found {
		err = undefinedRole(name)
	}
	return role, err
}

// Credentials returns what SCRAM needs to check a role's password. If there is
// no such role or password, it returns a stable stand-in that nothing matches,
// so that a client cannot tell which roles exist.
func (r *Registry) Credentials(name string) (scram.StoredCredentials, error) {
	role, _, err := view[Role](r, rolePrefix+name)
	if credentials, ok := parseVerifier(role.Verifier); ok {
		return credentials, nil
	}
	return decoy(r.secret, name), err
}

// SetPassword sets a role's password, which may already be a verifier. The
// empty password removes it.
func (r *Registry) SetPassword(name, password string) error {
	verifier, err := newVerifier(password)
	if err != nil {
		return err
	}
	return r.update(func(tx meta.Tx, h *header) error { return setVerifier(tx, h, name, verifier) })
}

// InitPassword sets the superuser's password, unless it has ever had one. Only
// then is password called.
func (r *Registry) InitPassword(password func() (string, error)) error {
	h, _, err := view[header](r, headerKey)
	if err != nil || h.PasswordSet {
		return err
	}
	first, err := password()
	if err != nil {
		return err
	}
	return r.SetPassword(Superuser, first)
}

func setVerifier(tx meta.Tx, h *header, name, verifier string) error {
	role, found, err := get[Role](tx, rolePrefix+name)
	if err != nil {
		return err
	}
	if !found {
		return undefinedRole(name)
	}
	role.Verifier = verifier
	h.PasswordSet = h.PasswordSet || name == Superuser && verifier != ""
	return put(tx, rolePrefix+name, role)
}

func undefinedRole(name string) error {
	return pgerr.New(pgerr.UndefinedObject, "role \"%s\" does not exist", name)
}
