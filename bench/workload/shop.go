package workload

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/terrace/terrace/bench/system"
)

const (
	tenants    = 1000
	products   = 20_000
	categories = 40

	day  = 24 * 60 * 60
	year = 365 * day
	// present is 2026-01-01 in seconds since 1970. The first orders fill the year before it.
	present = 1_767_225_600

	// A batch is batchHalf new orders and as many changes to those of the last week.
	batchHalf        = 50
	batchesPerSecond = 100
)

var (
	// statuses repeats each in proportion to its share of the orders.
	statuses = slices.Concat(slices.Repeat([]string{"delivered"}, 12), slices.Repeat([]string{"shipped"}, 3),
		[]string{"paid", "paid", "pending", "canceled", "returned"})
	countries = []string{"US", "GB", "DE", "FR", "JP", "CA", "AU", "BR", "IN", "IT", "ES", "NL", "SE", "PL", "MX", "KR", "CH", "NO", "ZA", "SG"}

	// zipf[t] is the sum of 1/k for k up to t+1.
	zipf = func() (sums [tenants]float64) {
		sum := 0.0
		for t := range sums {
			sum += 1 / float64(t+1)
			sums[t] = sum
		}
		return sums
	}()
)

// shop is the serving workload's data. An order follows from its id, and a
// batch from its number, so every system gets the same rows and nothing need be kept.
type shop struct {
	// rows is the number of orders before the first batch. Ids count from 1.
	rows int64
	dir  string
	// only, unless zero, is the one tenant whose orders are loaded and asked for.
	only int64
}

func (s shop) has(o order) bool { return s.only == 0 || o.tenant == s.only }

type order struct {
	tenant, id, placedAt, customer, product, quantity, cents int64
	status, country                                          string
}

// dice are seeded random numbers that need no allocation.
type dice struct{ rand.PCG }

func newDice(a, b int64) (d dice) {
	// Nearby seeds would start PCG on related sequences.
	const spread = 0x9e3779b97f4a7c15
	d.Seed(uint64(a)*spread, uint64(b)*spread)
	return d
}

// below returns a number from 0 to n-1.
func (d *dice) below(n int64) int64 { return int64(d.Uint64() % uint64(n)) }

// skewed is below with small numbers more likely.
func (d *dice) skewed(n int64) int64 { return d.below(1 + d.below(n)) }

func (d *dice) status() string { return statuses[d.below(int64(len(statuses)))] }

// order returns an order as it is first placed.
func (s shop) order(id int64) order {
	const precision = 1 << 53
	d := newDice(id, 0)
	rank, _ := slices.BinarySearch(zipf[:], float64(d.below(precision))/precision*zipf[tenants-1])
	o := order{tenant: int64(rank + 1), id: id, placedAt: present - year + id*year/s.rows}
	if id > s.rows {
		o.placedAt = present + (id-s.rows)/(batchHalf*batchesPerSecond)
	}
	// A tenant has about one customer for ten orders, and a customer stays in one country.
	o.customer = 1 + d.below(10+int64(float64(s.rows)/zipf[tenants-1])/o.tenant/10)
	home := newDice(o.customer, o.tenant)
	o.country = countries[home.skewed(int64(len(countries)))]
	o.product = 1 + d.skewed(products)
	o.revise(&d)
	return o
}

// revise draws what an upsert may change.
func (o *order) revise(d *dice) {
	price := newDice(o.product, -1)
	o.status, o.quantity = d.status(), 1+d.skewed(8)
	o.cents = o.quantity * (199 + price.skewed(30_000))
}

// batch returns the rows of the writer's nth upsert, from 0. Their keys differ.
func (s shop) batch(n int64) []order {
	d := newDice(n, -2)
	latest := s.rows + n*batchHalf
	stride := max(1, s.rows*7*day/year/batchHalf)
	orders := make([]order, 0, 2*batchHalf)
	for i := range int64(batchHalf) {
		changed := s.order(latest - i*stride - d.below(stride))
		changed.revise(&d)
		orders = append(orders, s.order(latest+1+i), changed)
	}
	return orders
}

// appendTo appends the order's values with commas between them, as CSV or as SQL.
func (o order) appendTo(dst []byte, form func(system.Argument, []byte) []byte) []byte {
	for _, value := range [...]system.Argument{
		system.Integer(o.tenant), system.Integer(o.id), system.Time(o.placedAt), system.Word(o.status),
		system.Integer(o.customer), system.Integer(o.product), system.Word(o.country), system.Integer(o.quantity),
	} {
		dst = append(form(value, dst), ',')
	}
	return append(strconv.AppendInt(dst, o.cents/100, 10), '.', byte('0'+o.cents/10%10), byte('0'+o.cents%10))
}
