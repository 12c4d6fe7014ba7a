//go:build !amd64 || purego

package kernel

func fastFindEnds(_, _ string) (at int, done bool)            { return 0, false }
func fastContinuations(string) (count int, done bool)         { return 0, false }
func fastFlipLetters([]byte, string, byte) (ascii, done bool) { return false, false }
