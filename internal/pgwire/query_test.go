package pgwire

import (
	"errors"
	"io"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

var syncMessage = &pgproto3.Sync{}

func TestSimpleQuery(t *testing.T) {
	r := newFixture(t, Config{}).raw()
	r.exchange("EmptyQueryResponse; Ready I", query(" "))
	r.exchange(`RowDescription; ["1" "" "a  "]; SELECT 1; ERROR 42703; Ready I`,
		query("SELECT 1, NULL, 'a'::char(3); SELECT missing; SELECT 2"))
	r.exchange("SET; TimeZone=Asia/Tokyo; Ready I", query("SET TimeZone = 'Asia/Tokyo'"))
	r.exchange("NoticeResponse; DROP TABLE; Ready I", query("DROP TABLE IF EXISTS missing"))
	r.exchange("BEGIN; Ready T; ERROR 22021; Ready E; ROLLBACK; Ready I", query("BEGIN"), query("SELECT '\xff'"), query("ROLLBACK"))
	r.exchange("ERROR 0A000; Ready I", &pgproto3.FunctionCall{})
	r.write("?\x00\x00\x00\x04")
	r.exchange("FATAL 08P01; closed")
}

func TestPositionCountsCharacters(t *testing.T) {
	conn := newFixture(t, Config{}).connect()
	for _, mode := range []pgx.QueryExecMode{pgx.QueryExecModeSimpleProtocol, pgx.QueryExecModeCacheStatement} {
		err := conn.QueryRow(t.Context(), "SELECT 'é日本', missing", mode).Scan()
		if e, ok := errors.AsType[*pgconn.PgError](err); !ok || e.Position != 15 {
			t.Errorf("%v: got %#v", mode, err)
		}
	}
}

func TestExtendedQuery(t *testing.T) {
	r := newFixture(t, Config{}).raw()
	bind := func(arguments ...[]byte) *pgproto3.Bind {
		return &pgproto3.Bind{PreparedStatement: "s", Parameters: arguments}
	}
	three := []byte("3")
	r.exchange("ParseComplete; [23]; RowDescription",
		&pgproto3.Parse{Name: "s", Query: "SELECT * FROM generate_series(1, $1::int)"},
		&pgproto3.Describe{ObjectType: 'S', Name: "s"}, &pgproto3.Flush{})
	r.exchange(`BindComplete; ["1"]; ["2"]; PortalSuspended; ["3"]; SELECT 1; Ready I`,
		bind(three), &pgproto3.Execute{MaxRows: 2}, &pgproto3.Execute{MaxRows: 2}, syncMessage)
	r.exchange(`BindComplete; ["\x00\x00\x00\x01"]; SELECT 1; Ready I`,
		&pgproto3.Bind{PreparedStatement: "s", Parameters: [][]byte{{0, 0, 0, 1}}, ParameterFormatCodes: []int16{1}, ResultFormatCodes: []int16{1}},
		&pgproto3.Execute{}, syncMessage)
	r.exchange("ERROR 22P02; Ready I", bind([]byte("x")), &pgproto3.Execute{}, query("SELECT 1"), syncMessage)
	r.exchange("ERROR 08P01; Ready I", bind(three, three), syncMessage)
	r.exchange("ERROR 34000; Ready I", &pgproto3.Execute{Portal: "missing"}, syncMessage)
	r.exchange("CloseComplete; ERROR 26000; Ready I", &pgproto3.Close{ObjectType: 'S', Name: "s"}, bind(three), syncMessage)
	r.exchange("ParseComplete; BindComplete; NoData; EmptyQueryResponse; Ready I",
		&pgproto3.Parse{}, &pgproto3.Bind{}, &pgproto3.Describe{ObjectType: 'P'}, &pgproto3.Execute{}, syncMessage)
}

func TestValuesComeBack(t *testing.T) {
	conn := newFixture(t, Config{}).connect()
	moment := time.Date(2024, 2, 29, 1, 2, 3, 4000, time.UTC)
	for _, mode := range []pgx.QueryExecMode{pgx.QueryExecModeCacheStatement, pgx.QueryExecModeExec} {
		for typeName, want := range map[string]any{
			"bool": true, "int2": int16(-3), "int4": int32(70000), "int8": int64(1 << 40), "float4": float32(1.5), "float8": -0.1,
			"numeric": "-12345.678900", "text": strings.Repeat("é", 100_000), "timestamp": moment,
			"date": moment.Truncate(24 * time.Hour), "interval": 90 * time.Minute,
		} {
			got := reflect.New(reflect.TypeOf(want))
			check(t, conn.QueryRow(t.Context(), "SELECT $1::"+typeName, mode, want).Scan(got.Interface()))
			if got.Elem().Interface() != want {
				t.Errorf("%s in %v: got %v", typeName, mode, got.Elem())
			}
		}
	}
}

func TestMessageLimit(t *testing.T) {
	r := newFixture(t, Config{}).raw()
	r.write("Q\x04\x00\x00\x05")
	r.exchange("ERROR 54000; Ready I")
	r.write(strings.Repeat(" ", maxMessage+1))
	r.exchange("EmptyQueryResponse; Ready I", query(""))
}

func TestCancel(t *testing.T) {
	f := newFixture(t, Config{})
	r := f.raw()
	cancel := func(secret []byte) {
		f.fresh().exchange("closed", &pgproto3.CancelRequest{ProcessID: r.PID, SecretKey: secret})
	}
	r.exchange("CREATE TABLE; Ready I; CopyInResponse", query("CREATE TABLE t (a int)"), query("COPY t FROM STDIN"))
	cancel([]byte("wrong"))
	r.exchange("COPY 0; Ready I; CopyInResponse", &pgproto3.CopyDone{}, query("COPY t FROM STDIN"))

	// The connection stays in step although a message is half sent.
	r.write("d\x00\x00\x00\x081\n")
	cancel(r.SecretKey)
	r.exchange("ERROR 57014; Ready I")
	r.write("2\n")
	r.exchange(`RowDescription; SELECT 0; Ready I`, &pgproto3.CopyDone{}, query("SELECT * FROM t"))
}

func TestStalledClientHoldsNoLock(t *testing.T) {
	f := newFixture(t, Config{})
	stalled, other := f.raw(), f.raw()
	stalled.exchange("CREATE TABLE; Ready I", query("CREATE TABLE t (a int)"))
	stalled.exchange("SET; INSERT 0 1; RowDescription",
		query("SET statement_timeout = 500; INSERT INTO t VALUES (1); SELECT repeat('x', 100000) FROM generate_series(1, 1000000000)"))
	other.exchange("INSERT 0 1; Ready I", query("INSERT INTO t VALUES (2)"))
	for {
		message, err := stalled.Frontend.Receive()
		check(t, err)
		if e, ok := message.(*pgproto3.ErrorResponse); ok && e.Code == "57014" {
			break
		}
	}
	stalled.exchange(`Ready I; RowDescription; ["2"]; SELECT 1; Ready I`, query("SELECT a FROM t"))
}

func TestHangingUpStopsTheStatement(t *testing.T) {
	f := newFixture(t, Config{})
	leaving, other := f.raw(), f.raw()
	leaving.exchange("CREATE TABLE; Ready I; BEGIN; INSERT 0 1; Ready T", query("CREATE TABLE t (a int)"), query("BEGIN; INSERT INTO t VALUES (1)"))
	// Bytes that are left unread do not hide the end.
	leaving.Frontend.Send(&pgproto3.Parse{Query: endless})
	leaving.exchange("ParseComplete; BindComplete", &pgproto3.Bind{}, &pgproto3.Flush{}, &pgproto3.Execute{})
	leaving.write("X\x00\x00\x00\x04")
	check(t, leaving.Conn.Close())
	other.exchange(`INSERT 0 1; RowDescription; ["2"]; SELECT 1; Ready I`, query("INSERT INTO t VALUES (2); TABLE t"))
}

func TestUnreadAnswersHoldNoLock(t *testing.T) {
	f := newFixture(t, Config{})
	stalled, other := f.raw(), f.raw()
	stalled.exchange("CREATE TABLE; Ready I", query("CREATE TABLE t (a int)"))
	// These answers have no rows, and are more than the sockets hold.
	stalled.exchange("SET; INSERT 0 1", query("SET terrace.lock_holder_timeout = '10ms'; INSERT INTO t VALUES (1);"+
		strings.Repeat("SELECT "+strings.Repeat("a AS "+strings.Repeat("n", 63)+",", 100)+"a FROM t WHERE false;", 2000)))
	other.exchange(`INSERT 0 1; RowDescription; ["2"]; SELECT 1; Ready I`, query("INSERT INTO t VALUES (2); TABLE t"))
}

func TestCopy(t *testing.T) {
	f := newFixture(t, Config{})
	r := f.raw()
	data := func(text string) *pgproto3.CopyData { return &pgproto3.CopyData{Data: []byte(text)} }
	in, done := query("COPY t FROM STDIN"), &pgproto3.CopyDone{}
	r.exchange("CREATE TABLE; Ready I", query("CREATE TABLE t (a int PRIMARY KEY, b text)"))
	r.exchange("CopyInResponse; COPY 2; Ready I", in, data("1\to"), data(""), data("ne\n2\t\\N\n"), done)
	r.exchange("CopyInResponse; ERROR 57014; Ready I", in, data("3\tx\n"), &pgproto3.CopyFail{Message: "no"})
	r.exchange("CopyInResponse; ERROR 22P02; Ready I", in, data("3\tx\nx\tx\n"), done)
	r.exchange("ParseComplete; BindComplete; CopyInResponse; COPY 1; Ready I",
		&pgproto3.Parse{Query: in.String}, &pgproto3.Bind{}, &pgproto3.Execute{}, syncMessage, data("3\tx\n"), done, syncMessage)

	_, err := f.connect().CopyFrom(t.Context(), pgx.Identifier{"t"}, []string{"a", "b"}, pgx.CopyFromRows([][]any{{4, "binary"}}))
	check(t, err)
	r.exchange(`CopyOutResponse; "1,one\n"; "2,\n"; "3,x\n"; "4,binary\n"; CopyDone; COPY 4; Ready I`,
		query("COPY (SELECT * FROM t ORDER BY a) TO STDOUT (FORMAT csv)"))
	r.exchange("CopyInResponse; FATAL 08P01; closed", in, query("SELECT 1"))
}

func FuzzMessages(f *testing.F) {
	for _, messages := range [][]pgproto3.FrontendMessage{
		{query("SELECT 1")},
		{
			&pgproto3.Parse{Query: "SELECT $1", ParameterOIDs: []uint32{1700}},
			&pgproto3.Bind{Parameters: [][]byte{make([]byte, 8)}, ParameterFormatCodes: []int16{1}, ResultFormatCodes: []int16{1}},
			&pgproto3.Describe{ObjectType: 'P'}, &pgproto3.Execute{MaxRows: 1}, &pgproto3.Close{ObjectType: 'S'}, syncMessage,
		},
	} {
		data, _ := startupMessage(3 << 16).Encode(nil)
		for _, message := range messages {
			data, _ = message.Encode(data)
		}
		f.Add(data)
	}
	server := newFixture(f, Config{})
	f.Fuzz(func(t *testing.T, data []byte) {
		socket := &recording{in: strings.NewReader(string(data))}
		server.start(socket, true)
		server.running.Wait()
		if answer := socket.out.String(); strings.Contains(answer, "CXX000\x00") {
			t.Errorf("internal error: %q", answer)
		}
	})
}

// recording is a socket whose input is given in advance.
type recording struct {
	net.Conn
	in  io.Reader
	out strings.Builder
}

func (r *recording) Read(p []byte) (int, error)       { return r.in.Read(p) }
func (r *recording) Write(p []byte) (int, error)      { return r.out.Write(p) }
func (r *recording) Close() error                     { return nil }
func (r *recording) SetDeadline(time.Time) error      { return nil }
func (r *recording) SetReadDeadline(time.Time) error  { return nil }
func (r *recording) SetWriteDeadline(time.Time) error { return nil }

func BenchmarkSmallQuery(b *testing.B) {
	r := newFixture(b, Config{}).raw()
	message := query("SELECT 1, 'two'")
	b.ReportAllocs()
	for b.Loop() {
		r.Frontend.SendQuery(message)
		check(b, r.Frontend.Flush())
		for ready := false; !ready; {
			answer, err := r.Frontend.Receive()
			check(b, err)
			_, ready = answer.(*pgproto3.ReadyForQuery)
		}
	}
}
