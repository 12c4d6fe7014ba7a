// Package load owns the one routine behind terrace load and POST /ingest: files
// into a table, which it creates if need be, all or nothing. It only runs SQL, so
// privileges, policies and a cluster's writer are the connection's concern.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/ingest/survey"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/types"
)

// Conn is a session outside a transaction. The server's errors are *pgerr.Error.
// After a load has failed, closing it is what rolls back.
type Conn interface {
	// Query runs SQL whose result, if it has one, is one value of type text.
	Query(ctx context.Context, sql string) (string, error)
	// Copy runs a COPY FROM STDIN, and returns its count of rows.
	Copy(ctx context.Context, sql string, data io.Reader) (int64, error)
}

// Request is what to load, and where.
type Request struct {
	// Table is a name as in SQL, with or without a schema. Any other text is the name itself.
	Table string
	// Key has the columns of the primary key.
	Key     []string
	Inputs  []Input
	Options survey.Options
	// Scratch takes the inputs that cannot be read twice.
	Scratch spill.Spooler
	// Watch may be nil.
	Watch Watcher
}

// Result is what a load has committed.
type Result struct {
	// Table is the name as it must be written in SQL.
	Table   string
	Rows    int64
	Columns []ingest.Column
	// Definition is the statement that created the table, unless it was there.
	Definition string
	// Notices say what the load has done that the user may not expect.
	Notices []string
}

// Run loads the inputs in one transaction. It reads none of them for a role that
// may not write. If it returns the cause of ctx, it has loaded nothing: the end of
// ctx does not stop a commit.
func Run(ctx context.Context, conn Conn, request Request) (Result, error) {
	l := &loader{Request: request, conn: conn}
	defer l.close()
	result, err := l.run(ctx)
	if err = cmp.Or(context.Cause(ctx), err); err == nil {
		_, err = conn.Query(context.WithoutCancel(ctx), "COMMIT")
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

type loader struct {
	Request
	conn    Conn
	sources []survey.Source
	spools  []*spill.Spool
}

// run does all but commit.
func (l *loader) run(ctx context.Context) (Result, error) {
	t, err := l.lookUp(ctx)
	if err == nil {
		err = l.open(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	result, err := l.fill(ctx, t)
	if t.exists() || !pgerr.Is(err, pgerr.DuplicateTable) {
		return result, err
	}
	// Another load has created the table meanwhile.
	if _, err = l.query(ctx, "ROLLBACK"); err == nil {
		t, err = l.lookUp(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return l.fill(ctx, t)
}

// fill surveys before the transaction begins, so that no lock waits for that.
func (l *loader) fill(ctx context.Context, t *table) (Result, error) {
	found, err := survey.Files(ctx, l.watched(ctx, Surveying), t.columns(), l.Options)
	if err != nil {
		return Result{}, err
	}
	result, begin := Result{Table: t.name.String(), Columns: found.Columns}, "BEGIN"
	if !t.exists() {
		if result.Definition, err = t.definition(found.Columns, l.Key); err != nil {
			return Result{}, err
		}
		begin += "; " + result.Definition
	}
	if _, err := l.query(ctx, begin); err != nil {
		return Result{}, err
	}
	for i, source := range l.watched(ctx, Loading) {
		rows, err := l.copy(ctx, t.name, found.Files[i], source)
		if err != nil {
			return Result{}, inFile(err, t.name, source.Name)
		}
		result.Rows += rows
		for _, notice := range slices.Concat(found.Files[i].Notices, t.unfilled(found.Files[i].Columns)) {
			result.Notices = append(result.Notices, source.Name+": "+notice)
		}
	}
	if !t.exists() && len(l.Key) > 0 {
		err = l.noteReplaced(ctx, t, &result)
	}
	return result, err
}

// noteReplaced tells if a new table's key does not tell the rows apart.
func (l *loader) noteReplaced(ctx context.Context, t *table, result *Result) error {
	text, err := l.query(ctx, fmt.Sprintf(keptSQL, parse.QuoteText(t.Schema), parse.QuoteText(t.name.table)))
	if err != nil {
		return err
	}
	kept, err := strconv.ParseInt(text, 10, 64)
	if kept < result.Rows {
		result.Notices = append(result.Notices, fmt.Sprintf("rows have the same key, and the last of them wins: the table keeps %d of %d", kept, result.Rows))
	}
	return err
}

// query and copy send no byte that could cut a statement short.
func (l *loader) query(ctx context.Context, sql string) (string, error) {
	if err := types.CheckText(sql); err != nil {
		return "", err
	}
	return l.conn.Query(ctx, sql)
}

func (l *loader) copy(ctx context.Context, into name, file survey.File, source survey.Source) (int64, error) {
	if len(file.Columns) == 0 {
		return 0, nil
	}
	sql := fmt.Sprintf("COPY %s (%s) FROM STDIN WITH (%s)", into, quoteAll(file.Columns), file.Options.SQL())
	if err := types.CheckText(sql); err != nil {
		return 0, err
	}
	return l.conn.Copy(ctx, sql, io.NewSectionReader(source.Data, 0, source.Size))
}

// inFile names the file in an error's context, where COPY has named the table.
func inFile(err error, into name, file string) error {
	e, ok := errors.AsType[*pgerr.Error](err)
	if !ok {
		return err
	}
	if place, ok := strings.CutPrefix(e.Where, "COPY "+into.table); ok || place == "" {
		return e.WithWhere("%s%s", file, place)
	}
	return e.WithWhere("%s\n%s", e.Where, file)
}
