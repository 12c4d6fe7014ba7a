package s3

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/terrace/terrace/internal/blob"
)

// PutIfAbsent implements blob.Bucket. It costs one request if all goes well.
func (b *Bucket) PutIfAbsent(name string, data []byte) error {
	return b.putIfAbsent(context.Background(), name, data)
}

// putIfAbsent retries by itself: the SDK would not tell whether an earlier try,
// whose answer was lost, may have written the file.
func (b *Bucket) putIfAbsent(ctx context.Context, name string, data []byte) error {
	// There is time for a put and a read that both stall, and then for another put.
	ctx, cancel := context.WithTimeout(ctx, b.transport.patience*8/3+2*transferTime(int64(len(data))))
	defer cancel()
	cause, unknown := context.Canceled, false
	for pause := 10 * time.Millisecond; ctx.Err() == nil; pause = min(2*pause, 500*time.Millisecond) {
		outcome, err := b.tryPut(ctx, name, data)
		if err == nil {
			return nil
		}
		if cause, unknown = err, unknown || outcome == lost; outcome == refused {
			break
		}
		if outcome != unsent {
			if ours, err := b.holds(ctx, name, data); ours {
				return nil
			} else if err == nil {
				return blob.Error("create", b.url(name), fs.ErrExist)
			}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	if unknown {
		return blob.Unresolved(b.url(name), cause)
	}
	return blob.Error("create", b.url(name), cause)
}

// outcome is what a failed conditional put tells.
type outcome int

const (
	// lost may have written the file, or may yet.
	lost outcome = iota
	// unsent never reached the store.
	unsent
	// declined wrote nothing, as the name is taken or the store is busy.
	declined
	// refused wrote nothing, and would fare no better again.
	refused
)

func (b *Bucket) tryPut(ctx context.Context, name string, data []byte) (outcome, error) {
	sent := false
	request := &s3.PutObjectInput{Bucket: &b.bucket, Key: b.key(name), Body: bytes.NewReader(data), IfNoneMatch: new("*")}
	_, err := b.client.PutObject(ctx, request, func(o *s3.Options) {
		o.Retryer, o.RetryMaxAttempts = aws.NopRetryer{}, 0
		o.HTTPClient = smithyhttp.ClientDoFunc(func(r *http.Request) (*http.Response, error) {
			sent = true
			return b.transport.Do(r)
		})
	})
	if !sent {
		// The SDK gave up first, as it does without credentials.
		return refused, err
	}
	return outcomeOf(err), err
}

func outcomeOf(err error) outcome {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return unsent
	}
	// S3 says so with status 400 when a body comes too slowly.
	if answer, ok := errors.AsType[smithy.APIError](err); ok && answer.ErrorCode() == "RequestTimeout" {
		return declined
	}
	switch code := status(err); {
	case code == http.StatusPreconditionFailed, code == http.StatusConflict, code == http.StatusTooManyRequests:
		return declined
	case code >= http.StatusMultipleChoices && code < http.StatusInternalServerError, code == http.StatusNotImplemented:
		return refused
	}
	return lost
}

// holds reports whether a file, which must exist, has some contents.
func (b *Bucket) holds(ctx context.Context, name string, data []byte) (bool, error) {
	r, err := b.open(ctx, name)
	if err != nil || r.size != int64(len(data)) {
		return false, err
	}
	stored := make([]byte, len(data))
	if _, err := r.ReadAt(stored, 0); err != nil {
		return false, err
	}
	return bytes.Equal(stored, data), nil
}
