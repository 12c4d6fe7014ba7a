package session

import (
	"slices"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
	"github.com/terrace/terrace/internal/subscription"
)

// ownSubscription finds one that the role may change.
func (p *Portal) ownSubscription(name string) (*catalog.Subscription, error) {
	sub := p.snapshot.Catalog().SubscriptionNamed(name)
	if sub == nil {
		return nil, pgerr.New(pgerr.UndefinedObject, "subscription \"%s\" does not exist", name)
	}
	return sub, p.session.role().CheckOwns(catalog.Access{Owner: sub.Owner}, "subscription", name)
}

// seizeSubscription stops a feed, locks the catalog, and returns the subscription as it then is.
// The feed comes first, since it may hold that lock for as long as it copies.
func (p *Portal) seizeSubscription(seen *catalog.Subscription) (*catalog.Subscription, error) {
	if err := p.session.holdFeed(seen.ID); err != nil {
		return nil, err
	}
	if err := p.alterAndLook(unchanged); err != nil {
		return nil, err
	}
	sub, err := p.ownSubscription(seen.Name)
	if err == nil && sub.ID != seen.ID {
		return p.seizeSubscription(sub)
	}
	return sub, err
}

// redirections change what the server connects to, or reads there.
var redirections = []parse.SubscriptionAction{
	parse.SetConnection, parse.SetPublications, parse.AddPublications, parse.DropPublications, parse.SetFeedOptions, parse.SetSubscriber,
}

func (p *Portal) alterSubscription(alter *parse.AlterSubscription) error {
	old, err := p.ownSubscription(alter.Name)
	if err == nil && slices.Contains(redirections, alter.Action) {
		err = p.session.role().CheckSuperuser("change the source, the options or the owner of a subscription")
	}
	if err == nil {
		old, err = p.seizeSubscription(old)
	}
	if err != nil {
		return err
	}
	sub := *old
	sub.Edition++
	if err := p.changeSubscription(&sub, alter); err != nil {
		return err
	}
	return p.alter(func(database *catalog.Database) (*catalog.Database, error) {
		// A replay adds to these.
		sub.Tables = database.Subscription(sub.ID).Tables
		return putSubscription(&sub)(database)
	})
}

func (p *Portal) changeSubscription(sub *catalog.Subscription, alter *parse.AlterSubscription) error {
	switch alter.Action {
	case parse.Enable:
		return p.enableFeed(sub)
	case parse.Disable:
		sub.Enabled = false
	case parse.RenameSubscription:
		sub.Name = alter.NewName
	case parse.SetSubscriber:
		owner, err := p.session.standing.roles.Owner(alter.Owner)
		if err != nil {
			return err
		}
		sub.Owner = owner.ID
	case parse.RefreshPublication:
		if !sub.Enabled {
			return pgerr.New(pgerr.ObjectNotInPrerequisiteState, "ALTER SUBSCRIPTION ... REFRESH is not allowed for disabled subscriptions")
		}
		return p.checkSource(sub)
	case parse.RefreshTable:
		return p.recopy(sub, alter.Tables)
	case parse.Seek, parse.ReplayRejected, parse.DiscardRejected:
		return p.onLog(sub, alter)
	case parse.SetFeedOptions:
		return p.changeFeedOptions(sub, alter.Options)
	case parse.SetConnection:
		if subscription.IsLog(alter.Connection) != subscription.IsLog(sub.Connection) {
			return pgerr.Unsupported("changing a subscription to another kind of source")
		}
		sub.Connection = alter.Connection
		return p.checkSource(sub)
	default:
		if err := changePublications(sub, alter); err != nil {
			return err
		}
		return p.checkSource(sub)
	}
	return nil
}

// checkSource connects only if the subscription is enabled, so that a paused one can always be changed.
func (p *Portal) checkSource(sub *catalog.Subscription) error {
	source, err := openSource(sub)
	if err != nil || !sub.Enabled {
		return err
	}
	return p.askSource(source.Check)
}

func changePublications(sub *catalog.Subscription, alter *parse.AlterSubscription) error {
	if alter.Action == parse.SetPublications {
		sub.Publications = alter.Publications
		return nil
	}
	list := slices.Clone(sub.Publications)
	for _, name := range alter.Publications {
		switch i, adds := slices.Index(list, name), alter.Action == parse.AddPublications; {
		case adds && i >= 0:
			return pgerr.New(pgerr.DuplicateObject, "publication \"%s\" is already in subscription \"%s\"", name, sub.Name)
		case adds:
			list = append(list, name)
		case i < 0:
			return pgerr.New(pgerr.InvalidObjectDefinition, "publication \"%s\" is not in subscription \"%s\"", name, sub.Name)
		case len(list) == 1:
			return pgerr.New(pgerr.InvalidObjectDefinition, "cannot drop all the publications from a subscription")
		default:
			list = slices.Delete(list, i, i+1)
		}
	}
	sub.Publications = list
	return nil
}

func (p *Portal) changeFeedOptions(sub *catalog.Subscription, list []parse.Option) error {
	old := *sub
	options, err := optionsByName(list)
	if err == nil {
		err = p.setFeedOptions(sub, options)
	}
	if err != nil {
		return err
	}
	source, err := openSource(sub)
	if err != nil || sub.Slot == old.Slot && sub.Restored == old.Restored {
		return err
	}
	if old.Slot != "" && old.Slot != sub.Slot {
		p.session.leaveSlot(old.Slot)
	}
	// A feed that starts afresh would replace a slot that is there.
	progress, err := feed.ProgressOf(p.snapshot, sub.ID)
	if err != nil || progress.Position != "" || sub.Slot == "" {
		return err
	}
	return p.askSource(source.(subscription.Publisher).CheckSlotFree)
}

func (s *Session) leaveSlot(slot string) {
	s.notice(pgerr.New(pgerr.SuccessfulCompletion, "replication slot \"%s\" stays on the publisher", slot).
		WithHint("It retains WAL. If no other subscription uses it, drop it there with pg_drop_replication_slot."))
}

// enableFeed gives a restored subscription a slot of its own, from which it copies all again.
func (p *Portal) enableFeed(sub *catalog.Subscription) error {
	if sub.Restored && sub.Slot != "" {
		p.session.inform("subscription \"%s\" is restored from a backup, so it takes a new slot and copies its tables again", sub.Name)
		p.session.leaveSlot(sub.Slot)
		sub.Slot = subscription.NewSlotName(sub.Name)
		if err := p.setPosition(sub, ""); err != nil {
			return err
		}
	}
	sub.Enabled, sub.Restored, sub.Fault, sub.Idle = true, false, "", false
	_, err := openSource(sub)
	return err
}
