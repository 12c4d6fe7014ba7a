package workload

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/terrace/terrace/bench/system"
)

// agreement compares each answer to a question with the first one given.
type agreement struct {
	first       map[string]given
	compared    int
	differences []error
}

type given struct {
	by     system.Kind
	answer system.Answer
}

func (a *agreement) add(question string, by system.Kind, answer system.Answer) {
	first, ok := a.first[question]
	if !ok {
		if a.first == nil {
			a.first = map[string]given{}
		}
		a.first[question] = given{by, answer}
		return
	}
	if by != first.by {
		a.compared++
	}
	if err := first.answer.Differs(answer); err != nil {
		a.differences = append(a.differences, fmt.Errorf("%s: %s against %s: %w", question, first.by, by, err))
	}
}

// ask adds a system's answer to a query.
func (a *agreement) ask(ctx context.Context, question string, by system.Kind, conn system.Conn, sql string) error {
	var answer system.Answer
	if err := conn.Query(ctx, sql, &answer); err != nil {
		return fmt.Errorf("%s: %s: %w", question, by, err)
	}
	a.add(question, by, answer)
	return nil
}

// report writes the verdict, and returns the differences.
func (a *agreement) report(out io.Writer) error {
	fmt.Fprintf(out, "Answers compared between systems: %d. Differences: %d.\n", a.compared, len(a.differences))
	return errors.Join(a.differences...)
}
