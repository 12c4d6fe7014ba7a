package rpc

import (
	"context"
	"net"
	"sync/atomic"

	"google.golang.org/grpc"
)

// Traffic counts what has passed between a node and its peers.
type Traffic struct {
	// Sent and Received are bytes on the wire, as client and as server.
	Sent, Received int64
	// Calls are the messages that the node has sent as a client.
	Calls int64
}

// Traffic returns the counts so far.
func (e *Endpoint) Traffic() Traffic {
	return Traffic{Sent: e.traffic.sent.Load(), Received: e.traffic.received.Load(), Calls: e.traffic.calls.Load()}
}

type traffic struct{ sent, received, calls atomic.Int64 }

func (t *traffic) countCall(ctx context.Context, method string, request, answer any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	t.calls.Add(1)
	return invoke(ctx, method, request, answer, conn, options...)
}

func (t *traffic) countStream(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := open(ctx, desc, conn, method, options...)
	if err != nil {
		return nil, err
	}
	return countedStream{stream, t}, nil
}

type countedStream struct {
	grpc.ClientStream
	traffic *traffic
}

func (s countedStream) SendMsg(m any) error {
	s.traffic.calls.Add(1)
	return s.ClientStream.SendMsg(m)
}

type countedConn struct {
	net.Conn
	traffic *traffic
}

func (c countedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.traffic.received.Add(int64(n))
	return n, err
}

func (c countedConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	c.traffic.sent.Add(int64(n))
	return n, err
}
