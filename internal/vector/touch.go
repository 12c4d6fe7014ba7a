package vector

// TouchTexts brings into the cache the texts that start at some offsets, and overwrites
// those. An offset may be any number. The loop has no branch, so its misses overlap.
func TouchTexts(offsets []uint64, bytes []byte) {
	const usualBytes = 40
	if last := uint64(len(bytes) - 1); len(bytes) > 0 {
		for row, offset := range offsets {
			offsets[row] = uint64(bytes[min(offset, last)] + bytes[min(offset+usualBytes, last)])
		}
	}
}
