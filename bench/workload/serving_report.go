package workload

import (
	"fmt"
	"math"
	"slices"
)

// rate turns a count over one measurement into one for a second.
func (b *Bench) rate(count int) float64 { return float64(count) / b.Duration.Seconds() }

func (b *Bench) reportServing(settings []setting, results map[setting][]served) {
	totals := table{{"Mode", "Clients", "System", "Queries/s", "p50 ms", "p99 ms", "Upserts/s"}}
	ratios := table{{"Mode", "Clients", "Queries/s", "p99"}}
	byPanel := table{{"Mode", "Clients", "System"}}
	for _, p := range panels {
		byPanel[0] = append(byPanel[0], p.name)
	}
	for _, at := range settings {
		for _, r := range results[at] {
			label := []string{string(at.mode), fmt.Sprint(at.clients), string(r.kind)}
			totals.add(slices.Concat(label, []string{
				figure(b.rate(len(r.all))), figure(r.all.quantile(0.5)), figure(r.all.quantile(0.99)), figure(b.rate(r.upserted)),
			})...)
			for _, times := range r.byPanel {
				label = append(label, figure(times.mean())+" / "+figure(times.quantile(0.99)))
			}
			byPanel.add(label...)
		}
		if len(results[at]) > 1 {
			rate, p99 := againstBest(results[at][0], results[at][1:])
			ratios.add(string(at.mode), fmt.Sprint(at.clients), figure(rate), figure(p99))
		}
	}
	b.print(fmt.Sprintf("Serving %d orders, %s a measurement:", b.Rows, b.Duration), totals)
	if len(ratios) > 1 {
		b.print(fmt.Sprintf("How many times better %s is than the best of the others:", b.Systems[0].Kind()), ratios)
	}
	b.reportHTTP(results)
	b.print("Each query, as mean / p99 in ms:", byPanel)
}

func (b *Bench) reportHTTP(results map[setting][]served) {
	report := table{{"Clients", "Ratio"}}
	for _, clients := range b.Clients {
		if web, wire := results[setting{HTTP, clients}], results[setting{Literals, clients}]; web != nil && wire != nil {
			report.add(fmt.Sprint(clients), figure(float64(len(web[0].all))/float64(len(wire[0].all))))
		}
	}
	if len(report) > 1 {
		b.print("Terrace's queries a second over HTTP, against those over PostgreSQL's protocol:", report)
	}
}

// againstBest returns how many times higher r's rate is than any other, and how
// many times lower its p99.
func againstBest(r served, others []served) (rate, p99 float64) {
	most, least := 0, math.Inf(1)
	for _, other := range others {
		most, least = max(most, len(other.all)), min(least, other.all.quantile(0.99))
	}
	return float64(len(r.all)) / float64(most), least / r.all.quantile(0.99)
}
