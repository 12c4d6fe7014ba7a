package session

import (
	"context"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/bind"
	"github.com/terrace/terrace/internal/sql/function"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/sql/system"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/tenant"
)

var errNoSession = pgerr.Unsupported("a function that needs a session, in a table that a feed writes")

// feeder is the function.Session of a feed's defaults and checks. A table's owner writes
// those, so they get none of the powers of the subscription's.
type feeder struct {
	data     *storage.Database
	database string
	id       catalog.SubscriptionID
	roles    *tenant.Roles
}

func (f *feeder) binder(database *catalog.Database) *bind.Env {
	return &bind.Env{
		Database: f.database, Catalog: database, SearchPath: []string{catalog.DefaultSchema}, Zone: time.UTC,
		Slots: plan.NewSlots(nil), NoParams: true, Roles: f.roles, Role: f.roles.Current, System: system.Lookup,
	}
}

// NextValues draws from a sequence that the owner of one of the feed's tables may use.
func (f *feeder) NextValues(name string, values []int64, identity bool) error {
	snapshot, err := f.data.Latest(context.Background())
	if err != nil {
		return err
	}
	defer snapshot.Release()
	d := snapshot.Catalog()
	table, subscription := d.TableByOID(name), d.Subscription(f.id)
	if table == nil || table.Sequence == nil || subscription == nil {
		return errNoSession
	}
	mayUse := func(t *catalog.Table) bool {
		return subscription.Writes(t.ID) && checkCanAny(f.roles.Get(t.Owner), table, catalog.Usage|catalog.Update) == nil
	}
	if !identity && !slices.ContainsFunc(d.Tables(), mayUse) {
		return tenant.Denied("for sequence %s", table.Name)
	}
	sequence, err := f.data.Sequence(nil, table.ID)
	if err != nil {
		return err
	}
	return sequence.Next(values)
}

func (f *feeder) Database() string { return f.database }
func (f *feeder) Role() string     { return f.roles.Current.Name }
func (f *feeder) User() string     { return f.roles.Current.Name }

func (*feeder) PID() int32                                       { return 0 }
func (*feeder) Schema() string                                   { return catalog.DefaultSchema }
func (*feeder) Setting(string) (string, bool)                    { return "", false }
func (*feeder) SetSetting(string, *string, bool) (string, error) { return "", errNoSession }
func (*feeder) Cancel(int32, bool) (bool, error)                 { return false, errNoSession }
func (*feeder) Lock(function.AdvisoryLock, bool) (bool, error)   { return false, errNoSession }
func (*feeder) Unlock(function.AdvisoryLock) bool                { return false }
func (*feeder) UnlockAll()                                       {}
func (*feeder) SetValue(string, int64, bool) error               { return errNoSession }
func (*feeder) CurrentValue(string) (int64, error)               { return 0, errNoSession }
func (*feeder) LastValue() (int64, error)                        { return 0, errNoSession }
func (*feeder) Position(string) (int64, bool, error)             { return 0, false, errNoSession }
func (*feeder) SerialSequence(string, string) (string, error)    { return "", errNoSession }
func (*feeder) Source() *system.Source                           { panic(errNoSession) }
