package console

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
)

func get(target string) *httptest.ResponseRecorder {
	mux, w := http.NewServeMux(), httptest.NewRecorder()
	Register(mux)
	mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, target, nil))
	return w
}

// A browser runs no module, and applies no style, that comes with another type.
func TestEveryFileIsServedUnderThePolicy(t *testing.T) {
	kinds := map[string]string{".html": "text/html", ".js": "javascript", ".css": "text/css", ".svg": "image/svg+xml", ".txt": "text/plain"}
	err := fs.WalkDir(files, "web", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		target := "/console" + strings.TrimPrefix(name, "web")
		if entry.Name() == "index.html" {
			target = "/"
		}
		w, kind := get(target), kinds[path.Ext(name)]
		if w.Code != http.StatusOK || kind == "" || !strings.Contains(w.Header().Get("Content-Type"), kind) || w.Header().Get("Content-Security-Policy") != policy {
			t.Errorf("%s: got %d, %v", target, w.Code, w.Header())
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, target := range []string{"/main.js", "/console/", "/console/screens", "/console/absent.js", "/console/%2e%2e%2fconsole.go"} {
		if got := get(target).Code; got != http.StatusNotFound {
			t.Errorf("%s: got %d", target, got)
		}
	}
}
