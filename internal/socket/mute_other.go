//go:build !linux

package socket

import "golang.org/x/sys/unix"

const (
	canPoll = false
	hangUp  = unix.POLLHUP
)

func mute(uintptr) bool { return false }

func unmute(uintptr) bool { return true }
