package quota

import (
	"hash/maphash"
	"maps"
	"math"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxTenants is the most tenants of one database that have buckets of their
	// own at once. Those beyond it share one.
	maxTenants = 100_000
	sweepEvery = time.Second
)

// Tenants are known by a hash, so that a long name takes no room. The seed keeps
// one from choosing another's bucket.
var tenantSeed = maphash.MakeSeed()

// Brokers counts the live brokers, between which each quota is divided. The zero
// value counts one.
type Brokers struct{ others atomic.Int32 }

// SetLive sets the count, which includes this broker.
func (b *Brokers) SetLive(count int) { b.others.Store(int32(max(count-1, 0))) }

// share is positive, however small the rate.
func (b *Brokers) share(rate Rate) float64 {
	return max(float64(rate)/float64(b.others.Load()+1), math.SmallestNonzeroFloat64)
}

// Statement is one that reads user tables, with the quotas in force for it.
type Statement struct {
	// Database is a name, for the error.
	Database string
	// Default is the quota of a database without its own.
	Default  Rate
	Settings Settings
	// Tenant is the name of the role if no tenant is set.
	Tenant string
	// Tables lists each table that is read and has a quota, once.
	Tables []Table
}

// Table is a table with its quota.
type Table struct {
	ID   uint32
	Name string
	Rate Rate
}

// Limiter admits the statements of one database. It is safe for concurrent use.
// While it is idle it holds no timer, and no bucket but the database's.
type Limiter struct {
	brokers *Brokers
	epoch   time.Time

	mu       sync.Mutex
	database bucket
	// Neither map keeps a full bucket past the next sweep. They are nil unless one is due.
	tenants, tables map[uint64]bucket
}

// NewLimiter returns a limiter whose buckets are all full.
func NewLimiter(brokers *Brokers) *Limiter { return &Limiter{brokers: brokers, epoch: time.Now()} }

// Admit counts a statement against its database, its tenant and its tables, if
// all have room. Otherwise it counts nothing, and returns an error with the code
// pgerr.QuotaExceeded, whose cause is a *Refusal.
func (l *Limiter) Admit(st *Statement) error {
	databaseRate, tenantRate := st.Settings.ForDatabase(st.Default), st.Settings.ForTenant(st.Tenant)
	if databaseRate == 0 && tenantRate == 0 && len(st.Tables) == 0 {
		return nil
	}
	if refusal := l.take(st, databaseRate, tenantRate); refusal.Wait > 0 {
		return refusal.report()
	}
	return nil
}

func (l *Limiter) take(st *Statement, databaseRate, tenantRate Rate) (refusal Refusal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Since(l.epoch)
	check := func(b bucket, level, name string, rate Rate) bucket {
		b = b.filled(l.brokers.share(rate), now)
		if wait := b.wait(); wait > refusal.Wait {
			refusal = Refusal{level, name, rate, wait}
		}
		return b
	}

	var database, tenant bucket
	var key uint64
	if databaseRate != 0 {
		database = check(l.database, "database", st.Database, databaseRate)
	}
	if tenantRate != 0 {
		key, tenant = l.tenant(st.Tenant)
		tenant = check(tenant, "tenant", st.Tenant, tenantRate)
	}
	tables := make([]bucket, 0, 8)
	for _, t := range st.Tables {
		tables = append(tables, check(l.tables[uint64(t.ID)], "table", t.Name, t.Rate))
	}
	if refusal.Wait > 0 {
		return refusal
	}

	if databaseRate != 0 {
		l.database = database.spent()
	}
	if l.tenants == nil && (tenantRate != 0 || len(tables) > 0) {
		l.tenants, l.tables = map[uint64]bucket{}, map[uint64]bucket{}
		time.AfterFunc(sweepEvery, l.sweep)
	}
	if tenantRate != 0 {
		l.tenants[key] = tenant.spent()
	}
	for i, t := range st.Tables {
		l.tables[uint64(t.ID)] = tables[i].spent()
	}
	return refusal
}

// tenant returns a tenant's bucket and its key.
func (l *Limiter) tenant(name string) (uint64, bucket) {
	const shared = 0
	key := maphash.String(tenantSeed, name)
	if b, ok := l.tenants[key]; ok || len(l.tenants) < maxTenants {
		return key, b
	}
	return shared, l.tenants[shared]
}

// sweep forgets the buckets that have filled up.
func (l *Limiter) sweep() {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Since(l.epoch)
	isFull := func(_ uint64, b bucket) bool { return b.isFull(now) }
	maps.DeleteFunc(l.tenants, isFull)
	maps.DeleteFunc(l.tables, isFull)
	if len(l.tenants)+len(l.tables) == 0 {
		l.tenants, l.tables = nil, nil
		return
	}
	time.AfterFunc(sweepEvery, l.sweep)
}
