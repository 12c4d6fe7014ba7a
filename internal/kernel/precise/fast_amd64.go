//go:build !purego

package precise

import "github.com/klauspost/cpuid/v2"

func supportedTwins() Twins {
	if !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3) {
		return Twins{}
	}
	return Twins{Log: logs, Log10: log10s, Exp: exps, Pow: pows, Sin: sines, Cos: cosines, Asin: arcSines, Acos: arcCosines, Atan2: arcTangents}
}
