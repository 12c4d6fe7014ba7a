package memo

// Placement says which exchanges a plan may have. The zero value allows none.
type Placement struct {
	// Isolate keeps scans, and all above them that can go, out of the broker's process.
	Isolate bool
	// Spread lets large scans be divided between workers, where that pays.
	Spread bool
	// Eager, with Spread, divides all that can be, however small. Tests use it.
	Eager bool
}
