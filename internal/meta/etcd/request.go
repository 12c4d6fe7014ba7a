package etcd

import (
	"context"
	"errors"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/terrace/terrace/internal/meta"
	"github.com/terrace/terrace/internal/pgerr"
)

// The client sends each request to the next of etcd's members. So a request that is made
// again gets past a member that is cut off from the others, or that hangs.
const (
	// firstTry is how long a member gets for a request that is safe to repeat. It
	// doubles with each try that takes longer.
	firstTry = 500 * time.Millisecond
	// declinePause comes after a member has declined a request.
	declinePause = 25 * time.Millisecond
)

// atMostOnce makes a request until a member takes it. One without a leader declines
// at once, where it would otherwise keep the request waiting.
func atMostOnce[T any](ctx context.Context, request func(context.Context) (T, error)) (T, error) {
	for ctx = clientv3.WithRequireLeader(ctx); ; {
		answer, err := request(ctx)
		if !declined(err) {
			return answer, err
		}
		select {
		case <-time.After(declinePause):
		case <-ctx.Done():
			return answer, err
		}
	}
}

// atLeastOnce also repeats a request whose answer is late.
func atLeastOnce[T any](ctx context.Context, request func(context.Context) (T, error)) (T, error) {
	for limit := firstTry; ; limit *= 2 {
		try, cancel := context.WithTimeout(ctx, limit)
		answer, err := atMostOnce(try, request)
		late := try.Err() != nil || status.Code(err) == codes.DeadlineExceeded
		if cancel(); err == nil || !late || ctx.Err() != nil {
			return answer, err
		}
	}
}

// declined reports whether a member has turned a request away before proposing it.
func declined(err error) bool {
	return errors.Is(err, rpctypes.ErrNoLeader) || errors.Is(err, rpctypes.ErrTooManyRequests)
}

// refusal returns the error for an answer that says that nothing was done, and
// nil for any other.
func refusal(err error) error {
	switch {
	case errors.Is(err, rpctypes.ErrLeaseNotFound):
		return meta.ErrLeaseLost
	case declined(err):
		return pgerr.New(pgerr.ConnectionFailure, "etcd takes no requests: %w", err)
	case errors.Is(err, rpctypes.ErrTooManyOps), errors.Is(err, rpctypes.ErrRequestTooLarge):
		return pgerr.New(pgerr.ProgramLimitExceeded, "the change of the cluster's metadata is too large: %w", err)
	case errors.Is(err, rpctypes.ErrPermissionDenied), errors.Is(err, rpctypes.ErrAuthFailed), errors.Is(err, rpctypes.ErrUserEmpty):
		return pgerr.New(pgerr.ConnectionFailure, "etcd refuses this node: %w", err)
	}
	return nil
}

// failure gives a SQLSTATE to the error of a request that is safe to repeat. It
// returns nil for nil.
func failure(err error) error {
	if refused := refusal(err); refused != nil || err == nil {
		return refused
	}
	if errors.Is(err, rpctypes.ErrNoSpace) {
		return pgerr.New(pgerr.DiskFull, "etcd is full: %w", err)
	}
	return pgerr.New(pgerr.ConnectionFailure, "could not reach etcd: %w", err)
}
