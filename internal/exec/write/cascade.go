package write

import (
	"iter"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/catalog"
	"github.com/terrace/terrace/internal/eval"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/sql/plan"
	"github.com/terrace/terrace/internal/storage"
	"github.com/terrace/terrace/internal/vector"
)

// cascade carries out what a statement's writes mean to other rows, write after
// write, and only then checks the keys that are left in doubt.
type cascade struct {
	queue    []*job
	programs map[*plan.Reaction]*reactor
	doubts   []doubt
}

// doubt is suspects whose keys stand first in some held rows.
type doubt struct {
	storage.Suspects
	keys held
}

// keepReferences ends a statement whose write has finished.
func (j *job) keepReferences() error {
	c := cascade{queue: []*job{j}}
	for len(c.queue) > 0 {
		next := c.queue[0]
		c.queue = c.queue[1:]
		if err := c.follow(next); err != nil {
			return err
		}
	}
	for _, d := range c.doubts {
		if err := d.verify(j); err != nil {
			return err
		}
	}
	return nil
}

func (d doubt) verify(j *job) error {
	return d.keys.each(func(batch *vector.Batch) error {
		d.Keys = batch.Columns[:len(d.Columns)]
		return j.txn.Verify(j.env.Context, d.Suspects)
	})
}

func (c *cascade) follow(j *job) error {
	for i, r := range j.referrers {
		l := &j.losses[i]
		if err := j.noteReplaced(r, l); err != nil {
			return err
		}
		if err := c.act(j, r, r.OnDelete, r.Deleted, l.deleted); err != nil {
			return err
		}
		if err := c.act(j, r, r.OnUpdate, r.Updated, l.updated); err != nil {
			return err
		}
	}
	for i, keys := range j.unmatched {
		if keys.all != nil {
			c.doubts = append(c.doubts, doubt{storage.Suspects{Referrer: j.foreignKeys[i], Hidden: j.hidden}, keys})
		}
	}
	return nil
}

func (c *cascade) act(j *job, r plan.Referrer, action catalog.Action, reaction *plan.Reaction, keys held) error {
	if keys.all == nil {
		return nil
	}
	d := doubt{storage.Suspects{Referrer: r.Referrer, Removed: true, Restricted: action == catalog.Restrict, Hidden: j.hidden}, keys}
	switch action {
	case catalog.Restrict:
		return d.verify(j)
	case catalog.NoAction, catalog.SetDefault:
		// A default may be the very key that is gone.
		c.doubts = append(c.doubts, d)
	}
	if reaction == nil {
		return nil
	}
	reactor := c.reactor(reaction)
	next, stop := iter.Pull2(reactor.rows(j, r.Referrer, keys))
	defer stop()
	child, _, err := reactor.write(j.env, j.txn, sourceFunc(func() (*vector.Batch, error) {
		batch, err, _ := next()
		return batch, err
	}))
	c.queue = append(c.queue, child)
	if err != nil && reaction.Hidden {
		return withoutValues(err, r.Referrer)
	}
	return err
}

// withoutValues replaces a data exception, whose words may quote a row of a child.
func withoutValues(err error, r catalog.Referrer) error {
	if code := pgerr.From(err).Code; strings.HasPrefix(string(code), "22") {
		return pgerr.New(code, `foreign key constraint "%s" could not update a row of table "%s"`, r.Name, r.Child.Name)
	}
	return err
}

type sourceFunc func() (*vector.Batch, error)

func (next sourceFunc) Next() (*vector.Batch, error) { return next() }

// reactor is the program of a plan.Reaction.
type reactor struct {
	*Program
	set *eval.Projection
}

func (c *cascade) reactor(reaction *plan.Reaction) *reactor {
	if c.programs == nil {
		c.programs = map[*plan.Reaction]*reactor{}
	}
	if c.programs[reaction] == nil {
		c.programs[reaction] = &reactor{Program: Compile(&reaction.Write), set: newRewrite(reaction.Set)}
	}
	return c.programs[reaction]
}

// rows yields the source of the reaction to some lost keys. Rows that it updates are
// stored only at its end, so none is met twice.
func (r *reactor) rows(j *job, referrer catalog.Referrer, lost held) iter.Seq2[*vector.Batch, error] {
	return func(yield func(*vector.Batch, error) bool) {
		source, width := blocksOf(lost.all), len(referrer.Columns)
		for keys, _ := source.Next(); keys != nil; keys, _ = source.Next() {
			for matches, err := range j.txn.Referring(j.env.Context, referrer, keys.Columns[:width]) {
				var batch *vector.Batch
				if err == nil {
					batch, err = r.batch(j.env, matches, keys.Columns[width:])
				}
				if !yield(batch, err) {
					return
				}
			}
		}
	}
}

// batch returns any new values of some rows, and then their ids.
func (r *reactor) batch(env *eval.Env, matches *storage.Matches, newKeys []*vector.Vector) (*vector.Batch, error) {
	ids, err := matches.Fetch(catalog.RowID)
	batch := &vector.Batch{Rows: len(matches.Rows())}
	if err == nil && r.set != nil {
		batch, err = r.updated(env, matches, newKeys)
	}
	if err != nil {
		return nil, err
	}
	return &vector.Batch{Rows: batch.Rows, Columns: append(slices.Clip(batch.Columns), ids)}, nil
}

func (r *reactor) updated(env *eval.Env, matches *storage.Matches, newKeys []*vector.Vector) (*vector.Batch, error) {
	input := &vector.Batch{Rows: len(matches.Rows())}
	for _, column := range r.table.Columns {
		values, err := matches.Fetch(column.ID)
		if err != nil {
			return nil, err
		}
		input.Columns = append(input.Columns, values)
	}
	for _, v := range newKeys {
		gathered := vector.New(v.Class(), nil)
		gathered.Gather(v, matches.Rows())
		input.Columns = append(input.Columns, gathered)
	}
	batch, err := r.set.Eval(env, input)
	if err != nil {
		return nil, err
	}
	return r.generate(env, batch)
}
