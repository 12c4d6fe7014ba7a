// Package console owns the files of the web console, which are served as they are
// written. It knows nothing of the server: the page is a client of the HTTP API, and
// so may do only what its role may.
package console

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
)

//go:embed web
var files embed.FS

// policy lets the page reach only its own origin, keeps it out of frames, and makes
// the browser refuse to turn any string into markup or code. Style attributes are
// allowed since Chromium itself sets one when a user types over the editor's selection.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Register adds the page at "/" to a mux, and its files under "/console/". They
// hold no data, and need no login.
func Register(mux *http.ServeMux) {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "index.html") })
	mux.HandleFunc("GET /console/{file...}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, r.PathValue("file")) })
}

func serve(w http.ResponseWriter, r *http.Request, name string) {
	name = path.Join("web", name)
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("X-Content-Type-Options", "nosniff")
	// Files of two releases must not meet in one page.
	header.Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, files, name)
}
