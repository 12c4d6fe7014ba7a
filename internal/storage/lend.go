package storage

// Share tells whether a worker reads a part in the scans that several divide. A
// segment has the same id on every node. The nil Share has all parts.
type Share func(part uint64, isChunk bool) bool

// Has reports whether a part is in the share.
func (share Share) Has(p Part) bool { return share == nil || share(p.id, p.file == nil) }
