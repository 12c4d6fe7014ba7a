package system

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/subscription"
	"github.com/terrace/terrace/internal/types"
)

func init() {
	terraceSchema.define(terraceOID+6, "subscriptions", subscriptionRows, `name state error text, lag_seconds float8,
		backlog retained_wal_bytes stale_tables rejected_records changes retries int8, committed_at timestamptz,
		enabled bool, owner source text, publications options _text, target_table slot_name position text`)
	terraceSchema.define(terraceOID+7, "subscription_tables", subscribedTableRows, "subscription schema_name table_name state detail text")
	terraceSchema.define(terraceOID+8, "rejected_records", rejectedRows, `subscription text, number int8, topic text, partition int4,
		record_offset int8, sqlstate reason key value text, key_bytes value_bytes bytea, produced_at rejected_at timestamptz`)
	pgCatalog.define(6100, "pg_subscription", pgSubscriptionRows, `oid subdbid oid, subskiplsn text=0/0, subname name, subowner oid,
		subenabled bool, subbinary bool=f, substream subtwophasestate char, subdisableonerr bool=t, subpasswordrequired bool=f,
		subrunasowner bool=t, subfailover bool=f, subconninfo text, subslotname name, subsynccommit text=on, subpublications _text,
		suborigin text=any`)
}

// seesFeed reports whether the reader answers for a subscription. Its figures and errors
// tell of all the tenants that share its tables.
func (r *Reader) seesFeed(s *catalog.Subscription) bool {
	me := r.Roles.Current
	return me.Superuser || r.Tenant == "" && (me.Has(s.Owner) || me.Owns(r.Database.Access))
}

func (s *scan) subscriptions() []*catalog.Subscription {
	return slices.DeleteFunc(slices.Clone(s.Snapshot.Catalog().Subscriptions), func(x *catalog.Subscription) bool { return !s.seesFeed(x) })
}

func (s *scan) reports() []subscription.Report {
	if len(s.subscriptions()) == 0 {
		return nil
	}
	all := must(subscription.Reports(s.Snapshot, s.Server.Feeds()))
	return slices.DeleteFunc(all, func(r subscription.Report) bool { return !s.seesFeed(r.Subscription) })
}

func timestampOrNull(t time.Time) types.Value { return pick(t.IsZero(), null, timestamp(t)) }

// readable gives NULL for nothing, and replaces each byte that a text cannot hold.
func readable(s string) types.Value {
	return textOrNull(strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD"))
}

func subscriptionRows(s *scan) {
	d := s.Snapshot.Catalog()
	for _, r := range s.reports() {
		x := r.Subscription
		target := ifFound(d.Table(x.Target), func(t *catalog.Table) types.Value { return text(d.Schema(t.Schema).Name + "." + t.Name) })
		s.emit(text(x.Name), text(string(r.State)), readable(r.Error), pick(r.Connected, types.FloatValue(r.Delay.Seconds()), null),
			pick(r.Connected, integer(r.Behind), null), pick(r.Measured, integer(r.Retained), null), integer(r.Stale), integer(r.Kept),
			integer(r.Changes), integer(r.Retries), timestampOrNull(r.Committed), boolean(x.Enabled), text(s.Roles.Get(x.Owner).Name),
			text(x.Address), textsOrNull(x.Publications), settingList(x.Options), target, textOrNull(x.Slot), readable(r.Position))
	}
}

func subscribedTableRows(s *scan) {
	d := s.Snapshot.Catalog()
	for _, r := range s.reports() {
		states := map[catalog.TableID]feed.TableState{r.Subscription.Target: {State: feed.Following}}
		maps.Copy(states, r.Tables)
		if r.Copying != 0 {
			states[r.Copying] = feed.TableState{State: feed.Copying}
		}
		for _, id := range slices.Sorted(maps.Keys(states)) {
			if t := d.Table(id); t != nil {
				s.emit(text(r.Subscription.Name), text(d.Schema(t.Schema).Name), text(t.Name), text(states[id].State.String()), readable(states[id].Detail))
			}
		}
	}
}

// rejectedRows shows records only to one who may read all rows of their table.
func rejectedRows(s *scan) {
	me := s.Roles.Current
	for _, x := range s.subscriptions() {
		if t := s.Snapshot.Catalog().Table(x.Target); t == nil || !me.Can(t.Access, catalog.Select) || me.IsBoundBy(t) {
			continue
		}
		for r, err := range feed.Rejections(s.Snapshot, x.ID) {
			r = must(r, err)
			key, value := pick(r.Key == nil, null, text(string(r.Key))), pick(r.Value == nil, null, text(string(r.Value)))
			s.emit(text(x.Name), integer(r.Number), readable(r.Topic), integer(r.Partition), integer(r.Offset), text(string(r.Code)), readable(r.Reason),
				pick(len(r.Key) == 0, key, readable(string(r.Key))), pick(len(r.Value) == 0, value, readable(string(r.Value))), key, value,
				timestampOrNull(r.Time), timestamp(r.RejectedAt))
		}
	}
}

func pgSubscriptionRows(s *scan) {
	for _, x := range s.subscriptions() {
		s.emit(integer(catalog.TableID(x.ID).OID()), integer(databaseOID(s.Database)), text(x.Name), integer(roleOID(x.Owner)), boolean(x.Enabled),
			text("f"), text("d"), text(x.Address), textOrNull(x.Slot), textsOrNull(x.Publications))
	}
}
