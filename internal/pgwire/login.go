package pgwire

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/types"
)

// Requests that take the place of a protocol version in a start-up packet.
const (
	cancelRequest = 1234<<16 | 5678
	tlsRequest    = 1234<<16 | 5679
	gssRequest    = 1234<<16 | 5680
)

// login takes a new connection up to its first ReadyForQuery.
func (c *conn) login() error {
	startup, err := c.startup()
	if err != nil {
		return err
	}
	login, err := loginOf(startup.Parameters)
	if err != nil {
		return err
	}
	if !c.trusted {
		if err := c.authenticate(login.Role); err != nil {
			return err
		}
	}
	if err := c.out.send(&pgproto3.AuthenticationOk{}); err != nil {
		return err
	}
	login.Client, login.Secret, login.Gone = c, make([]byte, 4), c.hungUp
	if startup.ProtocolVersion == pgproto3.ProtocolVersion32 {
		login.Secret = make([]byte, 32)
	}
	rand.Read(login.Secret)
	if c.session, err = c.server.engine.Connect(c.server.ctx, login); err != nil {
		return err
	}
	if err := c.server.admit(c); err != nil {
		return err
	}
	if err := c.out.send(&pgproto3.BackendKeyData{ProcessID: uint32(c.session.ID()), SecretKey: login.Secret}); err != nil {
		return err
	}
	if err := c.ready(nil); err != nil {
		return err
	}
	return c.socket.SetDeadline(time.Time{})
}

// startup answers the requests that may come first, and returns the start-up
// message. After a cancel request it returns io.EOF.
func (c *conn) startup() (*pgproto3.StartupMessage, error) {
	var asked []uint32
	if direct, err := c.encryptAtOnce(); err != nil {
		return nil, err
	} else if direct {
		asked = []uint32{tlsRequest, gssRequest}
	}
	for {
		if _, err := c.in.header(0); err != nil {
			return nil, err
		}
		if c.in.left < 4 || c.in.left > maxLoginMessage {
			return nil, violation("invalid length of startup packet")
		}
		packet := make([]byte, c.in.left)
		if _, err := io.ReadFull(&c.in, packet); err != nil {
			return nil, err
		}
		switch code := binary.BigEndian.Uint32(packet); {
		case code == cancelRequest:
			var request pgproto3.CancelRequest
			if request.Decode(packet) == nil {
				c.server.engine.Cancel(c.server.ctx, int32(request.ProcessID), request.SecretKey)
			}
			return nil, io.EOF
		case (code == tlsRequest || code == gssRequest) && !slices.Contains(asked, code):
			asked = append(asked, code)
			if err := c.encrypt(code == tlsRequest && c.server.config.TLS != nil); err != nil {
				return nil, err
			}
		default:
			return c.negotiate(code, packet)
		}
	}
}

// negotiate decodes a start-up message. It tells a client that wants a later
// minor version, or an extension of the protocol, what it gets instead.
func (c *conn) negotiate(wanted uint32, packet []byte) (*pgproto3.StartupMessage, error) {
	if wanted>>16 != 3 {
		return nil, pgerr.New(pgerr.FeatureNotSupported,
			"unsupported frontend protocol %d.%d: server supports 3.0 to 3.2", wanted>>16, wanted&0xffff)
	}
	version := uint32(pgproto3.ProtocolVersion30)
	if wanted >= pgproto3.ProtocolVersion32 {
		version = pgproto3.ProtocolVersion32
	}
	binary.BigEndian.PutUint32(packet, version)
	startup := new(pgproto3.StartupMessage)
	if startup.Decode(packet) != nil {
		return nil, violation("invalid startup packet layout")
	}
	var extensions []string
	for name := range startup.Parameters {
		if strings.HasPrefix(name, "_pq_.") {
			extensions = append(extensions, name)
			delete(startup.Parameters, name)
		}
	}
	if version == wanted && extensions == nil {
		return startup, nil
	}
	// Despite its name, the field holds the major version too.
	return startup, c.out.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: version, UnrecognizedOptions: extensions})
}

// loginOf reads the parameters of a start-up message. A setting that is a
// parameter of its own comes after those in "options", and so overrides them.
func loginOf(parameters map[string]string) (login session.Login, err error) {
	login.Role = parameters["user"]
	login.Database = cmp.Or(parameters["database"], session.DefaultDatabase)
	if login.Role == "" {
		return login, pgerr.New(pgerr.InvalidAuthorization, "no PostgreSQL user name specified in startup packet")
	}
	if login.Settings, err = parseOptions(parameters["options"]); err != nil {
		return login, err
	}
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		value := parameters[name]
		if err := types.CheckText(name + "=" + value); err != nil {
			return login, err
		}
		switch name {
		case "user", "database", "options":
		case "replication":
			if on, err := types.ParseBool(value); on || err != nil {
				return login, pgerr.Unsupported("a replication connection")
			}
		default:
			login.Settings = append(login.Settings, session.Setting{Name: name, Value: value})
		}
	}
	return login, nil
}
