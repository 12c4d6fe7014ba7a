package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	readme       = "../../README.md"
	contributing = "../../CONTRIBUTING.md"
	docs         = "../../docs/*.md"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```$")
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

// find returns the first group of each match.
func find(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func read(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// prose returns a page without its blocks of code.
func prose(t *testing.T, page string) string { return codeBlock.ReplaceAllString(read(t, page), "") }

func docPages(t *testing.T) []string {
	pages, err := filepath.Glob(docs)
	if err != nil || len(pages) == 0 {
		t.Fatalf("no pages match %s: %v", docs, err)
	}
	return pages
}

func allPages(t *testing.T) []string { return append(docPages(t), readme, contributing) }

// hasAnchor tells whether a page has the heading to which GitHub gives that anchor.
func hasAnchor(t *testing.T, page, anchor string) bool {
	return slices.ContainsFunc(find(heading, prose(t, page)), func(title string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-") == anchor
	})
}

func TestLinks(t *testing.T) {
	for _, page := range allPages(t) {
		for _, target := range find(link, codeSpan.ReplaceAllString(prose(t, page), "")) {
			name, anchor, _ := strings.Cut(target, "#")
			path := page
			if name != "" {
				path = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(path); err != nil || anchor != "" && !hasAnchor(t, path, anchor) {
				t.Errorf("%s: the link to %s leads nowhere", page, target)
			}
		}
	}
	for _, page := range docPages(t) {
		if !slices.Contains(find(link, prose(t, readme)), "docs/"+filepath.Base(page)) {
			t.Errorf("the README does not list %s", page)
		}
	}
}
