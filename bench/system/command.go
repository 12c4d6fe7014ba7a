package system

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os/exec"
)

// command is Terrace's command line. Each query starts a process, which logs in.
type command struct{ file, url string }

// OpenCommand reaches the database of OpenWire through the terrace command in a
// file. It can neither prepare nor load, and takes an empty text for NULL.
func OpenCommand(file, url string) System { return command{file, url} }

func (command) Kind() Kind { return Terrace }

func (command) Close() error { return nil }

func (c command) Connect(context.Context) (Conn, error) { return c, nil }

func (command) Prepare(context.Context, string) (Statement, error) {
	return nil, errors.ErrUnsupported
}

func (command) Load(context.Context, string, string) error { return errors.ErrUnsupported }

func (c command) Query(ctx context.Context, sql string, answer *Answer) error {
	var out, complaint bytes.Buffer
	process := exec.CommandContext(ctx, c.file, "sql", "--url", c.url, "-d", Database, "--format", "csv", "-c", sql)
	process.Stdout, process.Stderr = &out, &complaint
	if err := process.Run(); err != nil {
		return fmt.Errorf("%w: %s", err, &complaint)
	}
	if answer == nil {
		return nil
	}
	lines, err := csv.NewReader(&out).ReadAll()
	for _, row := range lines[min(1, len(lines)):] {
		for i, value := range row {
			if value == "" {
				row[i] = null
			}
		}
		*answer = append(*answer, row)
	}
	return err
}
