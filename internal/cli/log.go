package cli

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"
)

// logFormat is the value of --log-format.
type logFormat string

const (
	textLog logFormat = "text"
	jsonLog logFormat = "json"
)

func (f *logFormat) Type() string { return "format" }

func (f *logFormat) String() string { return string(*f) }

func (f *logFormat) Set(text string) error {
	if *f = logFormat(text); *f != textLog && *f != jsonLog {
		return errors.New("give text or json")
	}
	return nil
}

// logger returns the log of a command. The packages that are given none use it too.
func (f logFormat) logger(command *cobra.Command, level slog.Level) *slog.Logger {
	out, options := command.ErrOrStderr(), &slog.HandlerOptions{Level: level}
	logger := slog.New(slog.NewTextHandler(out, options))
	if f == jsonLog {
		logger = slog.New(slog.NewJSONHandler(out, options))
	}
	slog.SetDefault(logger)
	return logger
}
