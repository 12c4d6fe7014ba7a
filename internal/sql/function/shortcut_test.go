package function

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/types"
)

func randomNumeric(r *rand.Rand, digits int, scale int32) types.Decimal {
	n := r.Int64N(types.Pow10[1+r.IntN(digits)])
	if r.IntN(3) == 0 {
		n = n / 5 * 5
	}
	return types.Decimal{Coef: types.Int128From(n * int64(1-2*r.IntN(2))), Scale: scale}
}

func spelled(d types.Decimal) string { return string(d.Append(nil)) }

// The loops over vectors must give what the functions of one value do.
func TestNumericLoops(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		digits, scale, target := 1+r.IntN(18), r.Int32N(8), r.Int32N(8)
		cases := map[string][][]string{}
		add := func(header string, texts ...string) { cases[header] = append(cases[header], texts) }
		for range 70 {
			a, b := randomNumeric(r, digits, scale+r.Int32N(1+int32(seed%2))), randomNumeric(r, digits, scale)
			add("round numeric int4 numeric", spelled(a), fmt.Sprint(target), spelled(a.Round(target)))
			add("trunc numeric int4 numeric", spelled(a), fmt.Sprint(target), spelled(a.Trunc(target)))
			add("abs numeric numeric", spelled(a), spelled(a.Abs()))
			add("- numeric numeric", spelled(a), spelled(a.Neg()))
			add("floor numeric numeric", spelled(a), spelled(a.Floor(0)))
			add("ceil numeric numeric", spelled(a), spelled(a.Ceil(0)))
			if q, err := a.Div(b); err == nil {
				add("/ numeric numeric numeric", spelled(a), spelled(b), spelled(q))
			}
			if a.Cmp(b) < 0 {
				add("greatest numeric numeric numeric", spelled(a), spelled(b), spelled(b))
				add("least numeric numeric numeric", spelled(b), spelled(a), spelled(a))
			}
		}
		for header, all := range cases {
			newSite(t, &Env{}, strings.Fields(header)).checkEveryWay(all)
		}
	}
}

func TestTimesAreWrittenAlikeInAVector(t *testing.T) {
	zone, _ := types.LoadZone("Australia/Lord_Howe")
	r, start := rand.New(rand.NewPCG(1, 0)), time.Date(2024, 4, 1, 0, 0, 0, 0, zone)
	for template, layout := range map[string]string{"YYYY-MM": "2006-01", "FMDay, DD Mon YYYY TZH:TZM": "Monday, 02 Jan 2006 -07:00", "DD HH24": "02 15"} {
		var cases [][]string
		for range 500 {
			at := start.Add(time.Duration(r.IntN([]int{10, 900}[r.IntN(2)]*24*60)) * time.Minute)
			cases = append(cases, []string{at.Format(time.RFC3339), template, at.Format(layout)})
		}
		newSite(t, &Env{Zone: zone}, []string{"to_char", "timestamptz", "text", "text"}).checkEveryWay(cases)
	}
}

func TestLongTextsChangeCase(t *testing.T) {
	r, letters := rand.New(rand.NewPCG(1, 0)), []rune("aaaazAAAAZ @éÉıİⱥȺ€")
	var lower, upper [][]string
	for n := range 100 {
		text := make([]rune, n)
		for i := range text {
			text[i] = letters[r.IntN(len(letters)-n%3*4)]
		}
		s := string(text)
		lower, upper = append(lower, []string{s, strings.ToLower(s)}), append(upper, []string{s, strings.ToUpper(s)})
	}
	newSite(t, &Env{}, []string{"lower", "text", "text"}).checkEveryWay(lower)
	newSite(t, &Env{}, []string{"upper", "text", "text"}).checkEveryWay(upper)
}
