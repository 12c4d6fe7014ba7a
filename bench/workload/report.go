package workload

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// missing stands for a figure that a system could not give.
const missing = "-"

// table is a Markdown table. Its first row is the heading.
type table [][]string

func (t *table) add(cells ...string) { *t = append(*t, cells) }

// print writes a table under a title, with its columns lined up.
func (b *Bench) print(title string, t table) {
	rule := make([]string, len(t[0]))
	for i := range rule {
		width := 3
		for _, row := range t {
			width = max(width, len(row[i]))
		}
		rule[i] = strings.Repeat("-", width-1) + ":"
	}
	fmt.Fprintf(b.Out, "%s\n\n", title)
	for _, row := range slices.Insert(t, 1, rule) {
		for i, cell := range row {
			fmt.Fprintf(b.Out, "| %*s ", len(rule[i]), cell)
		}
		fmt.Fprintln(b.Out, "|")
	}
	fmt.Fprintln(b.Out)
}

// figure writes a number with three significant digits or more, and NaN as missing.
func figure(x float64) string {
	switch {
	case math.IsNaN(x):
		return missing
	case x == 0:
		return "0"
	default:
		return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(x)))), x)
	}
}

// latencies are the times of queries, in milliseconds.
type latencies []float64

func (l *latencies) add(d time.Duration) { *l = append(*l, d.Seconds()*1000) }

// quantile returns the least latency that the fraction q of all do not exceed,
// or NaN if there are none. It sorts l.
func (l latencies) quantile(q float64) float64 {
	if len(l) == 0 {
		return math.NaN()
	}
	slices.Sort(l)
	return l[max(0, int(math.Ceil(q*float64(len(l))))-1)]
}

func (l latencies) mean() float64 {
	sum := 0.0
	for _, x := range l {
		sum += x
	}
	return sum / float64(len(l))
}

// geometricMean is NaN if any latency is.
func (l latencies) geometricMean() float64 {
	logs := make(latencies, len(l))
	for i, x := range l {
		logs[i] = math.Log(x)
	}
	return math.Exp(logs.mean())
}
