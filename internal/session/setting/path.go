package setting

import (
	"regexp"
	"strings"
)

var (
	plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	// A list of names is not SQL: an unquoted one may be a keyword, or $user.
	firstName = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")*)"|([^\s",][^\s,]*))\s*(,|$)`)
)

func searchPath(v *Values, name, text string) (string, error) {
	v.SearchPath = nil
	rest := strings.TrimSpace(text)
	for more := rest != ""; more; {
		match := firstName.FindStringSubmatch(rest)
		if match == nil {
			return "", invalid(name, text).WithDetail("List syntax is invalid.")
		}
		v.SearchPath = append(v.SearchPath, strings.ReplaceAll(match[1], `""`, `"`)+strings.Map(lowerASCII, match[2]))
		rest, more = rest[len(match[0]):], match[3] != ""
	}
	return text, nil
}

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

func joinNames(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		if !plainName.MatchString(name) {
			name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		quoted[i] = name
	}
	return JoinWords(quoted)
}
