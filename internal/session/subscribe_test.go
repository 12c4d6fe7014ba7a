package session

import (
	"bytes"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"
)

const feedPassword = "hunter2"

// topic is the one of a broker in this process, which asks for a password.
type topic struct {
	t      *testing.T
	broker *kfake.Cluster
	client *kgo.Client
}

func newTopic(t *testing.T) *topic {
	broker, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, "events"), kfake.EnableSASL(), kfake.Superuser("PLAIN", "reader", feedPassword))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(broker.Close)
	client, err := kgo.NewClient(kgo.SeedBrokers(broker.ListenAddrs()...), kgo.DefaultProduceTopic("events"), kgo.ProducerLinger(0),
		kgo.SASL(plain.Auth{User: "reader", Pass: feedPassword}.AsMechanism()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return &topic{t, broker, client}
}

func (k *topic) connection() string {
	return "'kafka://reader:" + feedPassword + "@" + k.broker.ListenAddrs()[0] + "?sasl=plain'"
}

// subscribe has a table without a key follow the topic, so that a record shows if it is applied twice.
func (k *topic) subscribe(c *conn) {
	c.t.Helper()
	c.must("create table events (id serial, n int constraint small check (n < 100))")
	c.must("create subscription s connection " + k.connection() + " publication events with (target_table = 'events')")
}

func (k *topic) send(numbers ...int) {
	k.t.Helper()
	for _, n := range numbers {
		if err := k.client.ProduceSync(k.t.Context(), kgo.StringRecord(fmt.Sprintf(`{"n": %d}`, n))).FirstErr(); err != nil {
			k.t.Fatal(err)
		}
	}
}

const received = "select string_agg(n::text, ',' order by id) from events"

// await repeats a query of one row until that is as wanted.
func (c *conn) await(query, want string) {
	c.t.Helper()
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		got := c.outcome(c.Query(query))
		if got == want+"; SELECT 1" {
			return
		}
		if time.Since(began) > 30*time.Second {
			c.t.Fatalf("%s\n got: %s\nwant: %s\n err: %v\nfeeds: %s", query, got, want, c.err, c.outcome(c.Query("table terrace.subscriptions")))
		}
	}
}

func scrape(e *Engine, role string) string {
	answer := httptest.NewRecorder()
	e.Metrics(role).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/", nil))
	return answer.Body.String()
}

func TestSubscriptionStatements(t *testing.T) {
	k, c := newTopic(t), newConn(t)
	k.send(1, 2)
	k.subscribe(c)
	c.await(received, "1,2")
	c.await("select state, error, changes, target_table, publications, backlog from terrace.subscriptions", "running|NULL|2|public.events|{events}|0")
	c.expect("select table_name, state from terrace.subscription_tables", "events|following; SELECT 1")

	c.must("alter subscription s disable")
	k.send(3)
	c.expect(received, "1,2; SELECT 1", "select state, subenabled from terrace.subscriptions, pg_subscription", "paused|f; SELECT 1")
	c.must("alter subscription s rename to r; alter subscription r enable")
	c.await(received, "1,2,3")

	c.must("begin; drop subscription r; drop table events; rollback")
	k.send(4, 100, 200)
	c.await("select rejected_records from terrace.subscriptions", "2")
	c.expect("select record_offset, sqlstate, value, key from terrace.rejected_records", `4|23514|{"n": 100}|NULL; 5|23514|{"n": 200}|NULL; SELECT 2`)
	c.must("alter table events drop constraint small, add check (n < 200)")
	c.must("alter subscription r replay rejected")
	c.expect(received, "1,2,3,4,100; SELECT 1", "select record_offset from terrace.rejected_records", "5; SELECT 1")
	c.must("alter subscription r discard rejected")
	c.expect("table terrace.rejected_records", "SELECT 0")

	c.must("alter subscription r seek (start = 3)")
	c.await(received, "1,2,3,4,100,4,100")
	c.expect(
		"drop subscription r", "DROP SUBSCRIPTION",
		"drop subscription if exists r", "NOTICE 00000; DROP SUBSCRIPTION",
		"drop table events", "DROP TABLE",
	)
}

func TestSubscriptionMistakes(t *testing.T) {
	k, c := newTopic(t), newConn(t)
	k.subscribe(c)
	c.must("create view v as select 1; create temp table scratch (n int)")
	toKafka := "create subscription x connection " + k.connection() + " publication "
	toPostgres := "create subscription x connection 'postgres://reader@" + k.broker.ListenAddrs()[0] + "/shop' publication p "
	c.expect(
		toKafka+"events", "22023",
		toKafka+"events with (target_table = 'missing')", "42P01",
		toKafka+"events with (target_table = 'v')", "42809",
		toKafka+"events with (target_table = 'scratch')", "42809",
		toKafka+"events with (target_table = 'events', colour = 'red')", "42601",
		toKafka+"events with (target_table = 'events', slot_name = 'a')", "42601",
		toKafka+"events with (target_table = 'events', format = json, format = json)", "42601",
		toKafka+"events, events with (target_table = 'events')", "42710",
		toKafka+"missing with (target_table = 'events')", "42704",
		"create subscription s connection "+k.connection()+" publication events with (target_table = 'events')", "42710",
		"create subscription x connection 'mysql://a' publication p", "0A000",
		toPostgres+"with (connect = false, target_table = 'events')", "42601",
		toPostgres+"with (connect = false, enabled)", "42601",
		toPostgres+"with (slot_name = none)", "55000",
		toPostgres+"with (connect = false)", "CREATE SUBSCRIPTION",
		"alter subscription x seek (start = 0)", "42809",
		"alter subscription x refresh publication", "55000",
		"alter subscription x refresh table events", "42704",
		"alter subscription x add publication p", "42710",
		"alter subscription x drop publication p", "42P17",
		"alter subscription x add publication q, r; alter subscription x drop publication p; select subpublications from pg_subscription where subname = 'x'",
		"ALTER SUBSCRIPTION; ALTER SUBSCRIPTION; {q,r}; SELECT 1",
		"alter subscription x rename to s", "42710",
		"alter subscription x connection "+k.connection(), "0A000",
		"drop subscription x", "DROP SUBSCRIPTION",
		"alter subscription x enable", "42704",
		"alter subscription s refresh table all", "42809",
		"alter subscription s seek (start = 7)", "22023",
		"alter subscription s replay rejected with (gently)", "42601",
		"alter subscription s skip (lsn = '0/1')", "0A000",
		"begin read only; alter subscription s disable", "BEGIN; 25006",
		"rollback", "ROLLBACK",
		"drop table events cascade", "2BP01",
		"drop schema public cascade", "NOTICE 00000; 2BP01",
	)
	k.send(1)
	c.await(received, "1")
}

func TestWhoMayTouchASubscription(t *testing.T) {
	k, admin := newTopic(t), newConn(t)
	e := admin.engine
	for _, statement := range []string{"create user ann", "create user bob", "create database shop owner ann", "grant connect on database shop to bob"} {
		admin.must(statement)
	}
	shop := connect(t, e, "shop")
	k.subscribe(shop)
	k.send(100)
	shop.await("select count(*) from terrace.rejected_records", "1")

	const seen = `select (select count(*) from terrace.subscriptions), (select count(*) from terrace.subscription_tables),
		(select count(*) from pg_subscription), (select count(*) from terrace.rejected_records)`
	ann, bob := logIn(t, e, "shop", "ann"), logIn(t, e, "shop", "bob")
	admin.expect(seen, "0|0|0|0; SELECT 1")
	bob.expect(seen, "0|0|0|0; SELECT 1", "alter subscription s disable", "42501", "drop subscription s", "42501")
	ann.expect(seen, "1|1|1|0; SELECT 1", "create subscription x connection "+k.connection()+" publication events", "42501")
	shop.must("grant all on events to ann; alter subscription s owner to ann")
	ann.expect(
		seen, "1|1|1|1; SELECT 1",
		"alter subscription s connection "+k.connection(), "42501",
		"alter subscription s set (target_table = 'events')", "42501",
		"alter subscription s disable", "ALTER SUBSCRIPTION",
		"set terrace.tenant = '7';"+seen, "SET; 0|0|0|0; SELECT 1",
	)
	const paused = `terrace_subscription_state{database="shop",state="paused",subscription="s"} 1`
	for role, want := range map[string]bool{Superuser: true, "ann": true, "bob": false} {
		if got := scrape(e, role); strings.Contains(got, paused) != want {
			t.Errorf("the metrics of %s:\n%s", role, got)
		}
	}

	for _, c := range []*conn{ann, bob, shop} {
		c.Close()
	}
	admin.expect("drop database shop", "55006")
	shop = connect(t, e, "shop")
	shop.must("reassign owned by ann to admin")
	shop.expect("select owner from terrace.subscriptions", "admin; SELECT 1", "drop subscription s", "DROP SUBSCRIPTION")
	shop.Close()
	admin.must("drop database shop")
}

func TestLastingErrorPausesAFeed(t *testing.T) {
	k, c := newTopic(t), newConn(t)
	k.subscribe(c)
	c.must("alter subscription s disable")
	k.send(1, 2, 3)
	if err := k.broker.DeleteRecords("events", 0, 2); err != nil {
		t.Fatal(err)
	}
	c.must("alter subscription s enable")
	c.await("select state, enabled, error like '%SEEK%' from terrace.subscriptions", "paused|f|t")
	c.must("alter subscription s seek (start = earliest); alter subscription s enable")
	c.await(received, "3")
	c.await("select state, error from terrace.subscriptions", "running|NULL")
}

func TestFeedsStartWithTheEngineButNotInABackup(t *testing.T) {
	k, dir, backups := newTopic(t), t.TempDir(), t.TempDir()
	c := connect(t, openEngine(t, dir), DefaultDatabase)
	k.subscribe(c)
	k.send(1)
	c.await(received, "1")
	c.must("backup to '" + backups + "'")
	c.Close()
	if err := c.engine.Close(); err != nil {
		t.Fatal(err)
	}

	c = connect(t, openEngine(t, dir), DefaultDatabase)
	c.must("restore database main as copy from '" + backups + "'")
	k.send(2)
	c.await(received, "1,2")
	restored := connect(t, c.engine, "copy")
	restored.expect(received, "1; SELECT 1", "select state, error from terrace.subscriptions", "paused|restored from a backup; SELECT 1")
	restored.must("alter subscription s enable")
	restored.await(received, "1,2")
}

func TestFeedMovesWithTheWriter(t *testing.T) {
	k, start := newTopic(t), NewCluster(t)
	first := start()
	c := connect(t, first.Engine, DefaultDatabase)
	c.must("checkpoint")
	c.Close()
	second := start()
	c = connect(t, second.Engine, DefaultDatabase)
	k.subscribe(c)
	k.send(1, 100)
	c.await("select state, changes, rejected_records from terrace.subscriptions", "running|1|1")
	if len(second.feeds.Live(c.database.ID)) > 0 {
		t.Error("a follower has the feed")
	}

	first.Drain(t.Context())
	k.send(2)
	c.await(received, "1,2")
	eventually(t, "the old writer has let go", func() bool { return len(first.feeds.Live(c.database.ID)) == 0 })
	c.Close()
	for _, node := range []TestNode{first, second} {
		if err := node.Close(); err != nil {
			t.Fatal(err)
		}
	}

	k.send(3)
	third := start()
	eventually(t, "a database that nobody uses is fed", func() bool {
		live := third.feeds.Live(c.database.ID)
		return len(live) == 1 && live[0].Changes == 1
	})
	connect(t, third.Engine, DefaultDatabase).expect(received, "1,2,3; SELECT 1")
}

type lockedBuffer struct {
	mu sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Buffer.Write(p)
}

func TestPasswordOfASubscriptionNeverShows(t *testing.T) {
	var shown lockedBuffer
	e, err := Open(Config{Dir: t.TempDir(), SlowQuery: time.Nanosecond, Logger: slog.New(slog.NewTextHandler(&shown, nil))})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	k, c, other := newTopic(t), connect(t, e, DefaultDatabase), connect(t, e, DefaultDatabase)
	k.subscribe(c)
	show := func(c *conn, text string) {
		outcome := c.outcome(c.Query(text))
		fmt.Fprintf(&shown, "%s %#v\n", outcome, c.err)
	}

	other.must("begin; create table holds_the_catalog ()")
	var waiting sync.WaitGroup
	waiting.Go(func() { show(c, "/* again */ ALTER SUBSCRIPTION s CONNECTION "+k.connection()) })
	other.await("select count(*) from terrace.queries where query like 'alter subscription%'", "1")
	show(other, "table terrace.queries")
	show(other, "table pg_stat_activity")
	other.must("rollback")
	waiting.Wait()

	closed := k.broker.ListenAddrs()[0]
	k.broker.Close()
	for _, connection := range []string{
		"kafka://u:" + feedPassword + "@" + closed + "?x", "kafka://u:" + feedPassword, "mysql://u:" + feedPassword + "@" + closed,
		"postgres://u:" + feedPassword + "@" + closed + "/d", "postgres://u:" + feedPassword + "%zz@" + closed, "postgres://u@" + closed + "/d?password=" + feedPassword,
		"host=127.0.0.1 port=x user=u password=" + feedPassword, "host=127.0.0.1 port=x user=u password " + feedPassword,
	} {
		show(c, "create subscription x connection '"+connection+"' publication p")
		show(c, "create subscription x '"+connection+"' publication p")
		show(c, "create subscription x connection '"+connection+" publication p")
	}
	c.must("create subscription p connection 'postgres://u:" + feedPassword + "@" + closed + "/d' publication p with (connect = false); alter subscription p enable")
	c.await("select state, retries > 0 from terrace.subscriptions where name = 'p'", "retrying|t")
	c.expect("begin; drop subscription p", "BEGIN; 25001", "rollback", "ROLLBACK")
	for _, text := range []string{"table terrace.subscriptions", "table pg_subscription", "drop subscription p"} {
		show(c, text)
	}
	fmt.Fprint(&shown, scrape(e, Superuser))
	c.expect(
		"alter subscription p set (slot_name = none)", "55000",
		"alter subscription p disable; alter subscription p set (slot_name = none); drop subscription p",
		"ALTER SUBSCRIPTION; NOTICE 00000; ALTER SUBSCRIPTION; DROP SUBSCRIPTION",
	)

	shown.mu.Lock()
	defer shown.mu.Unlock()
	for line := range strings.Lines(shown.String()) {
		if strings.Contains(line, feedPassword) {
			t.Error(line)
		}
	}
	for _, want := range []string{"slow statement", "will try again", "terrace_subscription_retries_total", "could not drop replication slot"} {
		if !strings.Contains(shown.String(), want) {
			t.Errorf("nothing shown has %q", want)
		}
	}
}
