// Package kafka owns following Kafka's topics: it fetches their committed records, and
// turns those into changes of one table. It joins no consumer group, and stores nothing
// in Kafka. It never moves a position but by reading, or because a user asks it to.
package kafka

import (
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/feed/kafka/debezium"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/parse"
)

// Source is the feed.Source of a subscription, and the feed.Decoder that replays its rejected records.
type Source struct {
	name       string
	connection connection
	topics     []string
	start      start
	format     format

	// replayer is the decoder for replayed, the latest feed that Decode was given.
	replayer *decoder
	replayed *feed.Feed
}

// format says how records are written.
type format struct {
	debezium, textKeys, ignoreUnknown, sameTypes bool
	encodings                                    map[string]debezium.Encoding
}

// New checks the connection and the options of a subscription, and connects to nothing.
func New(sub *catalog.Subscription) (_ *Source, err error) {
	s := &Source{name: sub.Name, topics: slices.Compact(slices.Sorted(slices.Values(sub.Publications))), start: earliest}
	if sub.Target == 0 {
		return nil, invalid("a subscription to Kafka needs the option target_table")
	}
	if s.connection, err = parseConnection(sub.Connection); err != nil {
		return nil, err
	}
	for name, value := range sub.Options {
		if err := s.set(name, value); err != nil {
			return nil, err
		}
	}
	if !s.format.debezium && (s.format.sameTypes || s.format.encodings != nil) {
		return nil, invalid("the options same_types and encodings need format = 'debezium'")
	}
	return s, nil
}

func (s *Source) set(name, value string) (err error) {
	switch f := &s.format; name {
	case "start":
		s.start, err = parseStart(value)
	case "format":
		f.debezium, err = isSecond(name, value, "json", "debezium")
	case "key_format":
		f.textKeys, err = isSecond(name, value, "json", "text")
	case "ignore_unknown":
		f.ignoreUnknown, err = parseFlag(name, value)
	case "same_types":
		f.sameTypes, err = parseFlag(name, value)
	case "encodings":
		f.encodings, err = parseEncodings(value)
	default:
		err = pgerr.New(pgerr.SyntaxError, `unrecognized subscription parameter: "%s"`, name)
	}
	return err
}

func isSecond(name, value, first, second string) (bool, error) {
	if !strings.EqualFold(value, first) && !strings.EqualFold(value, second) {
		return false, invalid(`%s "%s" not recognized`, name, value).WithHint("Use %s or %s.", first, second)
	}
	return strings.EqualFold(value, second), nil
}

func parseFlag(name, value string) (bool, error) {
	flag, err := parse.Option{Name: name, Value: value, HasValue: value != ""}.Bool()
	if err != nil {
		return false, pgerr.Unplaced(err)
	}
	return flag, nil
}

func parseEncodings(value string) (_ map[string]debezium.Encoding, err error) {
	var names map[string]string
	if json.Unmarshal([]byte(value), &names) != nil {
		return nil, invalid(`encodings must be JSON such as {"price": "decimal 2", "at": "microseconds"}`)
	}
	encodings := map[string]debezium.Encoding{}
	for column, name := range names {
		if encodings[column], err = debezium.ParseEncoding(name); err != nil {
			return nil, err
		}
	}
	return encodings, nil
}

// Address returns the brokers of the connection, and nothing that is secret.
func (s *Source) Address() string { return scheme + strings.Join(s.connection.brokers, ",") }

// Check connects, and fails unless the topics exist.
func (s *Source) Check(ctx context.Context) error {
	c, err := s.connection.open()
	if err != nil {
		return err
	}
	defer c.Close()
	_, err = c.describe(ctx, s.topics)
	return err
}

// Decode applies records that were rejected before.
func (s *Source) Decode(f *feed.Feed, records []feed.Record) (err error) {
	if s.replayed != f {
		if s.replayer, err = openDecoder(f, s.format); err != nil {
			return err
		}
		s.replayed, s.replayer.noTruncate = f, errLateTruncate
	}
	return s.replayer.decode(records)
}

func invalid(format string, args ...any) *pgerr.Error {
	return pgerr.New(pgerr.InvalidParameterValue, format, args...)
}
