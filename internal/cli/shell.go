package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/sql/parse"
)

const shellHelp = `End a statement with ";". Ctrl-C cancels; \q or Ctrl-D quits.`

var errInterrupted = errors.New("interrupted")

// shell reads statements from a terminal, and goes on after an error.
type shell struct {
	client  *client.Client
	fd      int
	keys    *keyboard
	editor  *term.Terminal
	scanner parse.Scanner
}

func runShell(ctx context.Context, c *client.Client, in io.Reader, fd int) error {
	sh := &shell{client: c, fd: fd, keys: &keyboard{in: in}}
	sh.editor = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{sh.keys, c.Stderr}, "")
	sh.editor.AutoCompleteCallback = insertTab
	fmt.Fprintln(c.Stderr, shellHelp)
	for pending := ""; ; {
		prompt := "terrace> "
		if pending != "" {
			prompt = "      -> "
		}
		line, err := sh.readLine(prompt)
		switch word := strings.TrimSuffix(strings.TrimSpace(line), ";"); {
		case errors.Is(err, errInterrupted):
			pending = ""
		case errors.Is(err, io.EOF):
			fmt.Fprintln(c.Stderr)
			return nil
		case err != nil:
			return err
		case pending == "" && (word == `\q` || word == "quit" || word == "exit"):
			return nil
		case pending == "" && (word == "help" || strings.HasPrefix(word, `\`)):
			fmt.Fprintln(c.Stderr, shellHelp+"\nThere are no other backslash commands.")
		default:
			if pending, err = sh.run(ctx, pending+line+"\n"); err != nil {
				return err
			}
		}
	}
}

// run runs the complete statements of text, and returns the rest. An error of a
// statement drops those after it.
func (sh *shell) run(ctx context.Context, text string) (string, error) {
	for {
		start, end := client.CutStatement(&sh.scanner, text)
		if end == 0 {
			return text[start:], nil
		}
		interruptible, stop := terminal.UntilSignal(ctx)
		began := time.Now()
		err := sh.client.Run(interruptible, client.Statement{Text: text[start:end]}, sh.copyData)
		stop()
		switch {
		case errors.Is(err, client.ErrReported) && !sh.client.Conn.IsClosed():
			return "", nil
		case err != nil:
			return "", err
		}
		fmt.Fprintf(sh.client.Stderr, "Time: %s\n", milliseconds(time.Since(began)))
		text = text[end:]
	}
}

func (sh *shell) copyData(bool) io.Reader {
	fmt.Fprintln(sh.client.Stderr, `Enter the rows, and then \. on a line by itself.`)
	var data bytes.Buffer
	for {
		line, err := sh.readLine(">> ")
		switch {
		case errors.Is(err, io.EOF) || client.IsEndMarker(line):
			return &data
		case err != nil:
			failed, w := io.Pipe()
			w.CloseWithError(err)
			return failed
		}
		data.WriteString(line + "\n")
	}
}

// readLine lets the user edit one line. The terminal is raw only meanwhile, so
// that Ctrl-C is a signal while a statement runs.
func (sh *shell) readLine(prompt string) (string, error) {
	state, err := term.MakeRaw(sh.fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(sh.fd, state) }()
	if width, height, err := term.GetSize(sh.fd); err == nil && width > 0 {
		_ = sh.editor.SetSize(width, height)
	}
	sh.editor.SetPrompt(prompt)
	line, err := sh.editor.ReadLine()
	if sh.keys.interrupted {
		sh.keys.interrupted = false
		return "", errInterrupted
	}
	return line, err
}

// insertTab keeps a tab, which the editor would drop.
func insertTab(line string, pos int, key rune) (string, int, bool) {
	if key != '\t' {
		return "", 0, false
	}
	return line[:pos] + "\t" + line[pos:], pos + 1, true
}

// keyboard turns Ctrl-C, which the editor would take for the end of the input,
// into the end of a line that is then dropped.
type keyboard struct {
	in          io.Reader
	interrupted bool
}

func (k *keyboard) Read(p []byte) (int, error) {
	const ctrlC = 3
	n, err := k.in.Read(p)
	if bytes.IndexByte(p[:n], ctrlC) >= 0 {
		k.interrupted = true
		return copy(p, "\r"), err
	}
	return n, err
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
