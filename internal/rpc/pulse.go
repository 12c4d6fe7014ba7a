package rpc

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"
)

// A gRPC server may ping each second, but a client only every ten. So the server
// sends beats, and the client gives up a connection on which it reads nothing.

type pulse struct{ UnimplementedPulseServer }

func (pulse) Feel(_ *Beat, stream grpc.ServerStreamingServer[Beat]) error {
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for {
		select {
		case <-stream.Context().Done():
			return nil
		case <-ticker.C:
			if err := stream.Send(&Beat{}); err != nil {
				return err
			}
		}
	}
}

// feel keeps beats coming, across breaks, until conn is closed.
func feel(conn *grpc.ClientConn) {
	for conn.GetState() != connectivity.Shutdown {
		stream, err := NewPulseClient(conn).Feel(context.Background(), &Beat{}, grpc.WaitForReady(true))
		for err == nil {
			_, err = stream.Recv()
		}
	}
}

// watchedConn fails a read that has waited for too long.
type watchedConn struct{ net.Conn }

func (c watchedConn) Read(p []byte) (int, error) {
	if err := c.SetReadDeadline(time.Now().Add(silence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}
