package jsondoc

// AppendPretty appends a value with a line for each item, indented by its depth.
func AppendPretty(dst []byte, value string) ([]byte, error) {
	limit, depth := len(dst)+MaxBytes, 0
	for at := 0; at < len(value) && len(dst) <= limit; {
		switch c := value[at]; {
		case c == ',':
			dst, at = appendLine(append(dst, c), depth), at+len(", ")
		case c == ':':
			dst, at = append(dst, ": "...), at+len(": ")
		case isClosing(c):
			depth--
			dst, at = append(appendLine(dst, depth), c), at+1
		default:
			end := skipToken(value, at)
			if dst, at = append(dst, value[at:end]...), end; isOpening(c) {
				if depth++; !isClosing(value[at]) {
					dst = appendLine(dst, depth)
				}
			}
		}
	}
	if len(dst) > limit {
		return dst, errTooLong
	}
	return dst, nil
}

func appendLine(dst []byte, depth int) []byte {
	dst = append(dst, '\n')
	for range depth {
		dst = append(dst, "    "...)
	}
	return dst
}

// AppendWithoutNulls appends a value without spaces, and without the members that are
// null. With inArrays it also drops such elements.
func (j Job) AppendWithoutNulls(dst []byte, value string, inArrays bool) ([]byte, error) {
	w := j.workOn(value)
	defer w.release()
	return w.appendWithoutNulls(dst, 0, inArrays)
}

func (w *workspace) appendWithoutNulls(dst []byte, n int32, inArrays bool) (_ []byte, err error) {
	w.step()
	value, kind := w.value(n), w.kind(n)
	if kind == String {
		return w.appendString(dst, value)
	}
	if kind.IsScalar() {
		return append(dst, value...), nil
	}
	dst = append(dst, value[0])
	for item := n + 1; item < w.next(n) && err == nil; item = w.next(item) {
		key := item
		if kind == Object {
			item++
		}
		if w.kind(item) == Null && (kind == Object || inArrays) {
			continue
		}
		if !isOpening(dst[len(dst)-1]) {
			dst = append(dst, ',')
		}
		if kind == Object {
			if dst, err = w.appendString(dst, w.value(key)); err != nil {
				break
			}
			dst = append(dst, ':')
		}
		dst, err = w.appendWithoutNulls(dst, item, inArrays)
	}
	return append(dst, value[len(value)-1]), err
}
