package kernel

// Widen converts each value of src to the width of dst, by truncation if that
// is the narrower.
func Widen[D, S Integer](dst []D, src []S) {
	dst = dst[:len(src)]
	for i := fastWiden(dst, src); i < len(src); i++ {
		dst[i] = D(src[i])
	}
}

// Add sets dst[i] to a[i]+b[i] for each value of a, wrapping on overflow. Here
// and in Sub, Mul and Mul32, dst may be a or b.
func Add(dst, a, b []int64) {
	dst, b = dst[:len(a)], b[:len(a)]
	for i := fastAdd(dst, a, b); i < len(a); i++ {
		dst[i] = a[i] + b[i]
	}
}

// Sub sets dst[i] to a[i]-b[i], wrapping on overflow.
func Sub(dst, a, b []int64) {
	dst, b = dst[:len(a)], b[:len(a)]
	for i := fastSub(dst, a, b); i < len(a); i++ {
		dst[i] = a[i] - b[i]
	}
}

// Mul sets dst[i] to a[i]*b[i], wrapping on overflow.
func Mul(dst, a, b []int64) {
	dst, b = dst[:len(a)], b[:len(a)]
	for i := fastMul(dst, a, b); i < len(a); i++ {
		dst[i] = a[i] * b[i]
	}
}

// Mul32 is Mul for inputs that all fit an int32.
func Mul32(dst, a, b []int64) {
	dst, b = dst[:len(a)], b[:len(a)]
	for i := fastMul32(dst, a, b); i < len(a); i++ {
		dst[i] = a[i] * b[i]
	}
}

// MulAdd adds (values[i]-base)*stride to acc[i], wrapping on overflow. A call
// for each of several keys packs them into one word.
func MulAdd[T Integer](acc []uint64, values []T, base int64, stride uint64) {
	acc = acc[:len(values)]
	for i := fastMulAdd(acc, values, base, stride); i < len(values); i++ {
		acc[i] += uint64(int64(values[i])-base) * stride
	}
}

// MulAdd32 is MulAdd where stride and each values[i]-base fit a uint32.
func MulAdd32[T Integer](acc []uint64, values []T, base int64, stride uint64) {
	acc = acc[:len(values)]
	for i := fastMulAdd32(acc, values, base, stride); i < len(values); i++ {
		acc[i] += uint64(int64(values[i])-base) * stride
	}
}

// MulAddBytes is MulAdd where each values[i]-base, and each result, is from 0 to 127.
func MulAddBytes[T Integer](acc []int8, values []T, base int64, stride int8) {
	acc = acc[:len(values)]
	for i := fastMulAddBytes(acc, values, base, stride); i < len(values); i++ {
		acc[i] += (int8(values[i]) - int8(base)) * stride
	}
}

// Offsets sets dst[i] to the low half of values[i]-base.
func Offsets[T Integer](dst []uint32, values []T, base int64) {
	dst = dst[:len(values)]
	for i := fastOffsets(dst, values, base); i < len(values); i++ {
		dst[i] = uint32(int64(values[i]) - base)
	}
}
