package sqltest_test

import (
	"compress/gzip"
	"context"
	"crypto/md5"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

var (
	logicFolder = flag.String("logic", "", "folder of sqllogictest files, named *.test or *.test.gz")
	logicSkips  = flag.String("logic-skip", "", "file of sqllogictest records whose outcome does not count, as lines of FILE<tab>LINE")
)

// logicEngine is the name by which the files' conditions know the dialect.
const logicEngine = "postgresql"

// record is a statement or a query of a sqllogictest file.
type record struct {
	line int
	// header is "statement ok", "statement error" or "query TYPES ORDER", as words.
	header []string
	sql    string
	want   []string
}

// TestLogic runs files in the format of SQLite's sqllogictest.
func TestLogic(t *testing.T) {
	if *logicFolder == "" {
		t.Skip("-logic is not set")
	}
	paths, err := filepath.Glob(filepath.Join(*logicFolder, "*.test*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files: %v", err)
	}
	skips := map[string]bool{}
	if *logicSkips != "" {
		for line := range strings.SplitSeq(readText(t, *logicSkips), "\n") {
			skips[line] = true
		}
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			runLogic(t, path, skips)
		})
	}
}

func runLogic(t *testing.T, path string, skips map[string]bool) {
	conn, err := pgconn.Connect(t.Context(), configuration{}.start(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()
	passed, skipped := 0, 0
	for r := range records(readText(t, path)) {
		// A skipped record runs too, for later ones may rely on what it does.
		switch err := r.check(t.Context(), conn); {
		case skips[fmt.Sprint(filepath.Base(path), "\t", r.line)]:
			skipped++
		case err != nil:
			t.Errorf("line %d: %s: %v", r.line, r.sql, err)
		default:
			passed++
		}
	}
	t.Logf("%d records passed, %d skipped", passed, skipped)
}

// readText returns a file's text, unzipped and with plain line ends.
func readText(t *testing.T, path string) string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var source io.Reader = file
	if filepath.Ext(path) == ".gz" {
		if source, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	text, err := io.ReadAll(source)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// records yields the records that are meant for logicEngine.
func records(text string) iter.Seq[record] {
	return func(yield func(record) bool) {
		lines, meant := append(strings.Split(text, "\n"), ""), true
		for i := 0; i < len(lines); i++ {
			words := strings.Fields(lines[i])
			switch {
			case len(words) == 0:
				meant = true
			case words[0] == "skipif", words[0] == "onlyif":
				meant = meant && (words[1] == logicEngine) == (words[0] == "onlyif")
			case words[0] == "halt" && meant:
				return
			case words[0] == "statement", words[0] == "query":
				body := lines[i+1 : i+slices.Index(lines[i:], "")]
				sql, want := body, []string(nil)
				if at := slices.Index(body, "----"); at >= 0 {
					sql, want = body[:at], body[at+1:]
				}
				if meant && !yield(record{i + 1, words, strings.Join(sql, "\n"), want}) {
					return
				}
				i += len(body)
			}
		}
	}
}

func (r record) check(ctx context.Context, conn *pgconn.PgConn) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	results, err := conn.Exec(ctx, r.sql).ReadAll()
	switch {
	case r.header[1] == "error" && err == nil:
		return fmt.Errorf("got %d results, want an error", len(results))
	case r.header[1] == "error":
		return nil
	case err != nil, r.header[0] == "statement":
		return err
	}
	got := r.values(results[0])
	if len(r.want) == 1 && strings.Contains(r.want[0], " values hashing to ") {
		got = []string{fmt.Sprintf("%d values hashing to %x", len(got), md5.Sum([]byte(strings.Join(got, "\n")+"\n")))}
	}
	if !slices.Equal(got, r.want) {
		return fmt.Errorf("got %q, want %q", got, r.want)
	}
	return nil
}

// values returns a result's cells as the header shows and orders them.
func (r record) values(result *pgconn.Result) []string {
	kinds := r.header[1]
	rows := make([][]string, len(result.Rows))
	for i, row := range result.Rows {
		for j, value := range row {
			rows[i] = append(rows[i], logicCell(value, result.FieldDescriptions[j].DataTypeOID, kinds[min(j, len(kinds)-1)]))
		}
	}
	if slices.Contains(r.header, "rowsort") {
		slices.SortFunc(rows, slices.Compare)
	}
	values := slices.Concat(rows...)
	if slices.Contains(r.header, "valuesort") {
		slices.Sort(values)
	}
	return values
}

// logicCell shows a value as an integer (I), a real (R) or text (T).
func logicCell(value []byte, oid uint32, kind byte) string {
	text := string(value)
	if oid == pgtype.BoolOID {
		text = map[string]string{"f": "0", "t": "1"}[text]
	}
	number, _ := strconv.ParseFloat(text, 64) // Other text counts as zero, as in SQLite.
	switch {
	case value == nil:
		return "NULL"
	case kind == 'R':
		return fmt.Sprintf("%.3f", number)
	case kind == 'I' && oid != pgtype.Int8OID:
		return fmt.Sprint(int64(number))
	case text == "":
		return "(empty)"
	}
	return text
}
