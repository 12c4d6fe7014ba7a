package s3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/terrace/terrace/internal/blob"
)

const (
	// tailBytes of a file come with its opening: all of a small one, and the
	// footer of a Parquet file.
	tailBytes = 64 << 10
	// maxRange is the most that one request reads.
	maxRange = 8 << 20
)

// Open implements blob.Files, in one request.
func (b *Bucket) Open(name string) (blob.Reader, error) {
	r, err := b.open(context.Background(), name)
	if err != nil {
		return nil, blob.Error("open", b.url(name), err)
	}
	return r, nil
}

func (b *Bucket) open(ctx context.Context, name string) (*reader, error) {
	r := &reader{ctx: ctx, bucket: b, name: name}
	answer, data, err := r.get(fmt.Sprintf("bytes=-%d", tailBytes))
	if status(err) == http.StatusRequestedRangeNotSatisfiable {
		return r, nil // Only an empty file has no tail.
	}
	if err != nil {
		return nil, err
	}
	r.version, r.size = answer.ETag, int64(len(data))
	if _, size, partial := strings.Cut(aws.ToString(answer.ContentRange), "/"); partial {
		r.size, err = strconv.ParseInt(size, 10, 64)
	}
	r.tail = span{r.size - int64(len(data)), data}
	return r, err
}

// reader reads one version of an object.
type reader struct {
	ctx     context.Context
	bucket  *Bucket
	name    string
	version *string
	size    int64
	tail    span

	mu sync.Mutex
	// last is what the latest request has read.
	last span
}

// span is some bytes of a file.
type span struct {
	offset int64
	data   []byte
}

func (s span) end() int64 { return s.offset + int64(len(s.data)) }

func (s span) has(offset int64) bool { return s.offset <= offset && offset < s.end() }

func (r *reader) Size() int64 { return r.size }

func (r *reader) Close() error { return nil }

func (r *reader) ReadAt(p []byte, offset int64) (n int, _ error) {
	if offset < 0 {
		return 0, blob.Error("read", r.bucket.url(r.name), fs.ErrInvalid)
	}
	for n < len(p) {
		at := offset + int64(n)
		if at >= r.size {
			return n, io.EOF
		}
		s, err := r.spanAt(at, len(p)-n)
		if err != nil {
			return n, blob.Error("read", r.bucket.url(r.name), err)
		}
		n += copy(p[n:], s.data[at-s.offset:])
	}
	return n, nil
}

// spanAt returns bytes that include an offset. While each read goes on where the
// one before ended, it reads ever further ahead.
func (r *reader) spanAt(offset int64, wanted int) (span, error) {
	r.mu.Lock()
	last := r.last
	r.mu.Unlock()
	switch {
	case r.tail.has(offset):
		return r.tail, nil
	case last.has(offset):
		return last, nil
	case offset == last.end():
		wanted = max(wanted, 4*len(last.data))
	}
	end := min(offset+int64(min(wanted, maxRange)), r.tail.offset)
	_, data, err := r.get(fmt.Sprintf("bytes=%d-%d", offset, end-1))
	if err != nil {
		return span{}, err
	}
	if int64(len(data)) != end-offset {
		return span{}, fmt.Errorf("the store sent %d bytes for a range of %d", len(data), end-offset)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last = span{offset, data}
	return r.last, nil
}

func (r *reader) get(byteRange string) (*s3.GetObjectOutput, []byte, error) {
	b := r.bucket
	answer, err := b.client.GetObject(r.ctx, &s3.GetObjectInput{Bucket: &b.bucket, Key: b.key(r.name), Range: &byteRange, IfMatch: r.version})
	if _, missing := errors.AsType[*types.NoSuchKey](err); missing || status(err) == http.StatusPreconditionFailed {
		return nil, nil, fs.ErrNotExist
	}
	if err != nil {
		return nil, nil, err
	}
	defer answer.Body.Close()
	data, err := readAll(answer.Body, aws.ToInt64(answer.ContentLength))
	return answer, data, err
}
