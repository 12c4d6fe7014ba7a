package load

import "testing"

func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		`Orders`: `orders`, `Shop.Orders`: `shop.orders`, `"Shop"."a.""b"""`: `"Shop"."a.""b"""`, `ÄB`: `"Äb"`,
		`Order`: `"order"`, `user.select`: `"user"."select"`,
		`My Sales`: `"My Sales"`, `2026-q1`: `"2026-q1"`, `a.b.c`: `"a.b.c"`, `a--b`: `"a--b"`, `a/*b*/`: `"a/*b*/"`,
		`x"; DROP TABLE t; --`: `"x""; DROP TABLE t; --"`, `""`: `""""""`, "a\n": "\"a\n\"",
	} {
		got := nameOf(text)
		if got.String() != want || nameOf(want) != got {
			t.Errorf("%s: got %s, want %s, which reads as %s", text, got, want, nameOf(want))
		}
	}
}
