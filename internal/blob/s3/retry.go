package s3

import (
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
)

// S3 answers SlowDown while it scales to a new rate of requests, so that gets more
// attempts than a failure, which may each have cost the transport's patience.
const (
	failedAttempts    = 3
	throttledAttempts = 10
)

func (b *Bucket) retryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.Backoff, o.RateLimiter = throttledAttempts, retry.BackoffDelayerFunc(b.backoff), ratelimit.None
	})
}

// backoff returns the pause after an attempt, counted from one, or else its error
// if it was the last. All pauses of a throttled request take about 6 seconds.
func (b *Bucket) backoff(attempt int, err error) (time.Duration, error) {
	if attempt >= throttledAttempts || attempt >= failedAttempts && !isThrottle(err) {
		return 0, err
	}
	most := min(b.transport.patience/64<<attempt, b.transport.patience/2)
	return most/2 + rand.N(most/2), nil
}

func isThrottle(err error) bool {
	return retry.IsErrorThrottles(retry.DefaultThrottles).IsErrorThrottle(err).Bool()
}
