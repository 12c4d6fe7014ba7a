package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cli/client"
	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/storage/backup"
	"github.com/terrace/terrace/internal/tenant"
)

const serverPath = "With --url, BACKUPS is a directory on the server's machine."

func backupCommand() *cobra.Command {
	var t target
	var keep uint16
	command := &cobra.Command{
		Use:   "backup (--data DIR | --url URL) BACKUPS",
		Short: "Add a backup of the whole store to a directory",
		Long: "Add a consistent backup of all databases and roles to the directory BACKUPS. Only what its\n" +
			"earlier backups lack is copied, and a server goes on serving meanwhile.\n" + serverPath,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir, err := pathLiteral(args[0])
			if err != nil {
				return err
			}
			return t.administer(command, "BACKUP TO "+dir+clause("KEEP", int(keep)))
		},
	}
	t.register(command)
	command.Flags().Uint16Var(&keep, "keep", 0, "delete all but this `number` of the latest backups (default keep all)")
	return command
}

func restoreCommand() *cobra.Command {
	var t target
	var database, as string
	var number uint32
	var into sharedFlags
	command := &cobra.Command{
		Use:   "restore (--data DIR | --url URL | --etcd ENDPOINTS --store URL) BACKUPS [-d NAME [--as NAME]]",
		Short: "Restore a whole store, or one database beside the others",
		Long: "Restore a backup from the directory BACKUPS: the whole store into a new directory or a new\n" +
			"cluster, or with -d one database into a store that exists.\n" + serverPath,
		Example: `  terrace restore --data ./new ./backups
  terrace restore --url postgres://admin@127.0.0.1:5433 /backups -d shop --as shop_monday --backup 3`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch cluster := into.given(command); {
			case cluster && (database != "" || as != ""):
				return errors.New("--etcd and --store restore a whole store; for one database give only the --url of a node")
			case cluster:
				return restoreStore(command, args[0], int(number), into.restore)
			case database == "" && (as != "" || t.dir == ""):
				return errors.New("give a new directory for the whole store with --data DIR, or one database with -d NAME")
			case database == "":
				return restoreStore(command, args[0], int(number), t.restore)
			}
			dir, err := pathLiteral(args[0])
			if err != nil {
				return err
			}
			text := "RESTORE DATABASE " + parse.Quote(database)
			if as != "" {
				text += " AS " + parse.Quote(as)
			}
			return t.administer(command, text+" FROM "+dir+clause("BACKUP", int(number)))
		},
	}
	t.register(command)
	into.register(command)
	for _, name := range sharedNames {
		command.MarkFlagsMutuallyExclusive("url", name, "data")
	}
	command.Flags().StringVarP(&database, "database", "d", "", "`name` of the one database to restore")
	command.Flags().StringVar(&as, "as", "", "new `name` for that database")
	command.Flags().Uint32Var(&number, "backup", 0, "`number` of the backup (default the latest)")
	return command
}

func checkCommand() *cobra.Command {
	var t target
	command := &cobra.Command{
		Use:   "check (--data DIR | --url URL | BACKUPS)",
		Short: "Check every checksum and invariant of a store, or list and check backups",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return t.administer(command, "CHECK STORE")
			case typed(command, "data") || typed(command, "url"):
				return errors.New("give a store or a backup directory, not both")
			}
			return checkBackups(command.Context(), command.OutOrStdout(), args[0])
		},
	}
	t.register(command)
	return command
}

func pathLiteral(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	return parse.QuoteText(absolute), err
}

// clause returns a word with its number, or nothing for zero.
func clause(word string, number int) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprintf(" %s %d", word, number)
}

// administer runs a statement on a store that exists, and prints its notices.
func (t *target) administer(command *cobra.Command, text string) error {
	if t.dir != "" && !storage.Exists(t.dir) {
		return fmt.Errorf("%q is not a data directory", t.dir)
	}
	c, err := client.New(io.Discard, command.ErrOrStderr(), "table")
	if err != nil {
		return err
	}
	c.Progress = command.OutOrStdout()
	return t.connect(command, c, "", func() error {
		ctx, stop := terminal.UntilSignal(command.Context())
		defer stop()
		return c.Run(ctx, client.Statement{Text: text}, nil)
	})
}

func restoreStore(command *cobra.Command, path string, number int, restore func(context.Context, storage.Image) error) error {
	dir, err := backup.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	b, err := dir.Backup(number)
	if err != nil {
		return err
	}
	ctx, stop := terminal.UntilSignal(command.Context())
	defer stop()
	if err = restore(ctx, b.Image()); err == nil {
		fmt.Fprintln(command.OutOrStdout(), "restored", describe(b))
	}
	return err
}

func (t *target) restore(ctx context.Context, image storage.Image) error {
	if err := storage.Restore(ctx, t.dir, image); err != nil {
		return err
	}
	// Opening the store shows that this release can read it.
	engine, err := openEngine(session.Config{Dir: t.dir, NoFeeds: true}, t.memory)
	if err != nil {
		return err
	}
	return engine.Close()
}

func (f *sharedFlags) restore(ctx context.Context, image storage.Image) error {
	if err := f.check(); err != nil {
		return err
	}
	s, err := f.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(storage.RestoreShared(ctx, s.files, s.meta, image), s.meta.Close())
}

func checkBackups(ctx context.Context, out io.Writer, path string) error {
	dir, err := backup.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	var damage error
	err = dir.Check(ctx, func(number int, b *backup.Backup, faults []error) {
		if len(faults) == 0 {
			fmt.Fprintln(out, "sound:", describe(b))
		}
		for _, fault := range faults {
			if pgerr.Is(fault, pgerr.FeatureNotSupported) {
				fmt.Fprintln(out, "not checked:", terminal.Visible(fault.Error()))
				damage = cmp.Or(damage, fmt.Errorf("%q holds a backup of another release", path))
				continue
			}
			fmt.Fprintf(out, "DAMAGED: backup %d: %s\n", number, terminal.Visible(fault.Error()))
			damage = fmt.Errorf("%q holds a damaged backup", path)
		}
	})
	return errors.Join(err, damage)
}

func describe(b *backup.Backup) string {
	// An index has a checksum, so only a store's own damage can make this list short.
	var names []string
	if state, err := tenant.StateOf(b.Meta); err == nil {
		for _, database := range state.Databases() {
			names = append(names, terminal.Visible(database.Name))
		}
	}
	return fmt.Sprintf("backup %d of %s, %s, with %s", b.Number, b.Time.Format(time.RFC3339), humanize.IBytes(uint64(b.Size())), strings.Join(names, ", "))
}
