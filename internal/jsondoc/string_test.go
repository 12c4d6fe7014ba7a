package jsondoc_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/jsondoc"
)

func FuzzJSONString(f *testing.F) {
	for _, seed := range []string{"", "plain", "\"\\\n\t\r\x00\x1f\x7f", "é\u2028😀</script>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		var got string
		if err := json.Unmarshal(jsondoc.AppendString(nil, text), &got); err != nil || got != text {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
	})
}
