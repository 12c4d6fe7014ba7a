package session

import (
	"strings"
	"testing"

	"github.com/terrace/terrace/internal/pgerr"
)

func TestCascadesQuoteNoHiddenValue(t *testing.T) {
	c := newConn(t)
	c.must("create role writer")
	c.must(`create table parent (id int primary key);
		create table child (id int references parent on update cascade on delete set null, note text check (id < 5 or note::int > 0),
			number int generated always as (case when id is null then note::int end) stored);
		insert into parent values (1); insert into child values (1, 'secret'); grant all on parent to writer`)
	for role, quoted := range map[string]bool{"none": true, "writer": false} {
		c.must("set role " + role)
		for _, write := range []string{"update parent set id = 9", "delete from parent"} {
			if err := c.Query(write); !pgerr.Is(err, pgerr.InvalidTextRepresentation) || strings.Contains(err.Error(), "secret") != quoted {
				t.Errorf("%s as %s: %v", write, role, err)
			}
		}
	}
}
