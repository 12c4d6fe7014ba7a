package wal

import (
	"bytes"
	"errors"
	"slices"
	"syscall"
	"testing"

	"github.com/terrace/terrace/internal/blob/blobtest"
	"github.com/terrace/terrace/internal/pgerr"
)

// reading returns a reader at the start of a log, and the payloads that it replays.
func reading(t *testing.T, bucket *blobtest.Bucket) (*Reader, *[]string) {
	payloads := new([]string)
	r := &Reader{Bucket: bucket, Dir: "log", Replay: func(payload []byte) error {
		*payloads = append(*payloads, string(payload))
		return nil
	}}
	check(t, CreateObjects(bucket, "log", 1))
	check(t, r.Start(1))
	return r, payloads
}

func confirmed(epoch uint64) Writer {
	return Writer{Epoch: epoch, Confirm: func() error { return nil }}
}

func taken(t *testing.T, bucket *blobtest.Bucket, epoch uint64, want ...string) *Objects {
	t.Helper()
	r, got := reading(t, bucket)
	l, err := r.Take(t.Context(), confirmed(epoch))
	if check(t, err); !slices.Equal(*got, want) {
		t.Fatalf("replayed %q, want %q", *got, want)
	}
	return l
}

func failOnce(bucket *blobtest.Bucket, at blobtest.Action) {
	bucket.SetHook(func(action blobtest.Action, _ string) error {
		if action != at {
			return nil
		}
		bucket.SetHook(nil)
		return syscall.ETIMEDOUT
	})
}

func TestUnknownOutcomes(t *testing.T) {
	for _, c := range []struct {
		at        blobtest.Action
		uncertain bool
		next      error
		want      string
	}{{blobtest.Put, false, nil, "b"}, {blobtest.Send, true, nil, "b"}, {blobtest.Answer, true, ErrFenced, "a"}} {
		bucket := blobtest.NewBucket()
		l := taken(t, bucket, 1)
		failOnce(bucket, c.at)
		first, next := l.Append([]byte("a")), l.Append([]byte("b"))
		if first == nil || errors.Is(first, ErrUncertain) != c.uncertain || !errors.Is(next, c.next) {
			t.Fatalf("%s: got %v, then %v", c.at, first, next)
		}
		taken(t, bucket, 2, c.want)
	}
}

// The writer does not know that its frame was stored, replayed and deleted.
func TestUnsureWriterDoesNotGoOnInAGap(t *testing.T) {
	bucket := blobtest.NewBucket()
	l := taken(t, bucket, 1)
	failOnce(bucket, blobtest.Answer)
	if err := l.Append([]byte("a")); !errors.Is(err, ErrUncertain) {
		t.Fatal(err)
	}
	next, deposed := taken(t, bucket, 2, "a"), errors.New("deposed")
	check(t, bucket.Delete(objectName("log", 3)))
	l.writer.Confirm = func() error { return deposed }
	if err := l.Append([]byte("b")); !errors.Is(err, deposed) {
		t.Fatalf("got %v", err)
	}
	// Nor does a follower take its fence for the frame.
	r, _ := reading(t, bucket)
	if err := r.Follow(t.Context(), next.Position(), nil); !errors.Is(err, ErrGap) {
		t.Fatalf("got %v", err)
	}
}

func TestLateTakerLeavesTheWriterAlone(t *testing.T) {
	bucket := blobtest.NewBucket()
	l := taken(t, bucket, 2)
	r, _ := reading(t, bucket)
	if _, err := r.Take(t.Context(), confirmed(1)); !errors.Is(err, ErrFenced) {
		t.Fatalf("got %v", err)
	}
	check(t, l.Append([]byte("a")))
}

func TestTakerReplaysWhatBeatsItsFence(t *testing.T) {
	bucket := blobtest.NewBucket()
	old, taker := taken(t, bucket, 1), bucket.Connect()
	r, got := reading(t, taker)
	taker.SetHook(func(action blobtest.Action, _ string) error {
		if action == blobtest.Put && len(*got) == 0 {
			return old.Append([]byte("a"))
		}
		return nil
	})
	_, err := r.Take(t.Context(), confirmed(2))
	if check(t, err); !slices.Equal(*got, []string{"a"}) || !errors.Is(old.Append([]byte("b")), ErrFenced) {
		t.Fatalf("replayed %q, or the old writer went on", *got)
	}
}

func TestMissingObjectIsDamage(t *testing.T) {
	bucket := blobtest.NewBucket()
	l := taken(t, bucket, 1)
	check(t, errors.Join(l.Append([]byte("a")), l.Append([]byte("b")), bucket.Delete(objectName("log", 3))))
	r, _ := reading(t, bucket)
	if _, err := r.Take(t.Context(), confirmed(2)); !pgerr.Is(err, pgerr.DataCorrupted) {
		t.Fatalf("got %v", err)
	}
}

func FuzzDecodeObject(f *testing.F) {
	f.Add(newFence(Position{1, 2}, 3).bytes)
	f.Add(newFrame(Position{1, 2}, 3, [][]byte{[]byte("a")}).bytes)
	f.Fuzz(func(t *testing.T, b []byte) {
		o, err := decodeObject(b)
		after := Position{o.Number - 1, o.previous}
		if err == nil && !bytes.Equal(b, newFrame(after, o.epoch, [][]byte{o.payload}).bytes) && !bytes.Equal(b, newFence(after, o.epoch).bytes) {
			t.Fatalf("%x is not how %+v is written", b, o)
		}
	})
}
