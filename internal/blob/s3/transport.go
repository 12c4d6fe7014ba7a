package s3

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// A request may take patience, and more for its bytes at slowestRate a second.
// One that makes the store work through many objects or parts may take longer, and
// an answer that keeps coming much longer.
const (
	patience        = 3 * time.Second
	slowestRate     = 1 << 20
	longPatience    = 5
	tricklePatience = 200
)

var errStalled = errors.New("the store did not answer in time")

// The kinds of request. The steps of a multipart upload count as puts.
const (
	getKind = iota
	putKind
	listKind
	deleteKind
)

var kindNames = [...]string{getKind: "get", putKind: "put", listKind: "list", deleteKind: "delete"}

// Stats counts what a Bucket has asked of S3, retries included.
type Stats struct {
	// Requests has the keys get, put, list and delete.
	Requests map[string]uint64
	// Sent and Received are the bytes of bodies.
	Sent, Received uint64
}

// Stats returns the counts so far.
func (b *Bucket) Stats() Stats {
	t := b.transport
	stats := Stats{Requests: map[string]uint64{}, Sent: t.sent.Load(), Received: t.received.Load()}
	for kind, name := range kindNames {
		stats.Requests[name] = t.requests[kind].Load()
	}
	return stats
}

// transport counts requests and limits their time. It reads each answer whole,
// so that the SDK also retries one that breaks off.
type transport struct {
	client         aws.HTTPClient
	patience       time.Duration
	requests       [len(kindNames)]atomic.Uint64
	sent, received atomic.Uint64
}

func (t *transport) Do(request *http.Request) (*http.Response, error) {
	kind, wait := kindOf(request), t.patience
	if kind == listKind || request.Method == http.MethodPost {
		wait *= longPatience
	}
	t.requests[kind].Add(1)
	t.sent.Add(uint64(max(0, request.ContentLength)))

	ctx, cancel := context.WithCancelCause(request.Context())
	defer cancel(nil)
	timer := time.AfterFunc(wait+transferTime(request.ContentLength), func() { cancel(errStalled) })
	defer timer.Stop()
	response, err := t.client.Do(request.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	timer.Reset(wait + transferTime(response.ContentLength))
	var source io.Reader = response.Body
	if response.ContentLength < 0 {
		source = &trickle{source, timer, wait, time.Now().Add(tricklePatience * t.patience)}
	}
	body, err := readAll(source, response.ContentLength)
	if t.received.Add(uint64(len(body))); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// A trickle is an answer of unknown length, each piece of which gets its own time. S3 may
// take minutes to complete an upload, and sends spaces meanwhile.
type trickle struct {
	io.Reader
	timer *time.Timer
	wait  time.Duration
	until time.Time
}

func (t *trickle) Read(p []byte) (int, error) {
	t.timer.Reset(min(t.wait, time.Until(t.until)))
	return t.Reader.Read(p)
}

// readAll is io.ReadAll with room for the bytes that are expected.
func readAll(r io.Reader, expected int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(0, expected), maxRange)+bytes.MinRead))
	_, err := buffer.ReadFrom(r)
	return buffer.Bytes(), err
}

func transferTime(bytes int64) time.Duration {
	return time.Duration(max(0, bytes)) * (time.Second / slowestRate)
}

func kindOf(request *http.Request) int {
	switch query := request.URL.Query(); {
	case query.Has("list-type"), query.Has("uploads") && request.Method == http.MethodGet:
		return listKind
	case query.Has("delete"), request.Method == http.MethodDelete:
		return deleteKind
	case request.Method == http.MethodGet:
		return getKind
	}
	return putKind
}
