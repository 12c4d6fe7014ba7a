package socket

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	canPoll = true
	hangUp  = unix.POLLRDHUP
)

// mute keeps a short request from waking the thread that waits for all sockets.
// A read that does not block still gets it.
func mute(fd uintptr) bool { return setLowWater(fd, 16<<10) }

// unmute undoes that, for bytes that have arrived too.
func unmute(fd uintptr) bool { return setLowWater(fd, 1) }

func setLowWater(fd uintptr, bytes int) bool {
	return syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVLOWAT, bytes) == nil
}
