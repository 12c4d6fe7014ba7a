package workload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/terrace/terrace/bench/system"
)

// nobody runs PostgreSQL if the benchmark is root's, which PostgreSQL refuses to be.
const nobody = 65534

// postgres is a PostgreSQL that the benchmark starts, from the PATH.
type postgres struct {
	system.Server
	// url is that of the benchmark's database.
	url string
}

// withPostgres runs one, with some settings, while do takes.
func withPostgres(ctx context.Context, settings []string, do func(postgres) error) (err error) {
	dir, err := os.MkdirTemp("", "terrace-bench-postgres-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ports, err := freePorts(1)
	if err != nil {
		return err
	}
	command, err := startPostgres(dir, ports[0], settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, command.Process.Signal(syscall.SIGQUIT), command.Wait()) }()
	address := "postgres://postgres:" + password + "@127.0.0.1:" + ports[0] + "/"
	p := postgres{url: address + system.Database + "?sslmode=disable"}
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(50 * time.Millisecond) {
		if p.Server, err = system.OpenWire(ctx, system.PostgreSQL, address+"postgres?sslmode=disable"); err == nil {
			return do(p)
		}
	}
	return err
}

func startPostgres(dir, port string, settings []string) (*exec.Cmd, error) {
	var user *syscall.SysProcAttr
	err := os.WriteFile(dir+"/password", []byte(password), 0o644)
	if os.Geteuid() == 0 {
		user, err = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}, errors.Join(err, os.Chown(dir, nobody, nobody))
	}
	initdb := exec.Command("initdb", "-D", "data", "-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--locale=C", "--no-sync")
	initdb.Dir, initdb.SysProcAttr = dir, user
	if err := errors.Join(err, quietly(initdb)); err != nil {
		return nil, err
	}
	command := exec.Command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-c", "log_min_messages=panic")
	for _, setting := range settings {
		command.Args = append(command.Args, "-c", setting)
	}
	command.Dir, command.SysProcAttr, command.Stderr = dir, user, os.Stderr
	return command, command.Start()
}

// pgbench runs that program. Its commits do not wait for the disk.
func (p postgres) pgbench(ctx context.Context, arguments ...string) error {
	command := exec.CommandContext(ctx, "pgbench", append(arguments, p.url)...)
	command.Env = append(os.Environ(), "PGOPTIONS=-c synchronous_commit=off")
	return quietly(command)
}

// quietly runs a command, and shows its output only if it fails.
func quietly(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command.Path, err, output)
	}
	return nil
}
