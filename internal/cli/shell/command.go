package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/cli/terminal"
)

const keysHelp = `
A pattern is a name, with * for any text, and perhaps a schema and a dot before it.
Tab completes. Up and Down move between lines and recall; Ctrl-R searches.
Ctrl-C cancels a statement, or clears the input. Ctrl-D quits.
`

// command is a backslash command. Its argument is the rest of its line.
type command struct {
	name, argument, help string
	run                  action
}

// action has the form of a method of Shell.
type action func(sh *Shell, ctx context.Context, argument string) error

func commands() []command {
	return []command{
		{`\d`, "[PATTERN]", "list tables, views and sequences, or describe those that match", (*Shell).describe},
		{`\dt`, "[PATTERN]", "list tables", lists(relations("r"))},
		{`\dv`, "[PATTERN]", "list views", lists(relations("v"))},
		{`\df`, "[PATTERN]", "list functions", lists(functions)},
		{`\dn`, "[PATTERN]", "list schemas", lists(schemas)},
		{`\du`, "[PATTERN]", "list roles", lists(roles)},
		{`\l`, "[PATTERN]", "list databases", lists(databases)},
		{`\c`, "[DATABASE]", "start a new session, in this or another database", (*Shell).connect},
		{`\i`, "FILE", "run a script", (*Shell).include},
		{`\timing`, "[on|off]", "show how long each statement takes", (*Shell).setTiming},
		{`\x`, "[on|off]", "show each value of a row on a line of its own", (*Shell).setExpanded},
		{`\?`, "", "show this help", (*Shell).help},
		{`\q`, "", "quit", func(*Shell, context.Context, string) error { return errQuit }},
	}
}

func lists(l listing) action {
	return func(sh *Shell, ctx context.Context, pattern string) error { return sh.list(ctx, l, pattern) }
}

func isCommand(text string) bool { return strings.HasPrefix(text, `\`) }

func (sh *Shell) runCommand(ctx context.Context, line string) error {
	line = strings.TrimRight(line, " \t;")
	name := strings.Fields(line)[0]
	all := commands()
	// \d shows all that psql's \d+ does.
	i := slices.IndexFunc(all, func(c command) bool { return c.name == strings.TrimSuffix(name, "+") })
	if i < 0 {
		return fmt.Errorf(`there is no command %s; \? lists them`, name)
	}
	return all[i].run(sh, ctx, strings.TrimSpace(line[len(name):]))
}

func (sh *Shell) help(context.Context, string) error {
	var text strings.Builder
	for _, c := range commands() {
		fmt.Fprintf(&text, "%-17s %s\n", c.name+" "+c.argument, c.help)
	}
	_, err := io.WriteString(sh.client.Stdout, text.String()+keysHelp)
	return err
}

// connect keeps the old session if there can be no new one.
func (sh *Shell) connect(ctx context.Context, database string) error {
	if sh.client.Conn.TxStatus() != 'I' {
		return errors.New("a transaction is open: end it with COMMIT or ROLLBACK first")
	}
	if strings.HasPrefix(database, `"`) {
		database = unquote(database)
	}
	if err := sh.client.Reconnect(ctx, database); err != nil {
		return err
	}
	fmt.Fprintf(sh.client.Stderr, "Connected to %s.\n", terminal.Visible(sh.client.Database()))
	return nil
}

func (sh *Shell) include(ctx context.Context, name string) error {
	if name == "" {
		return errors.New(`\i needs the name of a file`)
	}
	if slices.Contains(sh.included, name) {
		return fmt.Errorf("%s includes itself", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	sh.included = append(sh.included, name)
	defer func() { sh.included = sh.included[:len(sh.included)-1] }()
	return sh.RunScript(ctx, file, name)
}

func (sh *Shell) setTiming(_ context.Context, argument string) error {
	return sh.toggle("Timing", &sh.timing, argument)
}

func (sh *Shell) setExpanded(_ context.Context, argument string) error {
	if !sh.client.PrintsTables() {
		return errors.New(`\x needs --format table`)
	}
	return sh.toggle("Expanded display", &sh.client.Expanded, argument)
}

func (sh *Shell) toggle(name string, value *bool, argument string) error {
	states := map[bool]string{true: "on", false: "off"}
	switch argument = strings.ToLower(argument); argument {
	case "", states[!*value]:
		*value = !*value
	case states[*value]:
	default:
		return fmt.Errorf("give on or off, not %q", argument)
	}
	fmt.Fprintf(sh.client.Stderr, "%s is %s.\n", name, states[*value])
	return nil
}
