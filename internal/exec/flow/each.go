package flow

import "github.com/terrace/terrace/internal/vector"

// Each passes use the batches that next yields, up to a nil one or the first error.
func Each(next func() (*vector.Batch, error), use func(*vector.Batch) error) error {
	for {
		batch, err := next()
		if batch == nil || err != nil {
			return err
		}
		if err := use(batch); err != nil {
			return err
		}
	}
}
