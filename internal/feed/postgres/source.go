// Package postgres owns the following of a PostgreSQL database by logical replication: the
// slot, the copying of tables, the stream of pgoutput, and the comparison of each table with
// the source's catalog. It may assume that only one run uses a slot at a time, and that
// something else starts a run again after a passing error.
package postgres

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

const (
	// oldestVersion is the first that describes a publication's columns and filters.
	oldestVersion        = 15
	defaultCheckInterval = 5 * time.Second
	leastCheckInterval   = 10 * time.Millisecond
)

// Source is the PostgreSQL database of one subscription.
type Source struct {
	config       *pgconn.Config
	publications []string
	slot         string
	// checkInterval is the time between two readings of the source's catalog.
	checkInterval time.Duration
}

// New checks a subscription's definition, without connecting.
func New(sub *catalog.Subscription) (*Source, error) {
	config, err := configure(sub.Connection)
	if err != nil {
		return nil, err
	}
	if err := checkSlotName(sub.Slot); err != nil {
		return nil, err
	}
	s := &Source{config: config, publications: sub.Publications, slot: sub.Slot, checkInterval: defaultCheckInterval}
	for _, name := range slices.Sorted(maps.Keys(sub.Options)) {
		if name != "check_interval" {
			return nil, pgerr.New(pgerr.SyntaxError, `unrecognized subscription parameter: "%s"`, name)
		}
		if s.checkInterval, err = time.ParseDuration(sub.Options[name]); err != nil || s.checkInterval < leastCheckInterval {
			return nil, pgerr.New(pgerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, name, sub.Options[name]).
				WithHint("Give a time of at least %v, such as '5s'.", leastCheckInterval)
		}
	}
	return s, nil
}

// Address returns where the source is, without any secret.
func (s *Source) Address() string {
	c := s.config
	u := url.URL{Scheme: "postgres", User: url.User(c.User), Host: net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))), Path: "/" + c.Database}
	return u.String()
}

// Check reports what would keep the source from being followed. It leaves nothing there.
func (s *Source) Check(ctx context.Context) error {
	c, err := s.connect(ctx, replication)
	if err != nil {
		return err
	}
	defer c.close()
	server, _, err := queryOne[struct {
		Version int
		Level   string
	}](ctx, c, `SELECT json_build_object('version', current_setting('server_version_num')::int / 10000, 'level', current_setting('wal_level'))`)
	switch {
	case err != nil:
		return err
	case server.Version < oldestVersion:
		return pgerr.Unsupported(fmt.Sprintf("following a PostgreSQL older than %d", oldestVersion))
	case server.Level != "logical":
		return pgerr.New(pgerr.ObjectNotInPrerequisiteState, `logical decoding requires "wal_level" >= "logical"`).
			WithHint("Set wal_level = logical on the source, and restart it.")
	}
	return s.checkPublications(ctx, c)
}

// checkPublications is needed since the source streams nothing, and no error, for one that is missing.
func (s *Source) checkPublications(ctx context.Context, c connection) error {
	name, missing, err := queryOne[string](ctx, c, "SELECT to_json(p) FROM unnest("+s.publicationArray()+") p WHERE p NOT IN (SELECT pubname FROM pg_publication)")
	if missing {
		return feed.Lasting(pgerr.New(pgerr.UndefinedObject, `publication "%s" does not exist on the source`, name))
	}
	return err
}

// publicationNames is the value of the option by which pgoutput takes them.
func (s *Source) publicationNames() string { return parse.QuoteText(list(s.publications, quote)) }

func (s *Source) publicationArray() string {
	return "ARRAY[" + list(s.publications, parse.QuoteText) + "]::name[]"
}

// list joins the texts of some items with commas.
func list[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

// quote always quotes, since the source may have other keywords than Terrace.
func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
