package session

import (
	"context"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/subscription"
)

func (p *Portal) dropSubscription(drop *parse.DropSubscription) error {
	s := p.session
	sub, err := p.ownSubscription(drop.Name)
	if err == nil {
		sub, err = p.seizeSubscription(sub)
	}
	switch {
	case drop.IfExists && pgerr.Is(err, pgerr.UndefinedObject):
		s.skip(pgerr.SuccessfulCompletion, err)
		return p.alter(unchanged)
	case err != nil:
		return err
	case sub.MayHaveSlot():
		err = p.dropSlot(sub)
	case sub.Restored && sub.Slot != "":
		s.leaveSlot(sub.Slot)
	}
	if err != nil {
		return err
	}
	return p.alter(func(database *catalog.Database) (*catalog.Database, error) {
		return database.DropSubscription(sub.ID), nil
	})
}

func (p *Portal) dropSlot(sub *catalog.Subscription) error {
	if err := p.session.checkAlone("DROP SUBSCRIPTION"); err != nil {
		return err
	}
	err := p.askSource(func(ctx context.Context) error {
		source, err := subscription.Open(sub)
		if err != nil {
			return err
		}
		dropped, err := source.(subscription.Publisher).DropSlot(ctx)
		if dropped {
			p.session.inform("dropped replication slot \"%s\" on publisher", sub.Slot)
		}
		return err
	})
	if err == nil {
		return nil
	}
	return pgerr.New(pgerr.From(err).Code, "could not drop replication slot \"%s\" on the publisher: %w", sub.Slot, err).
		WithHint("Use ALTER SUBSCRIPTION ... DISABLE to disable the subscription, and then use ALTER SUBSCRIPTION ... SET (slot_name = NONE) to disassociate it from the slot.")
}
