package postgres

import (
	"fmt"
	"slices"

	"github.com/terrace/terrace/internal/feed"
	"github.com/terrace/terrace/internal/sql/parse"
)

// verdict says what becomes of a table, and why unless it goes on following.
type verdict struct {
	state  feed.State
	reason string
}

var following = verdict{state: feed.Following}

// stale is for a change that a person should see before the table takes it.
func stale(format string, args ...any) verdict {
	return verdict{feed.Stale, fmt.Sprintf(format, args...)}
}

// recopy is for rows that may have changed with nothing in the stream to say so.
func recopy(format string, args ...any) verdict {
	return verdict{feed.Copying, fmt.Sprintf(format, args...)}
}

// drift judges how a table has changed on the source. Now is nil if it is not published.
func drift(was, now *shape) verdict {
	switch {
	case now == nil || now.name != was.name:
		return stale("it was dropped, renamed or taken out of the publication")
	case now.OID != was.OID:
		return stale("it was replaced by another table")
	case now.obstacle() != following:
		return now.obstacle()
	}
	for i := range was.Columns {
		if v := columnDrift(&was.Columns[i], now.column(was.Columns[i].Name)); v != following {
			return v
		}
	}
	switch {
	case !slices.Equal(was.Key, now.Key):
		return stale("its primary key or its replica identity changed")
	case was.Terms != now.Terms || was.Filter != now.Filter:
		return recopy("its publication changed")
	}
	return rowDrift(was, now)
}

// obstacle says what keeps a table from being followed even after a copy, or else is following.
func (s *shape) obstacle() verdict {
	switch {
	case s.Ambiguous:
		return stale("the publications list different columns for it")
	case slices.ContainsFunc(s.Leaves, func(l leaf) bool { return l.Unlogged }):
		return stale("a partition is unlogged, so its changes are not sent")
	}
	return following
}

func columnDrift(was, now *column) verdict {
	switch name := parse.Quote(was.Name); {
	case now == nil || now.Number != was.Number:
		return stale("column %s was dropped, renamed or taken out of the publication", name)
	case now.OID != was.OID || now.Modifier != was.Modifier:
		return stale("the type of column %s changed from %s to %s", name, was.TypeName, now.TypeName)
	case was.Enum != nil && now.Enum != nil && !within(was.Enum.Labels, now.Enum.Labels):
		return stale("a label of %s, the type of column %s, was renamed", was.Enum.name, name)
	}
	return following
}

// rowDrift is drift for a table that still has all its columns.
func rowDrift(was, now *shape) verdict {
	rewritten, altered := false, false
	for _, l := range was.Leaves {
		if now.leaf(l.OID) == nil {
			return recopy("a partition was detached or dropped")
		}
	}
	for _, l := range now.Leaves {
		old := was.leaf(l.OID)
		if old == nil && (!l.Born || l.File != l.OID) {
			return recopy("a partition was attached")
		}
		rewritten = rewritten || old != nil && old.File != l.File
		altered = altered || old != nil && old.Toast != 0 && old.Toast != l.Toast
	}
	if rewritten && now.Partitioned {
		// The TRUNCATE of a partition is not sent for its root.
		return recopy("a partition was truncated or rewritten")
	}
	for _, c := range now.Columns {
		old := was.column(c.Name)
		if _, known := c.fill(); old == nil && (!known || rewritten || c.Number <= was.Attributes) {
			return recopy("column %s was added, with values of its own in old rows", parse.Quote(c.Name))
		} else if old != nil && rewritten && old.Version != c.Version {
			return recopy("column %s was altered, and the table rewritten", parse.Quote(c.Name))
		}
	}
	if altered {
		return maybeUnlogged
	}
	return following
}

// fit judges the stream's description of a table. That may be older than the shape,
// and then lacks the columns that were added since.
func (r *relation) fit(s *shape) verdict {
	if s.Partitioned && r.leaf != 0 && s.leaf(r.leaf) == nil {
		return recopy("a partition has come and gone")
	}
	var identity []string
	for i, w := range r.columns {
		if i >= len(s.Columns) || s.Columns[i].Name != w.name || s.Columns[i].OID != w.oid || s.Columns[i].Modifier != w.modifier {
			return recopy("column %s was sent in a form that the source's catalog does not show", parse.Quote(w.name))
		}
		if w.identifies {
			identity = append(identity, w.name)
		}
	}
	if len(identity) < len(r.columns) && !s.identifies(identity) {
		return recopy("its replica identity changed for a time")
	}
	return following
}
