package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/terrace/terrace/internal/worker"
)

// workerCommand is what a server with --workers starts.
func workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker SETTINGS",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			go releaseAtRest(command.Context(), allocatedBytes, debug.FreeOSMemory)
			return worker.RunProcess(command.Context(), arguments[0], fitRuntime)
		},
	}
}
