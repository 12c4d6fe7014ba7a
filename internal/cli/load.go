package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/ingest/load"
	"github.com/terrace/terrace/internal/ingest/survey"
)

type loadFlags struct {
	target
	database string
	request  load.Request
}

func loadCommand() *cobra.Command {
	var f loadFlags
	command := &cobra.Command{
		Use:   "load (--data DIR | --url URL) TABLE [FILE...]",
		Short: "Load CSV, TSV, JSON or Parquet files into a table",
		Long: "Load CSV, TSV, NDJSON, JSON or Parquet files, plain, gzip or zstd, all or nothing.\n" +
			"A table that is missing is created from them. With no FILE, or for -, read standard input.\n" +
			"The layout and the types are worked out; a message names the flag if one is needed.",
		Example: `  terrace load --data ./shop --key id orders orders-*.csv.gz
  terrace load --url postgres://admin@127.0.0.1:5433/main events < events.ndjson`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	flags := command.Flags()
	flags.StringSliceVar(&f.request.Key, "key", nil, "`columns` of a new table's primary key; a row then replaces the one with its key")
	for _, setting := range survey.Settings {
		f.offer(command, setting)
	}
	// What describes a file must not be taken from the variable of another command's flag.
	flags.VisitAll(func(flag *pflag.Flag) { _ = flags.SetAnnotation(flag.Name, scopeKey, []string{"load"}) })
	flags.StringVarP(&f.database, "database", "d", "", "`name` of the database (default the URL's, or main)")
	f.register(command)
	return command
}

func (f *loadFlags) offer(command *cobra.Command, setting survey.Setting) {
	set := func(value string) error { return f.request.Options.Set(setting.Name, value) }
	switch flags := command.Flags(); {
	case setting.Boolean:
		flags.BoolFunc(setting.Name, setting.Usage, set)
	case setting.Choices == nil:
		flags.Func(setting.Name, setting.Usage, set)
	default:
		flags.Func(setting.Name, setting.Usage+": "+strings.Join(setting.Choices, ", "), set)
		_ = command.RegisterFlagCompletionFunc(setting.Name, cobra.FixedCompletions(setting.Choices, cobra.ShellCompDirectiveNoFileComp))
	}
}

func (f *loadFlags) run(command *cobra.Command, args []string) error {
	ctx, stop := terminal.UntilSignal(command.Context())
	defer stop()
	f.request.Table, f.request.Scratch = args[0], spill.Spooler{Dir: &spill.Dir{Path: os.TempDir()}, Share: new(spill.Share)}
	for _, path := range inputPaths(args[1:]) {
		input, err := openInput(ctx, path, command.InOrStdin())
		if err != nil {
			return err
		}
		f.request.Inputs = append(f.request.Inputs, input)
	}
	c, err := client.New(command.OutOrStdout(), command.ErrOrStderr(), "table")
	if err != nil {
		return err
	}
	return f.connect(command, c, f.database, func() error { return f.load(ctx, c) })
}

func (f *loadFlags) load(ctx context.Context, c *client.Client) error {
	start, bar := time.Now(), loadBar{out: c.Stderr}
	if terminal.Is(c.Stderr) {
		f.request.Watch = bar.begin
	}
	result, err := c.Load(ctx, f.request)
	bar.end()
	if ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		return errors.New("interrupted; nothing was loaded")
	} else if err != nil {
		return c.Report(err)
	}
	for _, notice := range result.Notices {
		fmt.Fprintln(c.Stderr, "NOTICE: ", terminal.Visible(notice))
	}
	printLoaded(c.Stdout, result, time.Since(start))
	return nil
}

func printLoaded(out io.Writer, result load.Result, took time.Duration) {
	if result.Definition != "" {
		fmt.Fprintf(out, "%s;\n", terminal.VisibleLines(result.Definition))
	}
	rows, table := "rows", "table"
	if result.Rows == 1 {
		rows = "row"
	}
	if result.Definition != "" {
		table = "the new table"
	}
	fmt.Fprintf(out, "Loaded %s %s into %s %s in %.2f s.\n", humanize.Comma(result.Rows), rows, table, terminal.Visible(result.Table), took.Seconds())
}
