package shell

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"
	"golang.org/x/term"

	"github.com/terrace/terrace/internal/cli/terminal"
)

const (
	// spareRow moves the cursor down and up again, which scrolls at the foot of the
	// screen. The library needs a row below the input, and would otherwise ask the
	// terminal for its position at each key, and lose keys that come with the answer.
	spareRow = "\x1bD\x1bM"
	// maxListRows is the most rows of completions that are shown.
	maxListRows = 8
)

// completer returns the end of before that is being typed, and what may replace it.
type completer func(before, after string) (word string, choices []string)

// editor lets a person edit several lines at once on the process's terminal, which
// is raw only meanwhile, so that Ctrl-C is a signal while a statement runs.
type editor struct {
	*readline.Shell
	history *history
	choices completer
	// data is set while rows are read, which are neither completed nor remembered.
	data bool
}

func newEditor(h *history, choices completer) *editor {
	e := &editor{Shell: readline.NewShell(inputrc.WithApp("terrace")), history: h, choices: choices}
	e.Config.Vars["comment-begin"] = "--"
	for name, on := range map[string]bool{
		"cursor-position-probe": false, "convert-meta": false, "enable-bracketed-paste": true, "revert-all-at-newline": true,
	} {
		e.Config.Vars[name] = on
	}
	e.SyntaxHighlighter = func(text []rune) string { return string(text) + spareRow }
	e.AcceptMultiline = func(text []rune) bool { return e.data || isFinished(string(text)) }
	e.Prompt.Secondary(func() string { return "" })
	e.History.Add("history", h)

	// The library's own commands for typing and completing count bytes or columns
	// where they should count characters, and its arrows do not move between lines.
	commands := e.Keymap.Commands()
	e.Keymap.Register(map[string]func(){
		"self-insert": e.typing(commands["self-insert"]), "complete": e.complete,
		"previous-history": commands["up-line-or-history"], "next-history": commands["down-line-or-history"],
	})
	return e
}

// readStatements returns an input once it leaves no statement open.
func (e *editor) readStatements(prompt string) (string, error) {
	e.Prompt.Primary(func() string { return prompt })
	return e.Readline()
}

// readData returns a line, or the lines of a paste.
func (e *editor) readData(prompt string) (string, error) {
	e.data, e.history.paused = true, true
	defer func() { e.data, e.history.paused = false, false }()
	return e.readStatements(prompt)
}

func (e *editor) typing(ascii func()) func() {
	return func() {
		if keys := e.Keys.Caller(); len(keys) == 1 && keys[0] < utf8.RuneSelf {
			ascii()
		} else {
			e.Cursor().InsertAt(keys...)
		}
	}
}

// complete extends the word before the cursor as far as all choices agree, and
// lists them if there are several. At the start of a line it indents.
func (e *editor) complete() {
	text, at := []rune(*e.Line()), e.Cursor().Pos()
	before := string(text[:at])
	if e.data || strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]) == "" {
		e.Cursor().InsertAt('\t')
		return
	}
	word, choices := e.choices(before, string(text[at:]))
	if len(choices) == 0 {
		return
	}
	if typed, common := utf8.RuneCountInString(word), commonPrefix(choices); len(common) >= typed {
		e.Line().Set(slices.Concat(text[:at-typed], common, text[at:])...)
		e.Cursor().Set(at - typed + len(common))
	}
	if len(choices) > 1 {
		width, _, _ := term.GetSize(int(os.Stdout.Fd()))
		e.Hint.SetTemporary(columns(choices, width))
	}
}

func commonPrefix(texts []string) []rune {
	common := []rune(texts[0])
	for _, text := range texts[1:] {
		for !strings.HasPrefix(text, string(common)) {
			common = common[:len(common)-1]
		}
	}
	return common
}

// columns lays texts out in rows that are narrower than width.
func columns(texts []string, width int) string {
	widest := 0
	for _, text := range texts {
		widest = max(widest, terminal.Width(text)+2)
	}
	across := max((width-1)/widest, 1)
	shown := texts[:min(len(texts), across*maxListRows)]
	var rows []string
	for chunk := range slices.Chunk(shown, across) {
		var row strings.Builder
		for _, text := range chunk {
			row.WriteString(text + strings.Repeat(" ", widest-terminal.Width(text)))
		}
		rows = append(rows, strings.TrimRight(row.String(), " "))
	}
	if len(shown) < len(texts) {
		rows = append(rows, fmt.Sprintf("and %d more", len(texts)-len(shown)))
	}
	return strings.Join(rows, "\r\n")
}
