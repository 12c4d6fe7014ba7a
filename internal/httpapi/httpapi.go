// Package httpapi is the HTTP door. It owns routes and their formats; listeners
// and TLS are its caller's.
package httpapi

import (
	"io"
	"net/http"
)

// Handler returns the routes. It is to be served only while the engine is open.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, "ok\n")
	})
	return mux
}
