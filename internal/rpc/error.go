package rpc

import (
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/terrace/terrace/internal/pgerr"
)

// lostError is the cause of an error that the connection gave, and not the peer.
type lostError string

func (e lostError) Error() string { return string(e) }

// Lost returns the error of a connection that has failed for a reason.
func Lost(reason string) error {
	return pgerr.New(pgerr.ConnectionFailure, "lost the connection to another process: %w", lostError(reason))
}

// IsLost reports whether a call failed because its peer is dead, paused or cut
// off. The peer may have acted on it.
func IsLost(err error) bool {
	_, ok := errors.AsType[lostError](err)
	return ok
}

// EncodeError returns an error as a message, and nil for nil.
func EncodeError(err error) *Error {
	if err == nil {
		return nil
	}
	e := pgerr.From(err)
	return &Error{
		Code: string(e.Code), Message: []byte(e.Message), Detail: []byte(e.Detail), Hint: []byte(e.Hint), Where: []byte(e.Where),
		Position: int64(e.Position), Table: []byte(e.Table), Column: []byte(e.Column), Constraint: []byte(e.Constraint),
	}
}

// Decode returns the error that a message holds. The message must not be nil.
func (e *Error) Decode() *pgerr.Error {
	return &pgerr.Error{
		Code: pgerr.Code(e.Code), Message: string(e.Message), Detail: string(e.Detail), Hint: string(e.Hint), Where: string(e.Where),
		Position: int(e.Position), Table: string(e.Table), Column: string(e.Column), Constraint: string(e.Constraint),
	}
}

// toStatus returns a handler's error in the form that fromStatus reads.
func toStatus(err error) error {
	if _, isStatus := status.FromError(err); isStatus {
		return err
	}
	carried, err := status.New(codes.Unknown, "").WithDetails(EncodeError(err))
	if err != nil {
		return err
	}
	return carried.Err()
}

// fromStatus returns the error of a call that was made under ctx.
func fromStatus(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	s := status.Convert(err)
	for _, detail := range s.Details() {
		if carried, ok := detail.(*Error); ok {
			return carried.Decode()
		}
	}
	if cause := context.Cause(ctx); cause != nil && !errors.Is(cause, context.DeadlineExceeded) {
		return pgerr.From(cause)
	}
	return Lost(s.Message())
}

func serveCall(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (answer any, err error) {
	defer func() { err = toStatus(err) }()
	defer pgerr.Recover(&err)
	return handle(ctx, request)
}

func serveStream(server any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handle grpc.StreamHandler) (err error) {
	defer func() { err = toStatus(err) }()
	defer pgerr.Recover(&err)
	return handle(server, stream)
}

func makeCall(ctx context.Context, method string, request, answer any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	return fromStatus(ctx, invoke(ctx, method, request, answer, conn, options...))
}

func openStream(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := open(ctx, desc, conn, method, options...)
	if err != nil {
		return nil, fromStatus(ctx, err)
	}
	return &decodingStream{stream, ctx}, nil
}

// decodingStream passes its errors through fromStatus.
type decodingStream struct {
	grpc.ClientStream
	// ctx is the caller's. The stream's own also ends with the connection.
	ctx context.Context
}

func (s *decodingStream) SendMsg(m any) error { return fromStatus(s.ctx, s.ClientStream.SendMsg(m)) }

func (s *decodingStream) RecvMsg(m any) error { return fromStatus(s.ctx, s.ClientStream.RecvMsg(m)) }

// broken is a connection that could not be made.
type broken struct{ cause error }

func (b broken) Invoke(context.Context, string, any, any, ...grpc.CallOption) error {
	return Lost(b.cause.Error())
}

func (b broken) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	return nil, Lost(b.cause.Error())
}
