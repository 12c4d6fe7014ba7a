package workload

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/terrace/terrace/bench/system"
)

const (
	createWebEvents = `CREATE TABLE web_events (id bigint NOT NULL, happened_at timestamp NOT NULL, happened_on date NOT NULL, site int NOT NULL,
		visitor bigint NOT NULL, visit bigint NOT NULL, address bigint NOT NULL, region int NOT NULL, country text NOT NULL, device text NOT NULL,
		browser text NOT NULL, width smallint NOT NULL, kind text NOT NULL, url text NOT NULL, title text NOT NULL, referrer text NOT NULL,
		phrase text NOT NULL, campaign smallint NOT NULL, status smallint NOT NULL, load_ms int NOT NULL, bytes int NOT NULL,
		scrolled smallint NOT NULL, is_new smallint NOT NULL, is_refresh smallint NOT NULL, PRIMARY KEY (id))`
	eventsDigest = "SELECT count(*), sum(site), sum(length(url)), sum(length(phrase)), max(title), sum(bytes) FROM web_events"

	sites      = 5000
	eventsSpan = 30 * day
)

var (
	devices    = []string{"phone", "desktop", "tablet", "television"}
	browsers   = []string{"Chrome", "Safari", "Firefox", "Edge", "Samsung Internet", "Opera", "Brave", "Vivaldi"}
	widths     = []int64{390, 1920, 412, 1536, 360, 1440, 1366, 2560, 820, 3840}
	eventKinds = []string{"view", "scroll", "click", "search", "basket", "purchase"}
	responses  = []int64{200, 304, 302, 404, 500}
	sections   = []string{"product", "article", "category", "video", "forum", "help", "account", "checkout"}
	syllables  = []string{"ka", "to", "mi", "ren", "sa", "lo", "ve", "dor", "pi", "un", "el", "ba", "shi", "go", "an", "tre", "mu", "os", "fa", "lin"}
)

// events is one wide table of web events in the order of their times. An event follows from its id.
type events struct {
	rows int64
	dir  string
}

// WebEvents measures counts, aggregates, searches and top-N over one wide table.
func (b *Bench) WebEvents(ctx context.Context) error {
	queries := make([]query, len(eventQueries))
	for i, sql := range eventQueries {
		queries[i] = query{number: i + 1, sql: sql}
	}
	queries, err := chosen(queries, b.Queries)
	if err != nil {
		return err
	}
	e := events{rows: b.Events, dir: b.Dir}
	if err := e.generate(); err != nil {
		return err
	}
	if err := b.load(ctx, e); err != nil {
		return err
	}
	return b.timeQueries(ctx, fmt.Sprint(e.rows, " web events"), queries)
}

func (e events) identity() (name, size string) { return "events", fmt.Sprint(e.rows) }

func (e events) file() string { return filepath.Join(e.dir, fmt.Sprintf("events-%d.csv", e.rows)) }

func (e events) generate() error { return generate(e.file(), writeLines(e.rows, e.appendEvent)) }

func (e events) load(ctx context.Context, kind system.Kind, conn system.Conn) error {
	if err := system.Exec(ctx, conn, "DROP TABLE IF EXISTS web_events", createWebEvents); err != nil {
		return err
	}
	if err := conn.Load(ctx, "web_events", e.file()); err != nil {
		return err
	}
	return system.Exec(ctx, conn, afterLoad(kind, "web_events")...)
}

// steep is skewed with a few numbers far more likely than the rest.
func (d *dice) steep(n int64) int64 { return d.below(1 + d.skewed(1+d.skewed(n))) }

// oneIn returns 1 with a chance of one in n, and otherwise 0.
func (d *dice) oneIn(n int64) int64 { return d.below(n) / (n - 1) }

func pick[T any](d *dice, from []T) T { return from[d.skewed(int64(len(from)))] }

// appendWords appends made-up words that follow from a number.
func appendWords(dst []byte, number int64, count int, between byte) []byte {
	d := newDice(number, -5)
	for i := range count {
		if i > 0 {
			dst = append(dst, between)
		}
		for range 2 + d.below(3) {
			dst = append(dst, pick(&d, syllables)...)
		}
	}
	return dst
}

func appendURL(dst []byte, site, page int64) []byte {
	dst = append(appendWords(append(dst, "https://"...), site, 1, 0), ".example/"...)
	dst = append(append(dst, sections[page%int64(len(sections))]...), '/')
	return appendWords(dst, site<<32+page, 2, '-')
}

func appendNumbers(dst []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		dst = append(strconv.AppendInt(dst, n, 10), ',')
	}
	return dst
}

// appendEvent gives a visitor one place and one device, and a page one title.
// Most events have no search phrase and no campaign.
func (e events) appendEvent(dst []byte, id int64) []byte {
	d := newDice(id, -4)
	at := present - eventsSpan + (id-1)*eventsSpan/e.rows
	who, site, page := newDice(d.skewed(1+e.rows/5), -6), 1+d.steep(sites), d.steep(1+e.rows/2000)
	visitor, region := int64(who.Uint64()>>1), who.steep(2000)
	stay := newDice(visitor, at/day)

	dst = time.Unix(at, 0).UTC().AppendFormat(appendNumbers(dst, id), time.DateTime+","+time.DateOnly+",")
	dst = appendNumbers(dst, site, visitor, int64(stay.Uint64()>>1), who.below(1<<32), region)
	dst = fmt.Appendf(dst, "%s,%s,%s,%d,%s,", countries[region%int64(len(countries))],
		pick(&who, devices), pick(&who, browsers), pick(&who, widths), pick(&d, eventKinds))
	dst = append(appendURL(dst, site, page), ',')
	dst = append(appendWords(dst, site<<32+page, 4, ' '), `,"`...)
	if d.below(2) == 0 {
		dst = appendURL(dst, 1+d.steep(sites), d.steep(100))
	}
	if dst = append(dst, `","`...); d.oneIn(8) == 1 {
		phrase := d.steep(1 + e.rows/10)
		dst = appendWords(dst, -phrase, 1+int(phrase%3), ' ')
	}
	dst = appendNumbers(append(dst, `",`...), d.oneIn(50)*(1+d.skewed(30)), responses[d.oneIn(10)*d.skewed(int64(len(responses)))],
		20+d.steep(20_000), 500+d.steep(2_000_000), d.below(101), stay.oneIn(4), d.oneIn(12))
	return dst[:len(dst)-1]
}
