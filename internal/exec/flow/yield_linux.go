package flow

import "syscall"

// yieldThread lets another thread have the core. Linux would otherwise keep one
// that has just woken, as for a short query, waiting for milliseconds.
func yieldThread() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
