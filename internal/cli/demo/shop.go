package demo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	shopTenants  = 1000
	shopProducts = 5000
	shopHistory  = 365 * 24 * time.Hour
	// Every tradeInterval, tradeRows orders are upserted. Half of them are new,
	// and half are changes to the latest recentOrders.
	tradeInterval = 100 * time.Millisecond
	tradeRows     = 100
	recentOrders  = 2000

	shopSchema = `
CREATE TABLE products (id int PRIMARY KEY, name text NOT NULL, category text NOT NULL, price numeric(8,2) NOT NULL);
CREATE TABLE orders (
  tenant int, id bigint, placed_at timestamptz NOT NULL, status text NOT NULL, customer int NOT NULL,
  product int NOT NULL, country text NOT NULL, quantity int NOT NULL, total numeric(12,2) NOT NULL,
  PRIMARY KEY (tenant, id)
) WITH (sort_key = 'tenant, placed_at', upsert = true)`
	copyOrders = "COPY orders FROM STDIN (FORMAT csv)"
)

var (
	categories = []string{"books", "clothing", "electronics", "food", "garden", "music", "sports", "toys"}
	countries  = []string{"US", "US", "US", "DE", "DE", "GB", "FR", "IN", "JP", "BR", "CA", "AU"}
	// Each of these lists a status as often as it is likely.
	pastStatuses   = []string{"delivered", "delivered", "delivered", "delivered", "delivered", "delivered", "cancelled", "returned"}
	recentStatuses = []string{"paid", "paid", "shipped", "shipped", "delivered", "cancelled"}
)

// shop generates the demo's data. All of an order but its status follows from
// its id, so that a change needs no memory of the order.
type shop struct {
	// history orders were placed before opened, and placed in all. The others have been
	// placed since trading began.
	history, placed int
	opened, trading time.Time
	source          rand.PCG
	random          *rand.Rand
}

func newShop(history int, now time.Time) *shop {
	s := &shop{history: history, opened: now.UTC()}
	s.random = rand.New(&s.source)
	return s
}

// load creates the tables and fills them.
func (s *shop) load(ctx context.Context, conn *pgconn.PgConn) error {
	if err := conn.Exec(ctx, shopSchema).Close(); err != nil {
		return err
	}
	var products bytes.Buffer
	for id := 1; id <= shopProducts; id++ {
		fmt.Fprintf(&products, "%d,Product %[1]d,%s,%s\n", id, categories[id%len(categories)], appendCents(nil, price(id)))
	}
	if _, err := conn.CopyFrom(ctx, &products, "COPY products FROM STDIN (FORMAT csv)"); err != nil {
		return err
	}
	_, err := conn.CopyFrom(ctx, pastOrders{s}, copyOrders)
	return err
}

// pastOrders reads as the CSV of the orders from before the shop opened.
type pastOrders struct{ *shop }

func (o pastOrders) Read(p []byte) (int, error) {
	const longestLine = 128
	if len(p) < longestLine {
		return 0, io.ErrShortBuffer
	}
	lines := p[:0]
	for len(p)-len(lines) >= longestLine {
		if o.placed == o.history {
			return len(lines), io.EOF
		}
		o.placed++
		lines = o.appendOrder(lines, o.placed, pick(pastStatuses))
	}
	return len(lines), nil
}

// trade upserts orders until that fails, or ctx ends.
func (s *shop) trade(ctx context.Context, conn *pgconn.PgConn) error {
	s.trading = time.Now().UTC()
	var lines []byte
	// A turn that is late is made up for, so that orders keep up with the clock.
	for turn := s.trading; ; turn = turn.Add(tradeInterval) {
		time.Sleep(time.Until(turn))
		lines = lines[:0]
		for range tradeRows / 2 {
			s.placed++
			lines = s.appendOrder(lines, s.placed, "new")
			lines = s.appendOrder(lines, s.placed-rand.IntN(min(s.placed, recentOrders)), pick(recentStatuses))
		}
		if _, err := conn.CopyFrom(ctx, bytes.NewReader(lines), copyOrders); err != nil {
			return err
		}
	}
}

func (s *shop) appendOrder(line []byte, id int, status string) []byte {
	s.source.Seed(uint64(id)*0x9e3779b97f4a7c15, uint64(id))
	// A tenant's share falls with its number, as in Zipf's law.
	tenant := int(math.Pow(shopTenants+1, s.random.Float64()))
	customer, product, quantity := 1+s.random.IntN(50_000), 1+s.random.IntN(shopProducts), 1+s.random.IntN(5)
	from, gap := s.trading, tradeInterval/(tradeRows/2)
	if id <= s.history {
		from, gap = s.opened, shopHistory/time.Duration(s.history)
	}
	placedAt := from.Add(time.Duration(id-s.history) * gap)

	line = appendNumbers(line, tenant, id)
	line = append(placedAt.AppendFormat(line, time.RFC3339), ',')
	line = append(append(line, status...), ',')
	line = appendNumbers(line, customer, product)
	line = append(append(line, countries[customer%len(countries)]...), ',')
	line = appendNumbers(line, quantity)
	return append(appendCents(line, quantity*price(product)), '\n')
}

// price returns a product's price in cents.
func price(product int) int { return 299 + product*7919%(40+30*(product%len(categories)))*100 }

func pick(choices []string) string { return choices[rand.IntN(len(choices))] }

func appendNumbers(line []byte, numbers ...int) []byte {
	for _, n := range numbers {
		line = append(strconv.AppendInt(line, int64(n), 10), ',')
	}
	return line
}

func appendCents(line []byte, cents int) []byte {
	return append(strconv.AppendInt(line, int64(cents/100), 10), '.', byte('0'+cents/10%10), byte('0'+cents%10))
}
