package httpapi

import (
	"context"
	_ "embed"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/terrace/terrace/internal/console"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant/login"
)

//go:embed openapi.json
var description string

// handler answers a role that has logged in. It returns an error only if it has
// written nothing.
type handler func(s *Server, w http.ResponseWriter, r *http.Request, role string) error

var handlers = map[string]handler{
	"POST /query/sql":                   (*Server).query,
	"POST /ingest/{table}":              (*Server).ingest,
	"GET /cluster/configs":              whileCurrent((*Server).configs),
	"POST /cluster/configs":             whileCurrent((*Server).setConfigs),
	"GET /databases/{database}/quotas":  whileCurrent((*Server).quotas),
	"POST /databases/{database}/quotas": whileCurrent((*Server).setQuotas),
	"GET /metrics":                      whileCurrent((*Server).metrics),
	"GET /openapi.json":                 (*Server).describe,
}

// whileCurrent guards a route that opens no session, and so confirms no login. A node
// without a lease may have missed a change of a password or of rights.
func whileCurrent(handle handler) handler {
	return func(s *Server, w http.ResponseWriter, r *http.Request, role string) error {
		if err := s.engine.Health(); err != nil {
			return err
		}
		return handle(s, w, r, role)
	}
}

var (
	jsonType = []string{"application/json"}
	noSniff  = []string{"nosniff"}

	// A browser sends a saved login with whatever any page asks of this server.
	origins        = http.NewCrossOriginProtection()
	errCrossOrigin = pgerr.New(pgerr.InsufficientPrivilege, "a page from another origin may not use this server")
	errAnonymous   = pgerr.New(pgerr.InvalidAuthorization, "this request needs a role and its password, by HTTP Basic authentication")
)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	console.Register(mux)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := s.engine.Health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
	for pattern, handle := range handlers {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header()["X-Content-Type-Options"] = noSniff
			if r.Method != http.MethodPost {
				w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
				w.Header().Set("Cache-Control", "no-store")
			}
			role, err := s.authenticate(r)
			if err == nil {
				err = handle(s, w, r, role)
			}
			if err != nil {
				s.awaitClient(w)
				writeFailure(w, err)
			}
		})
	}
	return mux
}

// awaitClient gives the client its time to take what is written next.
func (s *Server) awaitClient(w http.ResponseWriter) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.config.Patience))
}

type proofKey struct{}

// withProof gives a connection a place for its last login. Its requests run one
// at a time, since the server does not offer HTTP/2.
func withProof(ctx context.Context, _ net.Conn) context.Context {
	return context.WithValue(ctx, proofKey{}, new(login.Proof))
}

func (s *Server) authenticate(r *http.Request) (string, error) {
	if origins.Check(r) != nil {
		return "", errCrossOrigin
	}
	role, password, ok := r.BasicAuth()
	if !ok {
		return "", errAnonymous
	}
	attempt := login.Attempt{Client: r.RemoteAddr, Role: role, Password: password, Stored: s.engine.Credentials(role)}
	return role, s.config.Guard.Check(r.Context(), attempt, r.Context().Value(proofKey{}).(*login.Proof))
}

func (*Server) describe(w http.ResponseWriter, _ *http.Request, _ string) error {
	w.Header()["Content-Type"] = jsonType
	_, _ = io.WriteString(w, description)
	return nil
}
