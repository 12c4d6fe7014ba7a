package shell

import (
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// historyEntries is how many entries are kept. The file may grow to twice as many,
// so that it is seldom rewritten under another shell that appends to it.
const historyEntries = 1000

// secret matches what may hold a password: the word, a URL with one, or a subscription's connection.
var secret = regexp.MustCompile(`(?is)password|://[^/\s]*:[^/\s]*@|\bsubscription\b.*\bconnection\b`)

// history is the editor's list of past inputs. Its file has one on each line, quoted.
type history struct {
	// file is empty if nothing is saved.
	file    string
	entries []string
	paused  bool
}

// openHistory reads a file, which it creates or makes private. With an error it
// returns a history that saves nothing.
func openHistory(name string) (*history, error) {
	h := new(history)
	if name == "" {
		return h, nil
	}
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return h, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return h, err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return h, err
	}
	for line := range strings.Lines(string(data)) {
		entry, err := strconv.Unquote(strings.TrimSuffix(line, "\n"))
		if err == nil {
			h.entries = append(h.entries, entry)
		}
	}
	if err = file.Chmod(0o600); err == nil && len(h.entries) > 2*historyEntries {
		h.entries = h.entries[len(h.entries)-historyEntries:]
		if err = file.Truncate(0); err == nil {
			err = appendEntries(name, h.entries...)
		}
	}
	if err == nil {
		h.file = name
	}
	return h, err
}

func appendEntries(name string, entries ...string) error {
	var lines []byte
	for _, entry := range entries {
		lines = append(strconv.AppendQuote(lines, entry), '\n')
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines)
	return errors.Join(err, file.Close())
}

// Write adds an entry. One that may hold a password lasts only as long as the shell.
func (h *history) Write(entry string) (_ int, err error) {
	if !h.paused {
		entry = strings.TrimSpace(entry)
		h.entries = append(h.entries, entry)
		if h.file != "" && !secret.MatchString(entry) {
			err = appendEntries(h.file, entry)
		}
	}
	return len(h.entries), err
}

// GetLine returns an entry; the oldest is at zero.
func (h *history) GetLine(i int) (string, error) {
	if i < 0 || i >= len(h.entries) {
		return "", errors.New("no such entry")
	}
	return h.entries[i], nil
}

func (h *history) Len() int { return len(h.entries) }

func (h *history) Dump() any { return h.entries }
