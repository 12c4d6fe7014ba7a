package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/session"
)

const (
	minSize      = 64 << 20
	minMemory    = minSize
	maxHeapFloor = 128 << 20
	// spareThreads answer sockets while every core runs a query. Without them
	// Go would poll the network only every 10 ms.
	spareThreads = 2
)

// cores is the number that the process may use, by Go's own reckoning.
var cores = runtime.GOMAXPROCS(0)

// heapFloor is never touched, so it takes no memory. It only counts as live,
// which keeps collections rare while the heap is small.
var heapFloor []byte

// sizeFlag is a number of bytes, or zero for the default.
type sizeFlag int64

func (s *sizeFlag) Type() string { return "size" }

func (s *sizeFlag) String() string { return fmt.Sprint(int64(*s)) }

func (s *sizeFlag) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if err != nil || int64(bytes) < minSize {
		return fmt.Errorf("give a size of at least %s, such as 8GiB", humanize.IBytes(minSize))
	}
	*s = sizeFlag(bytes)
	return nil
}

// memoryFlag is the value of --memory.
type memoryFlag sizeFlag

func (m *memoryFlag) register(command *cobra.Command) {
	command.Flags().Var((*sizeFlag)(m), "memory", "most memory to use, such as 8GiB (default 3/4 of the machine's or container's)")
}

func (m *memoryFlag) bytes() (int64, error) {
	if *m != 0 {
		return int64(*m), nil
	}
	total, err := memlimit.FromSystem()
	if err != nil {
		return 0, errors.New("cannot tell how much memory the machine has: give --memory")
	}
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	return int64(total / 4 * 3), nil
}

// openEngine opens a store. The server and its workers get equal shares of the memory.
func openEngine(config session.Config, memory memoryFlag) (*session.Engine, error) {
	total, err := memory.bytes()
	if err != nil {
		return nil, err
	}
	workers := &config.Workers
	share := total / int64(workers.Processes+1)
	if workers.Processes > 0 {
		if share < minMemory {
			return nil, fmt.Errorf("--workers %d needs a --memory of at least %s", workers.Processes, humanize.IBytes(uint64(workers.Processes+1)*minMemory))
		}
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		workers.Command, workers.ProcessMemory = []string{self, "worker"}, share
	}
	config.Memory, config.Cores = fitRuntime(share), cores
	return session.Open(config)
}

// fitRuntime fits the Go runtime to the process's memory. A quarter is for the heap,
// and the rest, which it returns, for slabs.
func fitRuntime(total int64) (slabs int64) {
	heap := total / 4
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heap)
	}
	if heapFloor == nil {
		heapFloor = make([]byte, min(heap/8, maxHeapFloor))
	}
	runtime.GOMAXPROCS(cores + spareThreads)
	return total - heap
}
