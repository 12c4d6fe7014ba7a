package pgerr

// OtherFormat reports something stored whose version is not the one that is known.
func OtherFormat[V comparable](what string, found, known V) *Error {
	return New(FeatureNotSupported, "%s has format %v, and this release reads only format %v", what, found, known).
		WithHint("Use the release that wrote it, or a later one.")
}

// Unreadable names something stored that a decoder has refused. Unless the cause is
// its format, that is damage.
func Unreadable(what string, cause error) *Error {
	e := New(DataCorrupted, "could not recover from %s: %w", what, cause)
	if Is(cause, FeatureNotSupported) {
		e.Code, e.Hint = FeatureNotSupported, From(cause).Hint
	}
	return e
}
