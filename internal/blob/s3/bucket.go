// Package s3 is the blob.Bucket under a prefix of an S3 bucket. It may assume
// that reads and lists are strongly consistent; that conditional puts work, it
// checks. Every request has a time limit.
package s3

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
)

const (
	idleConnections = 64
	// renewalTime is how long before they expire credentials are renewed. S3 refuses a
	// request that they do not outlast, and nothing would repeat it.
	renewalTime = time.Minute
)

// Bucket is a prefix of an S3 bucket.
type Bucket struct {
	client    *s3.Client
	transport *transport
	bucket    string
	// prefix is empty, or ends in a slash.
	prefix string
}

// Connect returns the bucket at s3://BUCKET/PREFIX, with settings from where AWS's
// tools take them. It asks nothing of S3.
func Connect(ctx context.Context, url string) (*Bucket, error) {
	path, isS3 := strings.CutPrefix(url, "s3://")
	bucket, prefix, _ := strings.Cut(strings.TrimRight(path, "/")+"/", "/")
	if !isS3 || bucket == "" || !fs.ValidPath(prefix+"name") {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "invalid store %q", url).WithHint("Write it as s3://BUCKET/PREFIX.")
	}
	client := awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.MaxIdleConnsPerHost = idleConnections })
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithHTTPClient(client), config.WithLogger(logging.Nop{}),
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewalTime }))
	if err != nil {
		return nil, pgerr.New(pgerr.InvalidParameterValue, "invalid AWS settings: %w", err)
	}
	b := &Bucket{bucket: bucket, prefix: prefix, transport: &transport{client: settings.HTTPClient, patience: patience}}
	b.client = s3.NewFromConfig(settings, func(o *s3.Options) {
		o.HTTPClient, o.UsePathStyle = b.transport, o.BaseEndpoint != nil
		// Files carry checksums of their own, and not every store knows S3's.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
		o.Retryer = b.retryer()
	})
	return b, nil
}

// Prepare comes before any write. It refuses a bucket that is unfit for a cluster, and
// discards the uploads that killed nodes have left there.
func (b *Bucket) Prepare(ctx context.Context) error {
	if err := b.probe(ctx); err != nil {
		return err
	}
	if err := b.abortAbandoned(ctx); err != nil {
		slog.Warn("incomplete uploads may stay in the store", "store", b.String(), "error", err)
	}
	return nil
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
		if err == nil && aws.ToBool(page.IsTruncated) && !pages.HasMorePages() {
			err = errors.New("the store cut the list short, and did not say where it goes on")
		}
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

// status returns that of S3's answer, or zero if there was none.
func status(err error) int {
	if answer, ok := errors.AsType[*awshttp.ResponseError](err); ok {
		return answer.HTTPStatusCode()
	}
	return 0
}
