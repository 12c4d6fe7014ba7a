package s3

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"github.com/terrace/terrace/internal/blob"
)

// maxDeletes is S3's limit on the keys of one request.
const maxDeletes = 1000

// Delete implements blob.Files.
func (b *Bucket) Delete(names ...string) error {
	for batch := range slices.Chunk(names, maxDeletes) {
		if err := b.deleteBatch(batch); err != nil {
			return err
		}
	}
	return nil
}

// deleteBatch retries by itself: the request succeeds even if none of its deletions
// does, so the SDK sees no failure.
func (b *Bucket) deleteBatch(names []string) error {
	for attempt := 1; ; attempt++ {
		request := &types.Delete{Quiet: new(true)}
		for _, name := range names {
			request.Objects = append(request.Objects, types.ObjectIdentifier{Key: b.key(name)})
		}
		answer, err := b.client.DeleteObjects(context.Background(), &s3.DeleteObjectsInput{Bucket: &b.bucket, Delete: request})
		if err != nil {
			return blob.Error("remove", b.url(names[0]), err)
		}
		names = nil
		var pause time.Duration
		for _, failed := range answer.Errors {
			name, cause := strings.TrimPrefix(aws.ToString(failed.Key), b.prefix), &smithy.GenericAPIError{Code: aws.ToString(failed.Code), Message: aws.ToString(failed.Message)}
			if cause.Code == "NoSuchKey" {
				continue
			}
			if pause, err = b.backoff(attempt, cause); err != nil || !isThrottle(cause) && cause.Code != "InternalError" {
				return blob.Error("remove", b.url(name), cause)
			}
			names = append(names, name)
		}
		if names == nil {
			return nil
		}
		time.Sleep(pause)
	}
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
