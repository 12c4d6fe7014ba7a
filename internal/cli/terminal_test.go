package cli

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// argumentsVariable makes the test's own binary run the command.
const argumentsVariable = "TERRACE_TEST_ARGUMENTS"

// person types at a command that runs on a terminal.
type person struct {
	t       *testing.T
	command *exec.Cmd
	screen  *os.File
	unread  []byte
}

func atTerminal(t *testing.T, args ...string) *person {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	p := &person{t: t, command: exec.CommandContext(ctx, os.Args[0], "-test.run=^TestShellOnTerminal$")}
	p.command.Env = []string{argumentsVariable + "=" + strings.Join(args, "\n"), "INPUTRC=" + os.DevNull}
	var err error
	if p.screen, err = pty.StartWithSize(p.command, &pty.Winsize{Rows: 24, Cols: 100}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cancel(); p.screen.Close() })
	return p
}

// press sends keys, and waits for texts to appear one after the other.
func (p *person) press(keys string, texts ...string) {
	p.t.Helper()
	_, err := p.screen.WriteString(keys)
	for _, text := range texts {
		for buffer := make([]byte, 4096); !bytes.Contains(p.unread, []byte(text)); {
			if err != nil {
				p.t.Fatalf("after %q there is no %q in %q: %v", keys, text, p.unread, err)
			}
			var n int
			n, err = p.screen.Read(buffer)
			p.unread = append(p.unread, buffer[:n]...)
		}
		_, p.unread, _ = bytes.Cut(p.unread, []byte(text))
	}
}

func (p *person) quit(keys string) {
	p.t.Helper()
	p.press(keys, "\x1b[?2004l")
	if err := p.command.Wait(); err != nil {
		p.t.Error(err)
	}
}

// cancel stops a statement that would print rows for hours.
func (p *person) cancel() {
	p.t.Helper()
	p.press("SELECT n FROM generate_series(1, 1e12::bigint) n;\r", "------")
	p.press("\x03", "57014", "main=> ")
}

func TestShellOnTerminal(t *testing.T) {
	if args := os.Getenv(argumentsVariable); args != "" {
		os.Exit(Run(t.Context(), strings.Split(args, "\n"), os.Stdin, os.Stdout, os.Stderr))
	}
	const up, left, prompt = "\x1b[A", "\x1b[D", "main=> "
	dir, history := t.TempDir(), filepath.Join(t.TempDir(), "history")
	p := atTerminal(t, "sql", "--data", dir, "--history", history)
	p.press("", prompt)
	p.press("CRE\t TABLE größe (\ramount int, note text);\r", "CREATE TABLE\r\nTime: ", prompt)
	p.press("COPY grö\t FROM STDIN;\r", ">> ")
	p.press("7\tx\r\\.\r", "COPY 1", prompt)
	p.press("SELECT nonsense\x03", "^C", "\x1b[?2004l", prompt)
	p.press("ALTER ROLE admin PASSWORD 'hush';\r", "ALTER ROLE\r\n", prompt)
	p.cancel()
	p.press("BEGIN;\r", "main=*> ")
	p.press("\x1b[200~COPY größe FROM STDIN;\r8\tit's\r\\.\rCOMMIT;\r\x1b[201~\r", "COPY 1", "COMMIT", prompt)
	p.press("SELECT 'ab'"+left+left+"日e\u0301-\x05 || sum(amo\t) FROM größe;\r", " a日e\u0301-b15\r\n", prompt)
	p.quit("\x04")
	if saved, err := os.ReadFile(history); err != nil || bytes.Contains(saved, []byte("hush")) || bytes.Contains(saved, []byte(`7\tx`)) {
		t.Errorf("history: %s, %v", saved, err)
	}

	t.Setenv(passwordVariable, "hush")
	p = atTerminal(t, "sql", "--url", "postgres://admin@"+start(t, "serve", "--data", dir).after("postgres: "), "--history", history)
	p.press("", "Password for admin: ")
	p.press("hush\r", prompt)
	p.press(up+"\r", "b15\r\n", prompt)
	p.cancel()
	p.press("SELECT pg_terminate_backend(pg_backend_pid());\r", "Connected again", prompt)
	p.quit("exit\r")
}
