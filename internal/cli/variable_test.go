package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestVariables(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct{ variables, args, want string }{
		{"DATA=DIR FORMAT=csv COMMAND=VALUES(1)", "sql", "column1\n1\n"},
		{"DATA=DIR FORMAT=csv COMMAND=VALUES(1)", "sql --format json -c VALUES(2)", `[{"column1":2}]` + "\n"},
		{"DATA=DIR URL= FORMAT= VERSION=1 HELP=1", "sql -c CHECKPOINT", "CHECKPOINT\n"},
		{"DATA=DIR FILE=missing", "sql -c CHECKPOINT", "CHECKPOINT\n"},
		{"URL=nowhere", "sql --data DIR -c CHECKPOINT", "CHECKPOINT\n"},
		{"URL=nowhere MEMORY=1", "sql --data DIR", "invalid TERRACE_MEMORY, for --memory: give a size"},
		{"DATA=DIR MEMORY=1", "sql --url nowhere", "--url needs the form"},
		{"DATA=DIR MEMORY=1 URL=nowhere", "sql", "--url needs the form"},
		{"", "sql --data DIR --url nowhere", "none of the others can be"},
		{"DATA=DIR FORMAT=table", "load t", "the file is empty"},
		{"DATA=DIR LOAD_FORMAT=table", "load t", "invalid TERRACE_LOAD_FORMAT"},
		{"DATA=DIR", "check DIR/missing", "missing"},
		{"ETCD=127.0.0.1:1 STORE=nowhere", "restore --data DIR -d shop DIR/missing", "missing"},
		{"DATA=DIR TLS_CERT=c", "serve", "tls-key"},
		{"DATA=DIR ETCD=127.0.0.1:1", "serve", "needs --store"},
		{"DATA=DIR ALLOW_PLAINTEXT=perhaps", "serve", "invalid TERRACE_ALLOW_PLAINTEXT"},
	} {
		t.Run(c.variables+" "+c.args, func(t *testing.T) {
			for pair := range strings.FieldsSeq(strings.ReplaceAll(c.variables, "DIR", dir)) {
				name, value, _ := strings.Cut(pair, "=")
				t.Setenv("TERRACE_"+name, value)
			}
			if _, got := terrace(t, "", strings.Fields(strings.ReplaceAll(c.args, "DIR", dir))...); !strings.Contains(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestHelpNamesEachVariable(t *testing.T) {
	flag := regexp.MustCompile(`(?m)^  (?:-\w,|   ) --([\w-]+).*`)
	for _, command := range []string{"backup", "check", "demo", "load", "restore", "serve", "sql"} {
		_, help := terrace(t, "", command, "--help")
		flags := flag.FindAllStringSubmatch(help, -1)
		if len(flags) < 2 {
			t.Errorf("%s: no flags in %s", command, help)
		}
		for _, f := range flags {
			if named := strings.Contains(strings.Replace(f[0], "_LOAD_", "_", 1), "$TERRACE_"+strings.ToUpper(strings.ReplaceAll(f[1], "-", "_"))); named == (f[1] == "help") {
				t.Errorf("%s: %s", command, f[0])
			}
		}
	}
}

func TestVersionAndCompletion(t *testing.T) {
	version = "v1.2.3"
	defer func() { version = "" }()
	for args, want := range map[string]string{
		"--version":                "terrace version v1.2.3 (go",
		"completion bash":          "__start_terrace",
		"__complete sql --format=": "table\ncsv\njson\n",
	} {
		if status, got := terrace(t, "", strings.Fields(args)...); status != 0 || !strings.Contains(got, want) {
			t.Errorf("%s: status %d, %s", args, status, got)
		}
	}
}
