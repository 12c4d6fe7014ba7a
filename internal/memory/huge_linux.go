package memory

import "syscall"

const hugePage = 2 << 20

func preferHugePages(slab []byte) {
	if len(slab) >= hugePage {
		_ = syscall.Madvise(slab, syscall.MADV_HUGEPAGE) // Only advice: small pages work too.
	}
}
