package etcd

import (
	"context"
	"errors"
	"sync/atomic"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

const loginMethod = "/etcdserverpb.Auth/Authenticate"

// login keeps a user's token, which clientv3 does badly in two ways. It logs in for
// each stream, so that each renewal of a lease costs etcd a bcrypt and a write. And it
// sends an expired token with the next login, which early releases of 3.4 then refuse.
type login struct {
	user, password string
	// token is nil before the first login, and empty if etcd wants none.
	token atomic.Pointer[string]
	// turn lets the requests that meet an expired token share one login.
	turn chan struct{}
}

func withLogin(user, password string) []grpc.DialOption {
	if user == "" {
		return nil
	}
	l := &login{user: user, password: password, turn: make(chan struct{}, 1)}
	return []grpc.DialOption{grpc.WithPerRPCCredentials(l), grpc.WithChainUnaryInterceptor(l.call)}
}

func (l *login) RequireTransportSecurity() bool { return false }

func (l *login) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	request, _ := credentials.RequestInfoFromContext(ctx)
	if token := l.token.Load(); token != nil && *token != "" && request.Method != loginMethod {
		return map[string]string{rpctypes.TokenFieldNameGRPC: *token}, nil
	}
	return nil, nil
}

// call logs in if a request needs it. Streams use the token that it leaves.
func (l *login) call(ctx context.Context, method string, request, answer any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	used := l.token.Load()
	if used != nil {
		if err := invoke(ctx, method, request, answer, conn, options...); !needsLogin(rpctypes.Error(err)) {
			return err
		}
	}
	err := l.replace(ctx, used, func(given *etcdserverpb.AuthenticateResponse) error {
		return invoke(ctx, loginMethod, &etcdserverpb.AuthenticateRequest{Name: l.user, Password: l.password}, given, conn, options...)
	})
	if err != nil {
		return err
	}
	return invoke(ctx, method, request, answer, conn, options...)
}

// replace gets a new token, unless another request has.
func (l *login) replace(ctx context.Context, used *string, ask func(*etcdserverpb.AuthenticateResponse) error) error {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if l.token.Load() != used {
		return nil
	}
	var given etcdserverpb.AuthenticateResponse
	if err := ask(&given); err != nil && !errors.Is(rpctypes.Error(err), rpctypes.ErrAuthNotEnabled) {
		return err
	}
	l.token.Store(&given.Token)
	return nil
}

func needsLogin(err error) bool {
	return errors.Is(err, rpctypes.ErrInvalidAuthToken) || errors.Is(err, rpctypes.ErrAuthOldRevision) || errors.Is(err, rpctypes.ErrUserEmpty)
}
