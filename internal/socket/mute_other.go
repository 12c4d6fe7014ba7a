//go:build !linux

package socket

const canPoll = false

func mute(uintptr) bool { return false }

func unmute(uintptr) bool { return true }
