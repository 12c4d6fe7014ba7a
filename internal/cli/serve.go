package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/tenant"
)

const (
	passwordVariable = "TERRACE_PASSWORD"
	passwordFile     = "admin-password"
)

func serveCommand() *cobra.Command {
	var dir string
	var flags serviceFlags
	var node nodeFlags
	command := &cobra.Command{
		Use:   "serve --data DIR [--etcd ENDPOINTS --store s3://BUCKET/PREFIX --rpc HOST:PORT]",
		Short: "Serve a data directory, or be a node of a cluster",
		Long: "Serve a data directory, which is created if it is missing, until SIGINT or SIGTERM.\n\n" +
			"The first run sets the password of admin: " + passwordVariable + ", or else a generated one.\n\n" +
			"With --etcd, --store and --rpc the server is a node, and the directory only a cache. S3 settings\n" +
			"come from the AWS_* variables, and all nodes share " + secretVariable + ".",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if dir == "" {
				return errors.New("give a data directory with --data DIR")
			}
			if node.given(command) {
				flags.node = &node
			}
			ctx, stop := terminal.UntilSignal(command.Context())
			defer stop()
			out := command.OutOrStdout()
			s, err := flags.start(ctx, dir, flags.log.logger(command, slog.LevelInfo), func(engine *session.Engine) error { return initPassword(engine, dir, out) })
			if err != nil {
				return err
			}
			s.printAddresses(out)
			return errors.Join(s.wait(ctx), s.close())
		},
	}
	command.Flags().StringVar(&dir, "data", "", "data `directory`")
	_ = command.MarkFlagDirname("data")
	flags.register(command, time.Second)
	node.register(command)
	return command
}

// initPassword gives a new store its password. Of nodes that start at once, one wins.
func initPassword(engine *session.Engine, dir string, out io.Writer) error {
	err := engine.InitPassword(func() (string, error) { return firstPassword(dir, out) })
	if !errors.Is(err, tenant.ErrPasswordTaken) {
		return err
	}
	if os.Getenv(passwordVariable) == "" {
		fmt.Fprintln(out, "That password is void, since another node has just set its own")
	}
	return os.RemoveAll(filepath.Join(dir, passwordFile))
}

// firstPassword returns the superuser's first password. One that it generates
// goes to a terminal or to a private file, and never to a log.
func firstPassword(dir string, out io.Writer) (string, error) {
	if password := os.Getenv(passwordVariable); password != "" {
		return password, nil
	}
	password := rand.Text()
	if terminal.Is(out) {
		_, err := fmt.Fprintf(out, "The password of %s, shown only this once, is %s\n", session.Superuser, password)
		return password, err
	}
	path := filepath.Join(dir, passwordFile)
	if err := writePrivate(path, password+"\n"); err != nil {
		return "", err
	}
	_, err := fmt.Fprintf(out, "The password of %s is in %s\n", session.Superuser, path)
	return password, err
}

// writePrivate writes a new file, so that no earlier one's permissions carry over.
func writePrivate(path, text string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}
