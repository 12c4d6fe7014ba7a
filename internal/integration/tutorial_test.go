//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// lesson is a block of the tutorial as shell commands, with the output that the page shows, if any.
type lesson struct{ commands, output string }

func readTutorial(t *testing.T) (lessons []lesson) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$").FindAllStringSubmatch(string(page), -1) {
		switch language, text := block[1], block[2]; language {
		case "sh":
			lessons = append(lessons, lesson{commands: text})
		case "sql":
			lessons = append(lessons, lesson{commands: "terrace sql <<'END'\n" + text + "END\n"})
		case "text":
			lessons[len(lessons)-1].output = text
		default:
			t.Fatalf("cannot run a block in the language %q", language)
		}
	}
	return lessons
}

// shows tells whether output is what the page shows, where … stands for any part of a line.
func (l lesson) shows(output string) bool {
	pattern := strings.NewReplacer("…", ".*", "\n", " *\n").Replace(regexp.QuoteMeta(strings.TrimSpace(l.output)))
	return l.output == "" || regexp.MustCompile(`^\s*`+pattern+`\s*$`).MatchString(output)
}

// TestTutorial runs the page's first block as the server, and the others in one shell beside it.
func TestTutorial(t *testing.T) {
	lessons, dir := readTutorial(t), t.TempDir()
	path := "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")

	// The shell gives way to the server, to which it passes the flags for free ports.
	first := command(t, "bash", "-c", "exec env "+strings.TrimSpace(lessons[0].commands)+` "$@"`, "bash")
	first.Dir, first.Env = dir, append(os.Environ(), path)
	s := start(t, first)

	const divider = "-- end of a block --"
	script := ""
	for _, l := range lessons[1:] {
		script += l.commands + "echo '" + divider + "'\n"
	}
	second := command(t, "bash", "-euc", strings.NewReplacer("127.0.0.1:5433", s.pg, "127.0.0.1:8099", s.http).Replace(script))
	second.Dir, second.Env = dir, append(os.Environ(), path, "no_proxy=127.0.0.1")
	written, err := second.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, written)
	}
	outputs := strings.Split(string(written), divider)
	for i, l := range lessons[1:] {
		if !l.shows(outputs[i]) {
			t.Errorf("%s\nwrote:%s\nbut the page shows:\n%s", l.commands, outputs[i], l.output)
		}
	}
}
