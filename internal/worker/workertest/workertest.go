// Package workertest lets a test binary be its own worker subprocess.
package workertest

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/terrace/terrace/internal/worker"
)

const (
	command = "worker"
	// slabBytes is what a subprocess may take in slabs, whatever its limit. One with a
	// lower limit so passes it, as it would if a statement filled its heap.
	slabBytes = 1 << 30
)

// Main runs the tests, or the worker if that is what the binary was started as.
func Main(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != command {
		m.Run()
		return
	}
	err := os.WriteFile(filepath.Join(os.Args[2], strconv.Itoa(os.Getpid())), nil, 0o600)
	if err == nil {
		err = worker.RunProcess(context.Background(), os.Args[3], func(int64) int64 { return slabBytes })
	}
	if err != nil {
		log.Fatal(err)
	}
}

// Config returns that of some subprocesses. The package's TestMain must call Main.
func Config(t *testing.T, processes int) worker.Config {
	t.Helper()
	binary, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return worker.Config{Processes: processes, ProcessMemory: 2 * slabBytes, Command: []string{binary, command, t.TempDir()}}
}

// Started returns the ids of all processes that have begun to run with a Config.
func Started(t *testing.T, config worker.Config) (pids []int) {
	t.Helper()
	entries, err := os.ReadDir(config.Command[2])
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		pids = append(pids, pid)
	}
	return pids
}
