package kafka

import (
	"encoding/base64"

	"github.com/go-json-experiment/json"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/pgerr"
)

const (
	positionVersion = 1
	noEpoch         = -1
)

// position is how far a feed has read. It is stored as JSON.
type position struct {
	Version int                  `json:"version"`
	Topics  map[string]*progress `json:"topics"`
}

// progress is how far one topic is read.
type progress struct {
	// ID is the topic's, as Kafka's tools show it, or empty if the cluster gives none.
	ID string `json:"id"`
	// Offsets has the next to read in each partition, and Epochs the leader's epoch
	// of the record just before that, if it is known.
	Offsets []int64 `json:"offsets"`
	Epochs  []int32 `json:"epochs"`
	// Joined has, by partition, the key of the record just before the next, if that was
	// the delete of a change of key that was applied as an update.
	Joined map[int32][]byte `json:"joined,omitempty"`
}

func parsePosition(text string) (position, error) {
	if text == "" {
		return position{Version: positionVersion, Topics: map[string]*progress{}}, nil
	}
	var p position
	valid := json.Unmarshal([]byte(text), &p) == nil && p.Version == positionVersion && p.Topics != nil
	for _, read := range p.Topics {
		valid = valid && read != nil && len(read.Offsets) == len(read.Epochs)
	}
	if !valid {
		return p, feed.Lasting(pgerr.New(pgerr.ObjectNotInPrerequisiteState, "the stored position is not one in Kafka of version %d", positionVersion))
	}
	return p, nil
}

func (p position) text() ([]byte, error) { return json.Marshal(p, json.Deterministic(true)) }

// isOf reports whether the topic is still the one that was read. None ever loses partitions.
func (p *progress) isOf(t topic) bool {
	id := idOf(t)
	return (p.ID == id || p.ID == "" || id == "") && len(p.Offsets) <= len(t.leaders)
}

// extend takes in the partitions that are new, from their very first records.
func (p *progress) extend(t topic) {
	if p.ID == "" {
		p.ID = idOf(t)
	}
	for len(p.Offsets) < len(t.leaders) {
		p.Offsets, p.Epochs = append(p.Offsets, 0), append(p.Epochs, noEpoch)
	}
}

func idOf(t topic) string {
	if t.id == [16]byte{} {
		return ""
	}
	return base64.RawURLEncoding.EncodeToString(t.id[:])
}
