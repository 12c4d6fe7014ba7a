package system

import "testing"

func TestSameValue(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"1.50", "1.5", true},
		{"0", "0.00", true},
		{"56586554400.73", "56586554400.74", false},
		{"25.5220058532573370", "25.522005853257337", true},
		{"0.3333333333333333", "0.33333333333333333333", true},
		{"0.3333333333333333", "0.333333", false},
		{"2026-01-01 00:00:00+00", "2026-01-01", true},
		{"2026-01-01 00:00:01+00", "2026-01-01", false},
		{null, "0", false},
	} {
		if got := sameValue(c.a, c.b); got != c.same {
			t.Errorf("sameValue(%q, %q) = %v", c.a, c.b, got)
		}
	}
}

func TestDiffers(t *testing.T) {
	a := Answer{{"1", "x"}, {"2", "y"}}
	for _, b := range []Answer{nil, {{"2", "y"}, {"1", "x"}}, {{"1", "x"}, {"2"}}} {
		if a.Differs(b) == nil {
			t.Errorf("%q passed for %q", b, a)
		}
	}
	if err := a.Differs(a); err != nil {
		t.Error(err)
	}
}
