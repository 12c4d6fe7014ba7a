package eval_test

import (
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
)

func TestARaisedErrorIsConcealedAndStaysRaised(t *testing.T) {
	for _, secret := range []bool{false, true} {
		err := func() (err error) {
			defer pgerr.Recover(&err)
			t.Error("returned", eval.Conceal(secret, func() error {
				panic(pgerr.New(pgerr.OutOfMemory, "4711").WithDetail("4711"))
			}))
			return nil
		}()
		if e := pgerr.From(err); e.Code != pgerr.OutOfMemory || strings.Contains(e.Message+e.Detail, "4711") == secret {
			t.Errorf("secret %v: got %+v", secret, *e)
		}
	}
}
