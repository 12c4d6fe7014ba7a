package worker

import (
	"fmt"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestFragmentCacheIsBounded(t *testing.T) {
	var cache fragmentCache
	for i := range 100 {
		encoded, c := fmt.Sprintf("%*d", cachedBytes, i), new(compiled)
		cache.add(fragmentKey{1, encoded}, c)
		if found, _ := cache.get(1, []byte(encoded)); found != c {
			t.Fatalf("fragment %d was not kept", i)
		}
		if _, err := cache.get(2, []byte(encoded)); !pgerr.Is(err, pgerr.ProtocolViolation) {
			t.Fatalf("in another database, bytes that are no fragment gave %v", err)
		}
	}
	if len(cache.entries) != cacheBytes/cachedBytes || cache.bytes != cacheBytes {
		t.Errorf("the cache has %d entries and %d bytes", len(cache.entries), cache.bytes)
	}
}
