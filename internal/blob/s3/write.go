package s3

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/terrace/terrace/internal/blob"
)

const (
	// partBytes is the most that a writer holds. S3 takes 10,000 parts of at least 5 MiB.
	partBytes = 8 << 20
	// abandonTime is the age at which an upload counts as that of a killed node.
	abandonTime = 24 * time.Hour
)

// Create implements blob.Files. A file of one part costs one request.
func (b *Bucket) Create(name string) (blob.Writer, error) {
	return &writer{bucket: b, name: name}, nil
}

type writer struct {
	bucket *Bucket
	name   string
	held   []byte
	size   int64
	// upload is the id of the multipart upload that is under way, if any.
	upload *string
	parts  []types.CompletedPart
	// err keeps a file that lacks a part from being committed.
	err error
}

func (w *writer) Write(p []byte) (n int, _ error) {
	for n < len(p) && w.err == nil {
		if len(w.held) == partBytes {
			w.err = w.sendPart()
			continue
		}
		taken := min(len(p)-n, partBytes-len(w.held))
		w.held, n = append(w.held, p[n:n+taken]...), n+taken
	}
	w.size += int64(n)
	return n, blob.Error("write to", w.bucket.url(w.name), w.err)
}

func (w *writer) sendPart() error {
	b, ctx := w.bucket, context.Background()
	if w.upload == nil {
		started, err := b.client.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{Bucket: &b.bucket, Key: b.key(w.name)})
		if err != nil {
			return err
		}
		w.upload = started.UploadId
	}
	number := new(int32(len(w.parts) + 1))
	sent, err := b.client.UploadPart(ctx, &s3.UploadPartInput{
		Bucket: &b.bucket, Key: b.key(w.name), UploadId: w.upload, PartNumber: number, Body: bytes.NewReader(w.held),
	})
	if err != nil {
		return err
	}
	w.parts, w.held = append(w.parts, types.CompletedPart{PartNumber: number, ETag: sent.ETag}), w.held[:0]
	return nil
}

func (w *writer) Commit() error {
	if w.err == nil {
		w.err = w.commit()
	}
	return blob.Error("write to", w.bucket.url(w.name), w.err)
}

func (w *writer) commit() error {
	b, ctx := w.bucket, context.Background()
	if w.upload == nil {
		_, err := b.client.PutObject(ctx, &s3.PutObjectInput{Bucket: &b.bucket, Key: b.key(w.name), Body: bytes.NewReader(w.held)})
		return err
	}
	if err := w.sendPart(); err != nil {
		return err
	}
	_, err := b.client.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{
		Bucket: &b.bucket, Key: b.key(w.name), UploadId: w.upload, MultipartUpload: &types.CompletedMultipartUpload{Parts: w.parts},
	})
	// If the answer to a completion is lost, the next try may find no upload.
	if status(err) == http.StatusNotFound && w.isStored(ctx) {
		err = nil
	}
	if err == nil {
		w.upload = nil
	}
	return err
}

// isStored reports whether the file is there at its size. No name is written twice with
// different bytes.
func (w *writer) isStored(ctx context.Context) bool {
	r, err := w.bucket.open(ctx, w.name)
	return err == nil && r.size == w.size
}

func (w *writer) Abort() {
	if w.upload != nil {
		// Parts that cannot be discarded now are left to abortAbandoned.
		_ = w.bucket.abort(context.Background(), w.bucket.key(w.name), w.upload)
		w.upload = nil
	}
}

func (b *Bucket) abort(ctx context.Context, key, upload *string) error {
	_, err := b.client.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: &b.bucket, Key: key, UploadId: upload})
	if status(err) == http.StatusNotFound {
		return nil
	}
	return err
}

// abortAbandoned discards old uploads, whose parts S3 would keep and bill for ever,
// though no list of files shows them. Without a prefix they may be another program's.
func (b *Bucket) abortAbandoned(ctx context.Context) error {
	if b.prefix == "" {
		return nil
	}
	pages := s3.NewListMultipartUploadsPaginator(b.client, &s3.ListMultipartUploadsInput{Bucket: &b.bucket, Prefix: &b.prefix})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, upload := range page.Uploads {
			if upload.Initiated == nil || time.Since(*upload.Initiated) < abandonTime {
				continue
			}
			if err := b.abort(ctx, upload.Key, upload.UploadId); err != nil {
				return err
			}
		}
	}
	return nil
}
