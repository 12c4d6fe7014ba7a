//go:build !linux

package flow

func yieldThread() {}
