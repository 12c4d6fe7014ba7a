package socket

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// HungUp reports whether the other end of a connection has closed it, even if bytes
// are left to read. It may be called while another goroutine reads or writes.
func HungUp(c net.Conn) (gone bool) {
	file, ok := c.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := file.SyscallConn()
	if err != nil {
		return false
	}
	// A connection that this end has closed has no work left to stop.
	_ = raw.Control(func(fd uintptr) {
		events := []unix.PollFd{{Fd: int32(fd), Events: hangUp}}
		_, err := unix.Poll(events, 0)
		gone = err == nil && events[0].Revents != 0
	})
	return gone
}
