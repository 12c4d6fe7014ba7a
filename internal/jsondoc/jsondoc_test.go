package jsondoc

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestNormal(t *testing.T) {
	for given, want := range map[string]string{
		`{ "bb":1 , "c":[ ], "bb":{"a":null} }`: `{"c": [], "bb": {"a": null}}`,
		`[-0.0,1E2,1.50e1,15e-3,0e9,-0.01e1]`:   `[0.0, 100, 15.0, 0.015, 0, -0.1]`,
		`"\u0041\/\u000a\u0001\ud83d\ude00"`:    `"A/\n\u0001😀"`,
	} {
		if got, err := Normal(given); got != want || err != nil {
			t.Errorf("Normal(%s) = %s, %v; want %s", given, got, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":[`, depth/2) + strings.Repeat("]}", depth/2) }
	if _, err := Normal(nested(MaxDepth)); err != nil {
		t.Errorf("at the greatest depth: %v", err)
	}
	for name, c := range map[string]struct {
		text string
		code pgerr.Code
	}{
		"depth":            {nested(MaxDepth + 2), pgerr.StatementTooComplex},
		"long numbers":     {"[" + strings.Repeat("1e131071,", 600) + "1]", pgerr.ProgramLimitExceeded},
		"replaced numbers": {"{" + strings.Repeat(`"a":1e131071,`, 600) + `"a":1}`, pgerr.ProgramLimitExceeded},
		"digits":           {"1e131072", pgerr.NumericValueOutOfRange},
		"zero":             {`"\u0000"`, pgerr.UntranslatableCharacter},
	} {
		if _, err := Normal(c.text); !pgerr.Is(err, c.code) {
			t.Errorf("%s: got %v, want %s", name, err, c.code)
		}
	}
}

func TestKeysAscend(t *testing.T) {
	var last []byte
	for _, value := range []string{
		`[]`, `null`, `""`, `"a"`, `"a\n"`, `"a!"`, `-10`, `-9.55`, `-9.5`, `-0.01`, `0.0`, `0.05`, `1`, `1.01`, `10`, `false`, `true`,
		`[null]`, `[2]`, `[[]]`, `[1, 1]`, `{}`, `{"aa": 1}`, `{"b": 0}`, `{"a": 1, "b": 1}`,
	} {
		key := new(Job).AppendKey(nil, value)
		if bytes.Compare(last, key) >= 0 {
			t.Errorf("%s is not above the value before it", value)
		}
		last = key
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	const doc = `{"a": [1, {"b": "x\ny"}], "c\n": 2}`
	room := make([]byte, 0, 256)
	allocations := testing.AllocsPerRun(100, func() {
		_, _ = AppendUnquoted(room, Step(Step(Member(doc, "a", true), "-1", true), "b", true))
		_ = Member(doc, "c\n", false)
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func decode(t *testing.T, text string) (value any, ok bool) {
	t.Helper()
	if !json.Valid([]byte(text)) {
		t.Fatalf("%q is not JSON", text)
	}
	return value, json.Unmarshal([]byte(text), &value) == nil
}

// FuzzValues holds the package to the standard library, and its operations to each other.
func FuzzValues(f *testing.F) {
	f.Add(`{"b": [1, 2.50, {"c": null}], "a": "\u00e9\n", "b": {"x": 1e2, "y": {}}}`, `{"b": {"x": 100.0}}`, "b")
	f.Add(` [ "a" , [ ] , -0.1e-1 ] `, `"a"`, "-1")
	f.Add(`{"k": [true, {"a": 1}], "n": 1}`, `{"k": [{}]}`, "k")
	f.Add("0\x01", "", "")
	f.Fuzz(func(t *testing.T, text, other, step string) {
		if !utf8.ValidString(text+" "+other+" "+step) || strings.Contains(step, "\x00") {
			return
		}
		if valid := Check(text) == nil; valid != json.Valid([]byte(text)) {
			t.Fatalf("Check(%q) finds it valid: %v", text, valid)
		}
		value, err := Normal(text)
		if err != nil {
			return
		}
		if again, err := Normal(value); again != value {
			t.Fatalf("%s becomes %s, %v", value, again, err)
		}
		want, ok := decode(t, text)
		pretty, _ := AppendPretty(nil, value)
		if got, _ := decode(t, string(pretty)); ok && !reflect.DeepEqual(got, want) {
			t.Fatalf("%s became %s", text, pretty)
		}
		if found, _ := Normal(Step(text, step, false)); found != Step(value, step, true) {
			t.Fatalf("%q is %s in %s, but not in normal form", step, found, text)
		}
		stripped, _ := new(Job).AppendWithoutNulls(nil, text, true)
		decode(t, string(stripped))
		if pattern, err := Normal(other); err == nil {
			checkPick(t, value, pattern)
			checkEdits(t, value, pattern, step)
		}
	})
}

func checkPick(t *testing.T, value, pattern string) {
	t.Helper()
	want, picked := new(Job).Contains(value, pattern), string(AppendPicked(nil, value, string(AppendOutline(nil, pattern))))
	if new(Job).Contains(picked, pattern) != want || IsExact(pattern) && (picked == string(AppendPicked(nil, pattern, pattern))) != want {
		t.Fatalf("%s @> %s is %v, but %s is picked", value, pattern, want, picked)
	}
	if equal := bytes.Equal(new(Job).AppendKey(nil, value), new(Job).AppendKey(nil, pattern)); equal && !want {
		t.Fatalf("%s equals %s, but does not contain it", value, pattern)
	}
}

func checkEdits(t *testing.T, value, item, step string) {
	t.Helper()
	decode(t, string(AppendConcat(nil, value, item)))
	if edited, err := AppendWithout(nil, value, []string{step}); err == nil {
		if decode(t, string(edited)); Has(string(edited), step) {
			t.Fatalf("%s still has %q", edited, step)
		}
	}
	for action := range InsertAfter + 1 {
		edit := Edit{Action: action, Path: strings.Split(step, ","), Item: item}
		if edited, err := edit.Append(nil, value); err == nil {
			decode(t, string(edited))
		}
	}
}

type cancelled struct{}

func (cancelled) CheckCancel() { panic(pgerr.New(pgerr.QueryCanceled, "stop")) }

func TestJobsCanBeStopped(t *testing.T) {
	job, long := Job{Of: cancelled{}}, "["+strings.Repeat("1, ", 1<<15)+"1]"
	for name, work := range map[string]func(){
		"key":      func() { job.AppendKey(nil, long) },
		"contains": func() { job.Contains(long, "[2]") },
		"normal":   func() { _, _ = job.AppendNormal(nil, long) },
		"strip":    func() { _, _ = job.AppendWithoutNulls(nil, long, true) },
	} {
		err := func() (err error) {
			defer pgerr.Recover(&err)
			work()
			return nil
		}()
		if !pgerr.Is(err, pgerr.QueryCanceled) {
			t.Errorf("%s: got %v, want 57014", name, err)
		}
	}
}
