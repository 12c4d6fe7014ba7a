package session

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/metrics"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session/peer"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/subscription"
	"github.com/terrace/terrace/internal/tenant"
)

// reportPatience is how long the metrics wait for the feeds' databases.
const reportPatience = time.Second

// startFeeds has the feeds run wherever their databases are written. In a cluster, those
// get a writer without being used.
func (e *Engine) startFeeds() {
	e.store.Watch(e.feeds.Watch)
	for _, database := range e.registry.State().Databases() {
		if database.Subscribed && e.cluster != nil {
			e.cluster.WantWriter(database.ID)
		}
	}
}

// prepareFeed is a subscription.Prepare.
func (e *Engine) prepareFeed(id uint64, config *feed.Config) error {
	state := e.registry.State()
	databases := state.Databases()
	i := slices.IndexFunc(databases, func(d *tenant.Database) bool { return d.ID == id })
	if i < 0 {
		return errDropped
	}
	owner := config.Subscription.Owner
	f := &feeder{data: config.Database, database: databases[i].Name, id: config.Subscription.ID, roles: state.Roles(databases[i].Owner, owner, owner)}
	config.Memory, config.Session, config.Binder = e.pool, f, f.binder
	return nil
}

// markSubscribed comes before a database's first subscription.
func (s *Session) markSubscribed() error {
	if s.standing.database.Subscribed {
		return nil
	}
	return s.edit(func(e *tenant.Edit) error {
		old, err := e.Database(s.database.Name)
		if err == nil {
			database := *old
			database.Subscribed = true
			e.PutDatabase(database)
		}
		return err
	})
}

// holdFeed stops a feed until the transaction ends.
func (s *Session) holdFeed(id catalog.SubscriptionID) error {
	release, err := s.engine.feeds.Hold(s.Context(), s.database.ID, id)
	if err == nil {
		s.txn.heldFeeds = append(s.txn.heldFeeds, release)
	}
	return err
}

// checkUnsubscribed keeps a database that has no sessions from being dropped with a
// subscription, whose slot would stay.
func (e *Engine) checkUnsubscribed(ctx context.Context, name string) error {
	database, err := e.registry.State().Database(name)
	if err != nil || !database.Subscribed {
		return err
	}
	return e.look(ctx, database.ID, func(snapshot *storage.Snapshot) error {
		list := snapshot.Catalog().Subscriptions
		if len(list) == 0 {
			return nil
		}
		return pgerr.New(pgerr.ObjectInUse, "database \"%s\" is being used by logical replication subscription", name).
			WithHint("Drop its subscriptions first, such as \"%s\".", list[0].Name)
	})
}

// feedReports covers the databases that this process writes: all, or else those with some names.
func (e *Engine) feedReports(ctx context.Context, all bool, names []string) metrics.Feeds {
	ctx, cancel := context.WithTimeout(ctx, reportPatience)
	defer cancel()
	feeds := metrics.Feeds{}
	for _, database := range e.registry.State().Databases() {
		if !database.Subscribed || !all && !slices.Contains(names, database.Name) {
			continue
		}
		if live := e.feeds.Live(database.ID); live != nil {
			// A database that cannot be read has no figures, which is what an alert looks for.
			_ = e.visit(ctx, database, func(snapshot *storage.Snapshot) (err error) {
				feeds[database.Name], err = subscription.Reports(snapshot, live)
				return err
			})
		}
	}
	return feeds
}

// Feeds implements system.Server.
func (e *execution) Feeds() []subscription.Live {
	s := e.session
	if live := s.engine.feeds.Live(s.database.ID); live != nil {
		return live
	}
	return gather(s.engine, nil, func(node peer.SessionsClient) (live []subscription.Live) {
		if answer, err := node.ListFeeds(e.env.Context, encodeDatabase(s.database)); err != nil || json.Unmarshal(answer.Json, &live) != nil {
			return nil
		}
		return live
	})
}

// ListFeeds implements peer.SessionsServer.
func (v service) ListFeeds(_ context.Context, database *peer.Database) (*peer.Feeds, error) {
	encoded, err := json.Marshal(v.engine.feeds.Live(database.Id))
	return &peer.Feeds{Json: encoded}, err
}
