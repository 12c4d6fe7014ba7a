package kafka

import (
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/terrace/terrace/internal/feed"
)

const (
	// A delivery is full at deliveryBytes, and at mostDeliveryBytes no further batch is decompressed for it.
	deliveryBytes     = 2 << 20
	mostDeliveryBytes = 32 << 20
	// recordBytes is what a record takes in memory, beside its key and value.
	recordBytes = 300
)

// delivery is some records, and the places that they lead to.
type delivery struct {
	records []feed.Record
	// otherKeys has the result of otherKey, by the index of each record that has one.
	otherKeys map[int][]byte
	cursors   []cursor
	size      int
}

func (d *delivery) add(r *kgo.Record) {
	if key := otherKey(r); key != nil {
		if d.otherKeys == nil {
			d.otherKeys = map[int][]byte{}
		}
		d.otherKeys[len(d.records)] = key
	}
	d.records = append(d.records, feed.Record{Topic: r.Topic, Partition: r.Partition, Offset: r.Offset, Time: r.Timestamp, Key: r.Key, Value: r.Value})
}

// outlet passes on the deliveries of all fetchers. Only the one that holds the lock
// unpacks records, so their memory does not grow with the number of brokers.
type outlet struct {
	sync.Mutex
	deliveries chan delivery
	// spare has slices of records that are done with.
	spare chan []feed.Record
}

func (o *outlet) recycle(records []feed.Record) {
	if clear(records); records != nil {
		select {
		case o.spare <- records[:0]:
		default:
		}
	}
}
