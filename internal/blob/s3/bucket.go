// Package s3 is the blob.Bucket under a prefix of an S3 bucket. It may assume
// that reads and lists are strongly consistent; that conditional puts work, it
// checks. Every request has a time limit.
package s3

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

const (
	// maxDeletes is S3's limit on the keys of one request.
	maxDeletes      = 1000
	idleConnections = 64
)

// Bucket is a prefix of an S3 bucket.
type Bucket struct {
	client    *s3.Client
	transport *transport
	bucket    string
	// prefix is empty, or ends in a slash.
	prefix string
}

// Open returns the bucket at s3://BUCKET/PREFIX, with settings from where AWS's
// tools take them. It refuses one that is unfit for a cluster.
func Open(ctx context.Context, url string) (*Bucket, error) {
	b, err := Connect(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := b.probe(ctx); err != nil {
		return nil, err
	}
	return b, nil
}

// Connect is Open without the check, for a process that only reads. It asks
// nothing of S3.
func Connect(ctx context.Context, url string) (*Bucket, error) {
	path, isS3 := strings.CutPrefix(url, "s3://")
	bucket, prefix, _ := strings.Cut(strings.TrimRight(path, "/")+"/", "/")
	if !isS3 || bucket == "" || !fs.ValidPath(prefix+"name") {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "invalid store %q", url).WithHint("Write it as s3://BUCKET/PREFIX.")
	}
	client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.MaxIdleConnsPerHost = idleConnections })
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithHTTPClient(client), config.WithLogger(logging.Nop{}))
	if err != nil {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "invalid AWS settings: %w", err)
	}
	b := &Bucket{bucket: bucket, prefix: prefix, transport: &transport{client: settings.HTTPClient, patience: patience}}
	b.client = s3.NewFromConfig(settings, func(o *s3.Options) {
		o.HTTPClient, o.UsePathStyle = b.transport, o.BaseEndpoint != nil
		// Files carry checksums of their own, and not every store knows S3's.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.Retryer = retry.NewStandard(func(r *retry.StandardOptions) { r.MaxBackoff, r.RateLimiter = 300*time.Millisecond, ratelimit.None })
	})
	return b, nil
}

// String returns the URL, in the same form however it was given.
func (b *Bucket) String() string { return strings.TrimSuffix(b.url(""), "/") }

func (b *Bucket) url(name string) string { return "s3://" + b.bucket + "/" + b.prefix + name }

func (b *Bucket) key(name string) *string { return new(b.prefix + name) }

// Free implements blob.Files.
func (b *Bucket) Free() int64 { return math.MaxInt64 }

// List implements blob.Files.
func (b *Bucket) List(dir string) (files []blob.Info, _ error) {
	if dir != "" {
		dir += "/"
	}
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &b.bucket, Prefix: b.key(dir)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(context.Background())
		if err != nil {
			return nil, blob.Error("list", b.url(dir), err)
		}
		for _, object := range page.Contents {
			// Consoles make a folder as an object whose key ends in a slash.
			if key := aws.ToString(object.Key); !strings.HasSuffix(key, "/") {
				files = append(files, blob.Info{Name: strings.TrimPrefix(key, b.prefix), Size: aws.ToInt64(object.Size)})
			}
		}
	}
	// A store that has real directories lists them in another order.
	slices.SortFunc(files, func(a, b blob.Info) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

// Delete implements blob.Files.
func (b *Bucket) Delete(names ...string) error {
	for batch := range slices.Chunk(names, maxDeletes) {
		request := &types.Delete{Quiet: new(true)}
		for _, name := range batch {
			request.Objects = append(request.Objects, types.ObjectIdentifier{Key: b.key(name)})
		}
		answer, err := b.client.DeleteObjects(context.Background(), &s3.DeleteObjectsInput{Bucket: &b.bucket, Delete: request})
		if err != nil {
			return blob.Error("remove", b.url(batch[0]), err)
		}
		// The request succeeds even if none of its deletions does.
		if len(answer.Errors) > 0 {
			first := answer.Errors[0]
			name := strings.TrimPrefix(aws.ToString(first.Key), b.prefix)
			return blob.Error("remove", b.url(name), &smithy.GenericAPIError{Code: aws.ToString(first.Code), Message: aws.ToString(first.Message)})
		}
	}
	return nil
}

// Remove implements blob.Files.
func (b *Bucket) Remove(name string) error {
	files, err := b.List(name)
	if err != nil {
		return err
	}
	if len(files) == 0 && name != "" {
		return b.Delete(name)
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	return b.Delete(names...)
}

// status returns that of S3's answer, or zero if there was none.
func status(err error) int {
	if answer, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return answer.HTTPStatusCode()
	}
	return 0
}
