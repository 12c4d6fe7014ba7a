package session

import (
	"cmp"
	"context"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/subscription"
)

// recopy without names copies all tables, and so needs nothing of what the slot holds.
func (p *Portal) recopy(sub *catalog.Subscription, names []parse.TableName) error {
	if subscription.IsLog(sub.Connection) {
		return pgerr.New(pgerr.WrongObjectType, "subscription \"%s\" follows a topic, which has no table to copy", sub.Name).
			WithHint("SEEK reads its records again.")
	}
	if names == nil {
		return p.setPosition(sub, "")
	}
	env := p.binder(p.Statement, p.snapshot.Catalog())
	for _, name := range names {
		table, err := env.Table(name)
		if err != nil {
			return err
		}
		if !sub.Writes(table.ID) {
			return pgerr.New(pgerr.UndefinedObject, "table \"%s\" is not part of subscription \"%s\"", table.Name, sub.Name)
		}
		if err := feed.Recopy(p.env.Context, p.session.storageTxn(), sub.ID, table.ID); err != nil {
			return err
		}
	}
	return nil
}

// onLog runs an action that only a source of records has.
func (p *Portal) onLog(sub *catalog.Subscription, alter *parse.AlterSubscription) error {
	s := p.session
	source, err := subscription.Open(sub)
	options, badOptions := optionsByName(alter.Options)
	log, ok := source.(subscription.Log)
	switch {
	case err != nil || badOptions != nil:
		return cmp.Or(err, badOptions)
	case !ok:
		return pgerr.New(pgerr.WrongObjectType, "subscription \"%s\" does not follow a topic", sub.Name)
	case alter.Action == parse.Seek:
		return p.moveOffsets(sub, log, options.over(nil))
	case alter.Action == parse.ReplayRejected:
		return p.replay(sub, log, options)
	}
	discarded, err := feed.Discard(p.env.Context, s.storageTxn(), sub.ID)
	if err == nil {
		s.inform("rejected records discarded: %d", discarded)
	}
	return err
}

func (p *Portal) moveOffsets(sub *catalog.Subscription, log subscription.Log, options map[string]string) error {
	return p.askSource(func(ctx context.Context) error {
		return feed.Seek(ctx, p.session.storageTxn(), sub.ID, func(position string) (string, error) { return log.Seek(ctx, position, options) })
	})
}

func (p *Portal) replay(sub *catalog.Subscription, log subscription.Log, options feedOptions) error {
	s := p.session
	overwrite, err := options.takeFlag("overwrite", false)
	for name, o := range options {
		return pgerr.New(pgerr.SyntaxError, "unrecognized REPLAY parameter: \"%s\"", name).At(o.Offset())
	}
	config := feed.Config{Database: s.data, Subscription: sub, Overwrite: overwrite}
	if err := cmp.Or(err, s.engine.prepareFeed(s.database.ID, &config)); err != nil {
		return err
	}
	applied, left, err := feed.Replay(p.env.Context, config, s.storageTxn(), log)
	if err == nil {
		s.inform("records replayed: %d; still rejected: %d", applied, left)
	}
	return err
}
