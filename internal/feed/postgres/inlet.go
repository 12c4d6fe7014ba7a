package postgres

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Under a backlog, reads pause for a quarter of its age, within these bounds. That is long enough
// for the source's congestion window to fill, after which its messages share packets.
const (
	minGulpPause = 20 * time.Millisecond
	maxGulpPause = 80 * time.Millisecond
)

// inlet is a connection's socket. It lies below TLS, which yields one message at a time.
type inlet struct {
	net.Conn
	buffered *bufio.Reader
	// streaming says that it carries changes.
	streaming atomic.Bool
	// age is how old, in microseconds, the latest change was when the source sent it.
	age atomic.Int64
	// drained says that the last read took all that there was.
	drained bool
}

func withInlet(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		in := &inlet{Conn: conn}
		in.buffered = bufio.NewReaderSize(readerFunc(in.gulp), readBuffer)
		return in, nil
	}
}

func inletOf(conn net.Conn) *inlet {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn.(*inlet)
}

func (in *inlet) Read(p []byte) (int, error) { return in.buffered.Read(p) }

// gulp lets a backlog gather. The source writes each message by itself, and spends more on
// a packet and a wake-up for each than on decoding it.
func (in *inlet) gulp(p []byte) (int, error) {
	if age := time.Duration(in.age.Load()) * time.Microsecond; in.drained && age > backlogAge {
		time.Sleep(min(max(age/4, minGulpPause), maxGulpPause))
	}
	if in.streaming.Load() {
		if err := in.SetReadDeadline(time.Now().Add(silenceLimit)); err != nil {
			return 0, err
		}
	}
	n, err := in.Conn.Read(p)
	in.drained = n < len(p)
	return n, err
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }
