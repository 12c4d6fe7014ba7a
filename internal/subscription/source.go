// Package subscription owns the life of a feed: which source serves it, keeping it
// running while this process writes its database, and saying how it fares. It may assume
// that no error of a source holds a password.
package subscription

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/feed/kafka"
	"github.com/terrace/terrace/internal/feed/postgres"
	"github.com/terrace/terrace/internal/pgerr"
)

// Source is the other end of a subscription. It is a Publisher or a Log.
type Source interface {
	feed.Source
	// Address returns the connection without its secrets.
	Address() string
	// Check connects, and reports what would keep the feed from running.
	Check(context.Context) error
}

// Publisher is a source that keeps a slot for each subscriber, and names the tables.
type Publisher interface {
	Source
	CheckSlotFree(context.Context) error
	DropSlot(context.Context) (dropped bool, err error)
	// Retained returns the bytes of WAL that the slot holds.
	Retained(context.Context) (int64, error)
}

// Log is a source of records for one table, which can be read from any place.
type Log interface {
	Source
	feed.Decoder
	// Seek connects, and returns a position as options change it. With nil it fills in what that lacks.
	Seek(ctx context.Context, position string, options map[string]string) (string, error)
}

// IsLog reports whether a connection leads to a Log.
func IsLog(connection string) bool { return strings.HasPrefix(connection, "kafka://") }

// Open checks a subscription's connection and options, and returns its source. It does not connect.
func Open(s *catalog.Subscription) (Source, error) {
	scheme, _, isURL := strings.Cut(s.Connection, "://")
	switch {
	case IsLog(s.Connection):
		return opened[Log](kafka.New(s))
	case scheme == "postgres", scheme == "postgresql", !isURL, strings.Contains(scheme, "="):
		return opened[Publisher](postgres.New(s))
	}
	return nil, pgerr.Unsupported("a subscription to a source other than postgres:// or kafka://")
}

func opened[S Source](source S, err error) (Source, error) {
	if err != nil {
		return nil, err
	}
	return source, nil
}

// NewSlotName returns one that no other subscription has, in any store or restored copy.
func NewSlotName(subscription string) string {
	const shown, random = 40, 12
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToLower(subscription))
	return "terrace_" + name[:min(len(name), shown)] + "_" + strings.ToLower(rand.Text()[:random])
}
