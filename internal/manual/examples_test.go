package manual

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/cli"
	"github.com/terrace/terrace/internal/sql/parse"
)

var (
	// A block of SQL, or the statement above a plan.
	sqlExample   = regexp.MustCompile("(?ms)^```(?:sql\n(.*?)^```|\n(EXPLAIN .*?;\n))")
	statementEnd = regexp.MustCompile(`; *(--.*)?\n`)
	// optional is a clause in brackets, as in BACKUP TO '…' [KEEP 7].
	optional     = regexp.MustCompile(` \[([A-Z]+ \w+)\]`)
	subscription = regexp.MustCompile(`^(CREATE|ALTER) SUBSCRIPTION`)

	shellExample = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	invocation   = regexp.MustCompile(`(?m)^(?:\w+=\S+ )*terrace ([^#<>|\n]+)`)
	shellWord    = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
)

// statements returns those of a page's examples that can run with no other server.
// It only parses those of a subscription.
func statements(t *testing.T, page string) (list []string) {
	for _, block := range sqlExample.FindAllStringSubmatch(read(t, page), -1) {
		for _, text := range statementEnd.Split(block[1]+block[2], -1) {
			switch text = strings.TrimSpace(optional.ReplaceAllString(text, " $1")); {
			case text == "" || strings.HasPrefix(text, "CREATE PUBLICATION"):
			case subscription.MatchString(text):
				if _, err := parse.Parse(text, 0); err != nil {
					t.Errorf("%s: %s: %v", page, text, err)
				}
			case strings.Contains(text, "$1"):
				list = append(list, "PREPARE example AS "+text, "DEALLOCATE example")
			default:
				list = append(list, text)
			}
		}
	}
	return list
}

func terrace(t *testing.T, input string, args ...string) {
	t.Helper()
	var output strings.Builder
	if cli.Run(t.Context(), args, strings.NewReader(input), &output, &output) != 0 {
		t.Errorf("terrace %s:\n%s", strings.Join(args, " "), &output)
	}
}

// TestSQLExamples runs each page's SQL in order, on a new store. What a page takes for
// granted is in the file of testdata that has its name. The tutorial is an integration test.
func TestSQLExamples(t *testing.T) {
	for _, page := range allPages(t) {
		name, list := strings.TrimSuffix(filepath.Base(page), ".md"), statements(t, page)
		if len(list) == 0 || name == "tutorial" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			given, err := os.ReadFile(filepath.Join("testdata", name+".sql"))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				t.Fatal(err)
			}
			script := string(given) + strings.Join(list, "\n;\n")
			terrace(t, strings.ReplaceAll(script, "'/backups'", parse.QuoteText(t.TempDir())), "sql", "--data", t.TempDir())
			t.Logf("%d statements", len(list))
		})
	}
}

// TestCommandExamples checks that each command exists and takes its flags. With --help it does no more.
func TestCommandExamples(t *testing.T) {
	var lines []string
	for _, page := range allPages(t) {
		for _, block := range find(shellExample, read(t, page)) {
			lines = append(lines, find(invocation, strings.ReplaceAll(block, "\\\n", ""))...)
		}
	}
	if len(lines) == 0 {
		t.Fatal("no page shows a command")
	}
	for _, line := range lines {
		terrace(t, "", slices.Insert(shellWord.FindAllString(line, -1), 1, "--help")...)
	}
	t.Logf("%d commands", len(lines))
}
