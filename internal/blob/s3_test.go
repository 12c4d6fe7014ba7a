//go:build integration

package blob_test

import (
	"bytes"
	"io"
	"testing"

	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/s3"
	"github.com/terrace/terrace/internal/servicetest"
)

func TestS3(t *testing.T) {
	server := servicetest.StartS3(t)
	proxy := servicetest.NewProxy(t, server.Address)
	servicetest.SetAWSEnv(t, proxy.Address)
	open := func(t *testing.T) *s3.Bucket {
		bucket, err := s3.Connect(t.Context(), "s3://"+servicetest.Bucket+"/"+t.Name())
		check(t, err)
		return bucket
	}
	testBucket(t, func(t *testing.T) blob.Bucket { return open(t) })

	t.Run("probe", func(t *testing.T) {
		bucket := open(t)
		check(t, bucket.Prepare(t.Context()))
		expectFiles(t, bucket, "")
	})

	t.Run("lost answer", func(t *testing.T) {
		bucket := open(t)
		before := bucket.Stats().Requests
		proxy.DropAnswer()
		check(t, bucket.PutIfAbsent("slot", []byte("mine")))
		if after := bucket.Stats().Requests; after["put"]-before["put"] != 1 || after["get"]-before["get"] != 1 {
			t.Errorf("the requests went from %v to %v, not by a put and a get", before, after)
		}
	})

	t.Run("requests", func(t *testing.T) {
		bucket, want := open(t), noise(20<<20)
		check(t, blob.Put(bucket, "large", want))
		before := bucket.Stats()
		r, err := bucket.Open("large")
		check(t, err)
		var got bytes.Buffer
		_, err = io.Copy(struct{ io.Writer }{&got}, io.NewSectionReader(r, 0, r.Size()))
		check(t, err, r.Close())
		after := bucket.Stats()
		gets, received := after.Requests["get"]-before.Requests["get"], after.Received-before.Received
		if !bytes.Equal(got.Bytes(), want) || gets > 8 || received != uint64(len(want)) {
			t.Errorf("copied %d bytes with %d requests for %d", got.Len(), gets, received)
		}
	})

	t.Run("abort", func(t *testing.T) {
		uploads := func() int {
			listed, err := server.Client.ListMultipartUploads(t.Context(), &awss3.ListMultipartUploadsInput{Bucket: new(servicetest.Bucket)})
			check(t, err)
			return len(listed.Uploads)
		}
		w, err := open(t).Create("large")
		check(t, err)
		_, err = w.Write(noise(9 << 20))
		check(t, err)
		during := uploads()
		if w.Abort(); during != 1 || uploads() != 0 {
			t.Errorf("%d uploads before the abort, and %d after", during, uploads())
		}
	})
}
