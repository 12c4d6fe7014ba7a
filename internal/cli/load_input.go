package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/terrace/terrace/internal/cli/terminal"
	"github.com/terrace/terrace/internal/ingest/load"
)

const standardInput = "-"

func inputPaths(args []string) []string {
	if len(args) == 0 {
		return []string{standardInput}
	}
	return args
}

// openInput opens a file until ctx ends.
func openInput(ctx context.Context, path string, stdin io.Reader) (input load.Input, err error) {
	if path == standardInput {
		if terminal.Is(stdin) {
			return input, errors.New("give a table and then its files, or send a file to standard input")
		}
		return inputOf(ctx, "standard input", stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return input, err
	}
	context.AfterFunc(ctx, func() { _ = file.Close() })
	return inputOf(ctx, path, file)
}

// inputOf leaves what remains of a regular file where it is.
func inputOf(ctx context.Context, name string, data io.Reader) (load.Input, error) {
	if file, ok := data.(*os.File); ok {
		switch info, err := file.Stat(); {
		case err != nil:
			return load.Input{}, err
		case info.IsDir():
			return load.Input{}, fmt.Errorf("%s is a directory; name the files in it", name)
		case info.Mode().IsRegular():
			at, err := file.Seek(0, io.SeekCurrent)
			return load.Input{Name: name, Data: io.NewSectionReader(file, at, info.Size()-at)}, err
		}
	}
	return load.Input{Name: name, Data: interruptible(ctx, data)}, nil
}

// interruptible returns a stream whose reads wait no longer than ctx lasts.
func interruptible(ctx context.Context, data io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(w, data)
		w.CloseWithError(err)
	}()
	return r
}
