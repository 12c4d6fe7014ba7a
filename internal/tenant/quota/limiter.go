package quota

import (
	"hash/maphash"
	"maps"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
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
	// id is the database's.
	id    uint64
	epoch time.Time

	mu       sync.Mutex
	database bucket
	// Neither map keeps a full bucket past the next sweep. They are nil unless one is due.
	tenants, tables map[uint64]bucket
	// shares has the quotas that are in demand, if there are other brokers.
	shares map[Key]*share
}

// NewLimiter returns a database's limiter, whose buckets are all full.
func NewLimiter(brokers *Brokers, database uint64) *Limiter {
	return &Limiter{brokers: brokers, id: database, epoch: time.Now()}
}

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
	shares := make([]*share, 0, 10)
	var short *share
	check := func(b bucket, level Level, id uint64, name string, rate Rate) bucket {
		s := l.share(level, id, now)
		shares = append(shares, s)
		b = b.filled(rate, s.ask(rate), now)
		if wait := b.wait(); wait > refusal.Wait {
			refusal, short = Refusal{level, name, rate, wait}, s
		}
		return b
	}

	var database, tenant bucket
	var key uint64
	if databaseRate != 0 {
		database = check(l.database, OfDatabase, 0, st.Database, databaseRate)
	}
	if tenantRate != 0 {
		key, tenant = l.tenant(st.Tenant)
		tenant = check(tenant, OfTenant, xxh3.HashString(st.Tenant), st.Tenant, tenantRate)
	}
	tables := make([]bucket, 0, 8)
	for _, t := range st.Tables {
		tables = append(tables, check(l.tables[uint64(t.ID)], OfTable, uint64(t.ID), t.Name, t.Rate))
	}
	if refusal.Wait > 0 {
		short.refuse(now)
		return refusal
	}

	for _, s := range shares {
		s.admit()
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
