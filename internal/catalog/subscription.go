package catalog

import (
	"slices"

	"github.com/terrace/terrace/internal/pgerr"
)

// SubscriptionID identifies a subscription within its database. No table has the same id.
type SubscriptionID uint32

// Subscription describes a feed. It is stored as it is, and never changes in place.
type Subscription struct {
	ID    SubscriptionID `json:"id"`
	Name  string         `json:"name"`
	Owner RoleID         `json:"owner"`
	// Connection is a URL, whose scheme picks the source. It may hold a password.
	Connection string `json:"connection"`
	// Address is the connection without its secrets.
	Address string `json:"address"`
	// Publications holds PostgreSQL's publications, or Kafka's topics.
	Publications []string `json:"publications"`
	// Options holds what the source is to interpret. None is a secret.
	Options map[string]string `json:"options,omitempty"`
	// Slot names the replication slot, if the source keeps one for it.
	Slot string `json:"slot,omitempty"`
	// Target, if not zero, is the one table that takes all records.
	Target TableID `json:"target,omitempty"`
	// Tables lists the other tables that the feed writes.
	Tables  []TableID `json:"tables,omitempty"`
	Enabled bool      `json:"enabled,omitempty"`
	// Idle says that it has never been enabled.
	Idle bool `json:"idle,omitempty"`
	// Fault is the error that disabled it, if one did.
	Fault string `json:"fault,omitempty"`
	// Restored marks a copy from a backup, whose Slot is the original's.
	Restored bool `json:"restored,omitempty"`
	// Edition rises with each change that calls for the feed to start again.
	Edition uint64 `json:"edition"`
}

// MayHaveSlot reports whether its source may keep a slot that is its own.
func (s *Subscription) MayHaveSlot() bool { return s.Slot != "" && !s.Idle && !s.Restored }

// Writes reports whether the feed writes a table.
func (s *Subscription) Writes(table TableID) bool {
	return s.Target == table || slices.Contains(s.Tables, table)
}

// Subscription returns the one with an id, or nil.
func (d *Database) Subscription(id SubscriptionID) *Subscription {
	return d.findSubscription(func(s *Subscription) bool { return s.ID == id })
}

// SubscriptionNamed returns the one with a name, or nil.
func (d *Database) SubscriptionNamed(name string) *Subscription {
	return d.findSubscription(func(s *Subscription) bool { return s.Name == name })
}

func (d *Database) findSubscription(is func(*Subscription) bool) *Subscription {
	if i := slices.IndexFunc(d.Subscriptions, is); i >= 0 {
		return d.Subscriptions[i]
	}
	return nil
}

// PutSubscription returns d with a subscription in place of the one that has its id,
// or, if it has none, with one more.
func (d *Database) PutSubscription(s Subscription) (*Database, error) {
	if other := d.SubscriptionNamed(s.Name); other != nil && other.ID != s.ID {
		return nil, pgerr.New(pgerr.DuplicateObject, "subscription \"%s\" already exists", s.Name)
	}
	next := d.next()
	next.Subscriptions = slices.Clone(d.Subscriptions)
	if i := slices.Index(d.Subscriptions, d.Subscription(s.ID)); i >= 0 {
		next.Subscriptions[i] = &s
		return next, nil
	}
	next.lastID++
	s.ID, next.Subscriptions = SubscriptionID(next.lastID), append(next.Subscriptions, &s)
	return next, nil
}

// DropSubscription returns d without a subscription. Its tables stay.
func (d *Database) DropSubscription(id SubscriptionID) *Database {
	next := d.next()
	next.Subscriptions = slices.DeleteFunc(slices.Clone(d.Subscriptions), func(s *Subscription) bool { return s.ID == id })
	return next
}

// CheckSubscribed fails if next lacks a table of d that one of its subscriptions writes.
func (d *Database) CheckSubscribed(next *Database) error {
	for _, s := range next.Subscriptions {
		for _, id := range append([]TableID{s.Target}, s.Tables...) {
			if t := d.Table(id); t != nil && next.Table(id) == nil {
				return pgerr.New(pgerr.DependentObjectsStillExist, "cannot drop table %s because subscription %s writes to it", t.Name, s.Name).
					WithHint("Drop the subscription first, or take the table out of its publication and refresh it.")
			}
		}
	}
	return nil
}

// ReassignSubscriptions returns d with another owner for those of some roles.
func (d *Database) ReassignSubscriptions(former []RoleID, owner RoleID) *Database {
	return d.editSubscriptions(func(s *Subscription) {
		if slices.Contains(former, s.Owner) {
			s.Owner, s.Edition = owner, s.Edition+1
		}
	})
}

// BackedUp returns d as a backup holds it: no feed runs in a restored copy until it is asked to.
func (d *Database) BackedUp() *Database {
	return d.editSubscriptions(func(s *Subscription) { s.Enabled, s.Restored = false, true })
}

func (d *Database) editSubscriptions(edit func(*Subscription)) *Database {
	if len(d.Subscriptions) == 0 {
		return d
	}
	next := d.next()
	next.Subscriptions = make([]*Subscription, len(d.Subscriptions))
	for i, s := range d.Subscriptions {
		next.Subscriptions[i] = new(*s)
		edit(next.Subscriptions[i])
	}
	return next
}
