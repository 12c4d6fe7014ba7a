package wal

import (
	"encoding/hex"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/pgerr"
)

// objectsOfFormat1 are a log's first object, a fence and a frame.
var objectsOfFormat1 = []string{
	"544552524f424a0101000000000000000000000000000000000000000000000000000000000000005c102aef5b3aea1b",
	"544552524f424a01020000000000000001000000000000005c102aef5b3aea1b762e0ea3bd6a23b2",
	"544552524f424a0103000000000000000100000000000000762e0ea3bd6a23b207000000000000007265636f72647319d42edf15704051",
}

func bucketWith(t *testing.T, edit func(last []byte)) *blobtest.Bucket {
	bucket := blobtest.NewBucket()
	for i, text := range objectsOfFormat1 {
		object, err := hex.DecodeString(text)
		if i == len(objectsOfFormat1)-1 {
			edit(object)
		}
		check(t, err, blob.Put(bucket, objectName("log", uint64(i+1)), object))
	}
	return bucket
}

func TestObjectsOfFormat1AreRead(t *testing.T) {
	taken(t, bucketWith(t, func([]byte) {}), 2, "records")
}

func TestNewerObjectIsRefusedUntouched(t *testing.T) {
	bucket := bucketWith(t, func(object []byte) {
		object[len(objectMagic)]++
		le.PutUint64(object[len(object)-8:], xxh3.Hash(object[:len(object)-8]))
	})
	r, _ := reading(t, bucket)
	_, err := r.Take(t.Context(), confirmed(2))
	if files, _ := bucket.List("log"); !pgerr.Is(err, pgerr.FeatureNotSupported) || len(files) != len(objectsOfFormat1) {
		t.Fatalf("got %v, and the log is %v", err, files)
	}
}
