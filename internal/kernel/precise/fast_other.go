//go:build !amd64 || purego

package precise

func supportedTwins() Twins { return Twins{} }
