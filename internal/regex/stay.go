package regex

import "unicode/utf8"

// Most characters leave an automaton where it is. These loops pass over them without
// waiting for one move before they look up the next.

// stay returns how many bytes at the start of text make a move again, from where it leads.
func (a *automaton) stay(m move, text string) int {
	row := (*[columns]move)(a.table[m.row():])
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || row[c] != m {
			return i
		}
	}
	return len(text)
}

// stayBackward is stay from the end of text.
func (a *automaton) stayBackward(m move, text string) int {
	row := (*[columns]move)(a.table[m.row():])
	for i := len(text) - 1; i >= 0; i-- {
		if c := text[i]; c >= utf8.RuneSelf || row[c] != m {
			return len(text) - 1 - i
		}
	}
	return len(text)
}
