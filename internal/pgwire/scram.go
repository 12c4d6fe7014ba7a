package pgwire

import (
	"crypto/tls"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/xdg-go/scram"

	"github.com/terrace/terrace/internal/pgerr"
)

const mechanism = "SCRAM-SHA-256"

// authenticate has the client prove that it knows the password of a role. The
// engine has credentials for any name, so an unknown role fails as a wrong
// password does.
func (c *conn) authenticate(role string) error {
	if _, encrypted := c.socket.(*tls.Conn); c.server.config.RequireTLS && !encrypted {
		return pgerr.New(pgerr.InvalidAuthorization, "this server accepts only TLS connections").
			WithHint("Connect with sslmode=require or sslmode=verify-full.")
	}
	// As in PostgreSQL, the name inside the exchange is ignored.
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) {
		return c.server.engine.Credentials(role), nil
	})
	if err != nil {
		return err
	}
	exchange := server.NewConversation()

	var first pgproto3.SASLInitialResponse
	if err := c.ask(&pgproto3.AuthenticationSASL{AuthMechanisms: []string{mechanism}}, &first); err != nil {
		return err
	}
	if first.AuthMechanism != mechanism {
		return violation("client selected an invalid SASL authentication mechanism")
	}
	// A client may leave its first message out until it is asked for it.
	if len(first.Data) == 0 {
		var late pgproto3.SASLResponse
		if err := c.ask(&pgproto3.AuthenticationSASLContinue{}, &late); err != nil {
			return err
		}
		first.Data = late.Data
	}
	challenge, err := exchange.Step(string(first.Data))
	if err != nil {
		return violation("malformed SCRAM message").WithDetail("%s", err)
	}
	if exchange.AuthzID() != "" {
		return pgerr.Unsupported("an authorization identity")
	}

	var proof pgproto3.SASLResponse
	if err := c.ask(&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)}, &proof); err != nil {
		return err
	}
	var signature string
	err = c.server.config.Guard.Try(c.server.ctx, c.socket.RemoteAddr().String(), role, func() bool {
		signature, err = exchange.Step(string(proof.Data))
		return err == nil && exchange.Valid()
	})
	if err != nil {
		return err
	}
	return c.out.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
}

// ask sends one step of the exchange and reads the client's answer.
func (c *conn) ask(question pgproto3.BackendMessage, answer pgproto3.FrontendMessage) error {
	if err := c.out.sendNow(question); err != nil {
		return err
	}
	kind, err := c.in.next()
	if err != nil {
		return err
	}
	if kind != 'p' {
		return violation("expected SASL response, got message type %d", kind)
	}
	body, err := c.in.body(maxLoginMessage)
	if err != nil {
		return err
	}
	return malformed(answer.Decode(body))
}
