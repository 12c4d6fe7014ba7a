package eval

import "github.com/terrace/terrace/internal/pgerr"

// Conceal runs a call's work. If the call is secret, its error loses what it quotes, whether
// it is returned or raised: even the size of a request for memory can tell of a value.
func Conceal(secret bool, work func() error) error {
	if secret {
		return runConcealed(work)
	}
	return work()
}

func runConcealed(work func() error) error {
	var raised error
	err := func() error {
		defer pgerr.Recover(&raised)
		return work()
	}()
	// A caller may set a returned error aside, but must never go on after a raised one.
	if raised != nil {
		panic(concealed(raised))
	}
	return concealed(err)
}

func concealed(err error) error {
	// Class 57 is a cancel or a timeout.
	if err == nil || pgerr.From(err).Code[:2] == "57" {
		return err
	}
	return pgerr.New(pgerr.From(err).Code, "an expression failed on a value that this role may not read")
}
