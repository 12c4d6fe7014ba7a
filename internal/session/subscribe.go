package session

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/subscription"
)

// sourcePatience is how long a statement waits for a subscription's source.
const sourcePatience = 20 * time.Second

var errSilentSource = pgerr.New(pgerr.ConnectionFailure, "the subscription's source does not answer")

// askSource bounds a statement's calls to a source.
func (p *Portal) askSource(ask func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(p.env.Context, sourcePatience, errSilentSource)
	defer cancel()
	if err := ask(ctx); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// createSubscription leaves nothing at the source, and so can be rolled back.
func (p *Portal) createSubscription(create *parse.CreateSubscription) error {
	s := p.session
	if err := s.role().CheckSuperuser("create subscription"); err != nil {
		return err
	}
	sub, connects, err := p.newSubscription(create)
	if err != nil {
		return err
	}
	source, err := openSource(sub)
	if err != nil {
		return err
	}
	var position string
	if _, err = p.snapshot.Catalog().PutSubscription(*sub); err == nil && connects {
		err = p.askSource(func(ctx context.Context) (err error) {
			position, err = greet(ctx, source)
			return err
		})
	}
	if err == nil {
		err = s.markSubscribed()
	}
	if err == nil {
		err = p.alterAndLook(putSubscription(sub))
	}
	if err != nil || position == "" {
		return err
	}
	return p.setPosition(p.snapshot.Catalog().SubscriptionNamed(sub.Name), position)
}

// newSubscription also reports whether the statement is to connect.
func (p *Portal) newSubscription(create *parse.CreateSubscription) (_ *catalog.Subscription, connects bool, err error) {
	sub := &catalog.Subscription{Name: create.Name, Owner: p.session.role().ID, Connection: create.Connection, Publications: create.Publications}
	if !subscription.IsLog(sub.Connection) {
		sub.Slot = subscription.NewSlotName(sub.Name)
	}
	generated := sub.Slot
	options, err := optionsByName(create.Options)
	if err != nil {
		return nil, false, err
	}
	connects, badConnect := options.takeFlag("connect", true)
	sub.Enabled, err = options.takeFlag("enabled", connects)
	switch err := cmp.Or(badConnect, err, p.setFeedOptions(sub, options)); {
	case err != nil:
		return nil, false, err
	case !connects && sub.Enabled:
		return nil, false, pgerr.New(pgerr.SyntaxError, "connect = false and enabled = true are mutually exclusive options")
	case !connects && sub.Slot != generated && sub.Slot != "":
		return nil, false, pgerr.Unsupported("a slot_name with connect = false")
	}
	sub.Idle = !sub.Enabled
	return sub, connects, nil
}

// greet checks the source of a new subscription, and returns the position to start from, if it has one yet.
func greet(ctx context.Context, source subscription.Source) (position string, err error) {
	if log, ok := source.(subscription.Log); ok {
		return log.Seek(ctx, "", nil)
	}
	if err := source.Check(ctx); err != nil {
		return "", err
	}
	return "", source.(subscription.Publisher).CheckSlotFree(ctx)
}

// openSource checks a subscription that a statement has written, and gives it its address.
func openSource(sub *catalog.Subscription) (subscription.Source, error) {
	for i, name := range sub.Publications {
		if slices.Contains(sub.Publications[:i], name) {
			return nil, pgerr.New(pgerr.DuplicateObject, "publication name \"%s\" used more than once", name)
		}
	}
	source, err := subscription.Open(sub)
	if err != nil {
		return nil, err
	}
	if _, ok := source.(subscription.Publisher); ok && sub.Enabled && sub.Slot == "" {
		return nil, pgerr.New(pgerr.ObjectNotInPrerequisiteState, "a subscription that is enabled must have a slot name")
	}
	sub.Address = source.Address()
	return source, nil
}

func putSubscription(sub *catalog.Subscription) change {
	return func(database *catalog.Database) (*catalog.Database, error) {
		if sub.Target != 0 && database.Table(sub.Target) == nil {
			return nil, pgerr.New(pgerr.UndefinedTable, "the subscription's target table has been dropped")
		}
		return database.PutSubscription(*sub)
	}
}

// setPosition with the empty one makes a feed start afresh.
func (p *Portal) setPosition(sub *catalog.Subscription, position string) error {
	return feed.Seek(p.env.Context, p.session.storageTxn(), sub.ID, func(string) (string, error) { return position, nil })
}

// feedOptions are those of a statement that have yet to be interpreted.
type feedOptions map[string]parse.Option

func optionsByName(list []parse.Option) (feedOptions, error) {
	options := feedOptions{}
	for _, o := range list {
		if _, twice := options[o.Name]; twice {
			return nil, pgerr.New(pgerr.SyntaxError, "conflicting or redundant options").At(o.Offset())
		}
		options[o.Name] = o
	}
	return options, nil
}

func (options feedOptions) take(name string) (o parse.Option, given bool) {
	o, given = options[name]
	delete(options, name)
	return o, given
}

func (options feedOptions) takeFlag(name string, otherwise bool) (bool, error) {
	if o, given := options.take(name); given {
		return o.Bool()
	}
	return otherwise, nil
}

// over returns a copy of some values with the options' on top. One without a value is true.
func (options feedOptions) over(old map[string]string) map[string]string {
	values := map[string]string{}
	maps.Copy(values, old)
	for name, o := range options {
		if values[name] = o.Value; !o.HasValue {
			values[name] = "true"
		}
	}
	return values
}

// setFeedOptions leaves all but the slot and the target for the source to judge.
func (p *Portal) setFeedOptions(sub *catalog.Subscription, options feedOptions) error {
	if !subscription.IsLog(sub.Connection) {
		if o, given := options.take("slot_name"); given {
			if sub.Slot, sub.Restored = o.Value, false; o.Value == "none" {
				sub.Slot = ""
			} else if !o.HasValue {
				return pgerr.New(pgerr.SyntaxError, "slot_name requires a parameter").At(o.Offset())
			}
		}
	} else if o, given := options.take("target_table"); given {
		database := p.snapshot.Catalog()
		table, err := p.binder(p.Statement, database).RelationNamed(o.Value)
		if err != nil {
			return err
		}
		if !table.IsTable() || database.Table(table.ID) == nil || database.Schema(table.Schema).Temporary {
			return pgerr.New(pgerr.WrongObjectType, "\"%s\" is not a permanent table", table.Name)
		}
		sub.Target = table.ID
	}
	sub.Options = options.over(sub.Options)
	return nil
}
