package login

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"

	"github.com/xdg-go/scram"
)

// maxIterations bounds the work of checking a plain password, since a role can
// choose its own verifier.
const maxIterations = 100_000

// Proof stands for one password under one verifier, so it lapses when either
// changes. The zero Proof stands for none.
type Proof [sha256.Size]byte

func (p Proof) equals(other Proof) bool { return subtle.ConstantTimeCompare(p[:], other[:]) == 1 }

// Attempt is a login with a plain password.
type Attempt struct {
	// Client is HOST:PORT.
	Client, Role, Password string
	// Stored is what the role has now.
	Stored scram.StoredCredentials
}

// Check is Try for a plain password. It keeps in last what the client's connection
// has proved; the same again does not wait for its turn.
func (g *Guard) Check(ctx context.Context, a Attempt, last *Proof) error {
	text := append(make([]byte, 0, 128), g.secret...)
	proof := Proof(sha256.Sum256(append(append(text, a.Stored.StoredKey...), a.Password...)))
	if proof.equals(*last) {
		return nil
	}
	*last = Proof{}
	err := g.Try(ctx, a.Client, a.Role, func() bool {
		if known, ok := g.proofs.Load(a.Role); ok && proof.equals(known.(Proof)) {
			return true
		}
		right := matches(a.Password, a.Stored)
		if right {
			g.proofs.Store(a.Role, proof)
		}
		return right
	})
	if err == nil {
		*last = proof
	}
	return err
}

func matches(password string, stored scram.StoredCredentials) bool {
	if stored.Iters > maxIterations {
		return false
	}
	derived, err := Derive(password, stored.KeyFactors)
	return err == nil && subtle.ConstantTimeCompare(derived.StoredKey, stored.StoredKey) == 1
}

// Derive returns the SCRAM-SHA-256 keys of a password.
func Derive(password string, factors scram.KeyFactors) (scram.StoredCredentials, error) {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil {
		// As in PostgreSQL, a password that SASLprep refuses is used as it is.
		if client, err = scram.SHA256.NewClientUnprepped("", password, ""); err != nil {
			return scram.StoredCredentials{}, err
		}
	}
	return client.GetStoredCredentialsWithError(factors)
}
