package function

import "testing"

func TestEachSignatureNamesOneFunction(t *testing.T) {
	of, _ := signatures()
	for f, signature := range of {
		if WithSignature(signature) != f {
			t.Errorf("two functions have the signature %s", signature)
		}
	}
}

// Other releases send these.
func TestSignaturesAreStable(t *testing.T) {
	for _, signature := range []string{
		"+(int4,int4)", "now()", "::numeric(int8)", "::numeric_fitted(int8)", "::varchar_fitted_truncated(text)",
		"date_at_or_after(timestamp)", "unordered_date_trunc(text,timestamptz)",
	} {
		if WithSignature(signature) == nil {
			t.Errorf("no function has the signature %s", signature)
		}
	}
	if f := WithSignature("current_setting(text)"); f != nil {
		t.Errorf("%s asks the session, but has a signature", f.Name)
	}
}
