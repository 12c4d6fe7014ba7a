package shell

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/reeflective/readline"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/sql/parse"
)

const greeting = `End a statement with ";". Tab completes, Ctrl-C cancels, \? helps and \q quits.`

// plainWords are what people type who do not know the backslash commands.
var plainWords = map[string]string{"help": `\?`, "quit": `\q`, "exit": `\q`}

// Interact runs what a person types, and goes on after an error. The process's
// standard input and output must be a terminal. The history is kept in a file, if
// one is named.
func (sh *Shell) Interact(ctx context.Context, historyFile string) error {
	// While this is registered, no Ctrl-C ends the process.
	ignored := make(chan os.Signal, 1)
	signal.Notify(ignored, os.Interrupt)
	defer signal.Stop(ignored)
	sh.timing, sh.interruptible = true, func(ctx context.Context) (context.Context, context.CancelFunc) {
		return signal.NotifyContext(ctx, os.Interrupt)
	}

	h, err := openHistory(historyFile)
	if err != nil {
		sh.report(fmt.Errorf("the history will not be saved: %w", err))
	}
	e := newEditor(h, func(before, after string) (string, []string) { return sh.complete(ctx, before, after) })
	fmt.Fprintln(sh.client.Stderr, greeting)
	for ctx.Err() == nil {
		text, err := e.readStatements(sh.prompt())
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		if err = sh.runTyped(ctx, e, text); errors.Is(err, errQuit) {
			return nil
		}
		if sh.report(err); sh.client.Conn.IsClosed() {
			if err := sh.client.Reconnect(ctx, ""); err != nil {
				return err
			}
			fmt.Fprintln(sh.client.Stderr, "Connected again, in a new session.")
		}
	}
	return nil
}

func (sh *Shell) report(err error) {
	if err != nil && !errors.Is(err, client.ErrReported) && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(sh.client.Stderr, terminal.VisibleLines(err.Error()))
	}
}

// prompt names the database, and marks a transaction that is open or has failed.
func (sh *Shell) prompt() string {
	mark := map[byte]string{'T': "*", 'E': "!"}[sh.client.Conn.TxStatus()]
	return terminal.Visible(sh.client.Database()) + "=" + mark + "> "
}

// runTyped runs an input. The rows of a COPY were pasted with it, or are asked for.
func (sh *Shell) runTyped(ctx context.Context, e *editor, text string) error {
	if command, ok := plainWord(text); ok {
		text = command
	}
	s := newScript(strings.NewReader(strings.TrimRight(text, "\n")), "")
	return sh.runAll(ctx, s, func(binary bool) io.Reader {
		if s.hasMoreLines() {
			return s.copyData(binary)
		}
		return sh.askForRows(e)
	})
}

func (sh *Shell) askForRows(e *editor) io.Reader {
	fmt.Fprintln(sh.client.Stderr, `Enter the rows, and then \. on a line by itself.`)
	var data bytes.Buffer
	for {
		text, err := e.readData(">> ")
		if errors.Is(err, io.EOF) {
			return &data
		}
		if err != nil {
			failed, w := io.Pipe()
			w.CloseWithError(err)
			return failed
		}
		for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
			if isEndMarker(line) {
				return &data
			}
			data.WriteString(line + "\n")
		}
	}
}

func plainWord(text string) (command string, ok bool) {
	command, ok = plainWords[strings.ToLower(strings.Trim(text, " \t\n;"))]
	return command, ok
}

// isFinished reports whether an input leaves no statement open.
func isFinished(text string) bool {
	if _, ok := plainWord(text); ok {
		return true
	}
	// The rows of a COPY are no SQL, so only what follows them is judged.
	const afterRows = "\n" + endMarker + "\n"
	text += "\n"
	if i := strings.LastIndex(text, afterRows); i >= 0 {
		text = text[i+len(afterRows):]
	}
	var scanner parse.Scanner
	for {
		start, end := cutStatement(&scanner, text)
		if end == 0 {
			return start == len(text)
		}
		text = text[end:]
	}
}
