package s3

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"sync"

	"github.com/terrace/terrace/internal/pgerr"
)

// probeRaces are run at once, as a store may keep each loser waiting: SeaweedFS
// does, for two seconds.
const probeRaces = 8

// probe races pairs of conditional puts, of which only one may win. Fencing
// rests on that.
func (b *Bucket) probe(ctx context.Context) error {
	var names [probeRaces]string
	var results [probeRaces][2]error
	var racers sync.WaitGroup
	for race := range names {
		names[race] = "probe/" + rand.Text()
		for racer := range byte(2) {
			racers.Go(func() { results[race][racer] = b.putIfAbsent(ctx, names[race], []byte{racer}) })
		}
	}
	racers.Wait()

	var written []string
	var failure error
	for race, pair := range results {
		if pair[0] == nil || pair[1] == nil {
			written = append(written, names[race])
		}
		if failure == nil {
			failure = b.judge(pair)
		}
	}
	return cmp.Or(failure, b.Delete(written...))
}

func (b *Bucket) judge(pair [2]error) error {
	for _, err := range pair {
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return pgerr.New(pgerr.IOError, "could not write to the store %s: %w", b, err).
				WithHint("Check that the bucket exists, and the AWS_* variables.")
		}
	}
	if (pair[0] == nil) == (pair[1] == nil) {
		return pgerr.New(pgerr.FeatureNotSupported, "the store %s does not let exactly one of two racing conditional puts succeed", b).
			WithHint("A cluster needs a store that honours If-None-Match atomically.")
	}
	return nil
}
