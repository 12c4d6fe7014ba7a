// Terrace is a SQL database for dashboards over rows that change.
package main

import (
	"context"
	"os"

	"github.com/terrace/terrace/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
