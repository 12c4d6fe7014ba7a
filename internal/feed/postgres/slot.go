package postgres

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/jackc/pglogrepl"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

const (
	longestSlotName = 63
	// releaseLimit is how long the source gets to notice that a slot's reader has gone.
	releaseLimit = 5 * time.Second
	// logEnd is SQL for the end of the log, on a primary or a standby.
	logEnd = `CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END`
	// asNumber turns SQL for a place in the log into that for its number.
	asNumber = ` - '0/0'`
)

// slotState is what the source says of a replication slot.
type slotState struct {
	// Usable says that it decodes this database with pgoutput, and Lost that it no longer can.
	Usable, Lost bool
	// Restart is the oldest place that it keeps, and End is the end of the source's log.
	Restart, Confirmed, End lsn
}

func checkSlotName(name string) error {
	if len(name) > longestSlotName || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		return pgerr.New(pgerr.InvalidName, `replication slot name "%s" is not valid`, name).
			WithHint("It has at most %d lower case letters, digits and underscores.", longestSlotName)
	}
	return nil
}

func (s *Source) slotState(ctx context.Context, c connection) (slotState, bool, error) {
	// Older versions lack the column for a conflict with a standby's recovery.
	return queryOne[slotState](ctx, c, `SELECT json_build_object(
		'usable', plugin = 'pgoutput' AND database = current_database(), 'lost', wal_status = 'lost' OR to_json(s) ->> 'conflicting' = 'true',
		'restart', restart_lsn`+asNumber+`, 'confirmed', confirmed_flush_lsn`+asNumber+`, 'end', `+logEnd+asNumber+`)
		FROM pg_replication_slots s WHERE slot_name = `+parse.QuoteText(s.slot))
}

// retained returns the bytes of log that the slot keeps from being removed.
func (s slotState) retained() int64 {
	if s.Restart == 0 {
		return 0
	}
	return int64(s.End - min(s.Restart, s.End))
}

// visitSlot is slotState on a connection of its own.
func (s *Source) visitSlot(ctx context.Context) (slotState, bool, error) {
	c, err := s.connect(ctx, ordinary)
	if err != nil {
		return slotState{}, false, err
	}
	defer c.close()
	return s.slotState(ctx, c)
}

// Retained returns the bytes of log that the source keeps for the subscription.
func (s *Source) Retained(ctx context.Context) (int64, error) {
	state, _, err := s.visitSlot(ctx)
	return state.retained(), err
}

// CheckSlotFree fails if the source has a slot of the subscription's name already.
func (s *Source) CheckSlotFree(ctx context.Context) error {
	_, found, err := s.visitSlot(ctx)
	if found {
		return s.slotTaken()
	}
	return err
}

func (s *Source) slotTaken() error {
	return pgerr.New(pgerr.DuplicateObject, `replication slot "%s" already exists on the source`, s.slot)
}

// DropSlot removes the subscription's slot, and reports whether there was one.
func (s *Source) DropSlot(ctx context.Context) (dropped bool, err error) {
	c, err := s.connect(ctx, replication)
	if err != nil {
		return false, err
	}
	defer c.close()
	// WAIT would wait for ever for another subscriber, and then take its slot.
	for limit := time.Now().Add(releaseLimit); ; time.Sleep(releaseLimit / 250) {
		err := dropSlot(ctx, c, s.slot)
		if pgerr.Is(err, pgerr.UndefinedObject) {
			return false, nil
		} else if !pgerr.Is(err, pgerr.ObjectInUse) || time.Now().After(limit) {
			return err == nil, err
		}
	}
}

func dropSlot(ctx context.Context, c connection, name string) error {
	return translate(pglogrepl.DropReplicationSlot(ctx, c.PgConn, quote(name), pglogrepl.DropReplicationSlotOptions{}))
}

// makeSlot sees to it that the slot has all changes from now on. One that an interrupted
// first copy has left will do.
func (s *Source) makeSlot(ctx context.Context, c connection) error {
	state, found, err := s.slotState(ctx, c)
	switch {
	case err != nil:
		return err
	case found && !state.Usable:
		return feed.Lasting(s.slotTaken())
	case found && !state.Lost:
		return nil
	case found:
		if err := dropSlot(ctx, c, s.slot); err != nil {
			return err
		}
	}
	_, err = pglogrepl.CreateReplicationSlot(ctx, c.PgConn, quote(s.slot), "pgoutput", pglogrepl.CreateReplicationSlotOptions{SnapshotAction: "(SNAPSHOT 'nothing')"})
	return translate(err)
}

// beginSnapshot starts a transaction that sees just those whose commits start before a place in the log.
func beginSnapshot(ctx context.Context, c connection) (lsn, error) {
	if err := c.execute(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"); err != nil {
		return 0, err
	}
	name := "terrace_copy_" + strings.ToLower(rand.Text())
	slot, err := pglogrepl.CreateReplicationSlot(ctx, c.PgConn, name, "pgoutput", pglogrepl.CreateReplicationSlotOptions{Temporary: true, SnapshotAction: "(SNAPSHOT 'use')"})
	if err != nil {
		return 0, translate(err)
	}
	// The snapshot outlasts the slot, which would only hold back the log.
	if err := dropSlot(ctx, c, name); err != nil {
		return 0, err
	}
	at, err := pglogrepl.ParseLSN(slot.ConsistentPoint)
	return at, translate(err)
}

// checkSlot fails unless the slot has every change from a position on. The source would
// skip to the slot's own position without a word.
func (w *watch) checkSlot(ctx context.Context, from lsn) error {
	switch state, found, err := w.slotState(ctx); {
	case err != nil:
		return err
	case !found || !state.Usable:
		return gap(`replication slot "%s" does not exist on the source`, w.source.slot)
	case state.Lost:
		return gap(`replication slot "%s" has been invalidated by the source`, w.source.slot)
	case state.Confirmed > from:
		return gap(`replication slot "%s" is at %v, past the subscription's position %v`, w.source.slot, state.Confirmed, from)
	case state.End < from:
		return gap("the source's log ends at %v, before the subscription's position %v", state.End, from)
	}
	return nil
}

// gap reports that the source cannot give the changes since the subscription's position.
func gap(format string, args ...any) error {
	return feed.Lasting(pgerr.New(pgerr.ObjectNotInPrerequisiteState, format, args...).
		WithHint("Changes may have been missed. Copy all tables again with ALTER SUBSCRIPTION ... REFRESH TABLE ALL, and then ENABLE."))
}
