package worker

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"syscall"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/terrace/terrace/internal/rpc"
)

// Each stream to a subprocess is a socket pair of its own, so that a message passes
// straight from one goroutine to another. gRPC hands it on twice more each way, which
// takes as long as a small query. The pair that the subprocess inherits only opens
// and ends streams: a message there is a stream's number, with its socket to open it.
const (
	numberBytes = 8
	// socketBytes holds most shipments, so that one system call moves them.
	socketBytes = 32 << 10
)

// socket is one end of a stream.
type socket struct {
	in  *bufio.Reader
	out *bufio.Writer
}

func newSocket(life context.Context, conn *net.UnixConn) socket {
	context.AfterFunc(life, func() { conn.Close() })
	return socket{bufio.NewReaderSize(conn, socketBytes), bufio.NewWriterSize(conn, socketBytes)}
}

func (s socket) send(message proto.Message) error {
	if _, err := protodelim.MarshalTo(s.out, message); err != nil {
		return err
	}
	return s.out.Flush()
}

func (s socket) receive(message proto.Message) error {
	return protodelim.UnmarshalOptions{MaxSize: rpc.MaxMessage}.UnmarshalFrom(s.in, message)
}

type brokerSocket struct{ socket }

func (s brokerSocket) Send(request *Request) error { return lost(s.send(request)) }

func (s brokerSocket) Recv() (*Reply, error) {
	reply := new(Reply)
	return reply, lost(s.receive(reply))
}

func lost(err error) error {
	if err == nil {
		return nil
	}
	return rpc.Lost(err.Error())
}

type workerSocket struct {
	socket
	life context.Context
}

func (s workerSocket) Context() context.Context { return s.life }

func (s workerSocket) Send(reply *Reply) error { return s.send(reply) }

func (s workerSocket) Recv() (*Request, error) {
	request := new(Request)
	return request, s.receive(request)
}

// control is the server's end of the inherited pair.
type control struct {
	conn *net.UnixConn
	last atomic.Uint64
}

func (c *control) dial(life context.Context) (brokerEnd, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	// A subprocess that does not read must not hold up a cancel. If a write fails, it has ended.
	go func() {
		number := binary.LittleEndian.AppendUint64(nil, c.last.Add(1))
		_, _, _ = c.conn.WriteMsgUnix(number, syscall.UnixRights(int(theirs.Fd())), nil)
		theirs.Close()
		// A running fragment reads nothing, so it would not notice that its socket has closed.
		context.AfterFunc(life, func() { _, _ = c.conn.Write(number) })
	}()
	return brokerSocket{newSocket(life, ours)}, nil
}

// accept serves each stream that the server opens, until the server's end closes.
func accept(ctx context.Context, control *net.UnixConn, serve func(workerEnd) error) error {
	streams := map[[numberBytes]byte]context.CancelFunc{}
	var number [numberBytes]byte
	space := make([]byte, syscall.CmsgSpace(4))
	for {
		n, attached, _, _, err := control.ReadMsgUnix(number[:], space)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil || n != numberBytes {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		if attached == 0 {
			if end := streams[number]; end != nil {
				end()
			}
			delete(streams, number)
			continue
		}
		conn, err := attachedSocket(space[:attached])
		if err != nil {
			return err
		}
		life, end := context.WithCancel(ctx)
		streams[number] = end
		go func() {
			defer end()
			_ = serve(workerSocket{newSocket(life, conn), life}) // The broker sees the socket close.
		}()
	}
}

func attachedSocket(attachment []byte) (*net.UnixConn, error) {
	messages, err := syscall.ParseSocketControlMessage(attachment)
	if err != nil {
		return nil, err
	}
	descriptors, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return unixConn(descriptors[0])
}

// socketPair returns two connected sockets, which no child inherits by accident.
func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(pair[1])
	theirs = os.NewFile(uintptr(pair[1]), "server")
	if ours, err = unixConn(pair[0]); err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return ours, theirs, nil
}

// unixConn takes over a socket's descriptor.
func unixConn(descriptor int) (*net.UnixConn, error) {
	file := os.NewFile(uintptr(descriptor), "socket")
	defer file.Close()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	if unix, ok := conn.(*net.UnixConn); ok {
		return unix, nil
	}
	conn.Close()
	return nil, syscall.EAFNOSUPPORT
}
