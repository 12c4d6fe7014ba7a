package worker

import (
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

// gRPC clears a whole buffer for each message, and by default has no size between
// 32 KiB and 1 MiB, where shipments lie. Its pool can be changed only this early.
func init() {
	pool, err := mem.NewBinaryTieredBufferPool(8, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21)
	if err != nil {
		panic(err)
	}
	experimental.SetDefaultBufferPool(pool)
}
