package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestHistory(t *testing.T) {
	name := filepath.Join(t.TempDir(), "history")
	old := strings.Repeat(`"old"`+"\n", 2*historyEntries+1) + "\"torn\n"
	if err := os.WriteFile(name, []byte(old), 0o644); err != nil {
		t.Fatal(err)
	}
	h, err := openHistory(name)
	if err != nil {
		t.Fatal(err)
	}
	kept := []string{"SELECT 'a\nb';", "SELECT 'postgres://u@h:1/d';"}
	secrets := []string{"CREATE ROLE r\nPassWord 'x';", "CREATE SUBSCRIPTION s CONNECTION 'postgres://u:x@h/d';",
		"ALTER SUBSCRIPTION s\nCONNECTION 'kafka://u:a/b c@h:1';"}
	for _, entry := range slices.Concat(secrets, kept) {
		if _, err := h.Write(entry); err != nil {
			t.Fatal(err)
		}
	}
	if last, _ := h.GetLine(historyEntries); last != secrets[0] {
		t.Errorf("the shell itself recalls %q", last)
	}
	if h, err = openHistory(name); err != nil || !slices.Equal(h.entries[historyEntries:], kept) {
		t.Errorf("reopened: %q, %v", h.entries[historyEntries:], err)
	}
	if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("file: %v, %v", info, err)
	}
}
