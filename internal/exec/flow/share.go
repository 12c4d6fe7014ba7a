package flow

import "time"

// A share is the time that a database or a tenant has had since it last had no
// job. The scheduler's lock guards it.
type share struct {
	id       uint64
	used     time.Duration
	jobs     int
	parent   *share
	children map[uint64]*share
}

// join counts a job in a child share. A new child starts level with the one
// that is furthest behind, so that idleness earns no credit.
func (s *share) join(id uint64) *share {
	child := s.children[id]
	if child == nil {
		child = &share{id: id, parent: s}
		for _, other := range s.children {
			if child.used == 0 || other.used < child.used {
				child.used = other.used
			}
		}
		if s.children == nil {
			s.children = map[uint64]*share{}
		}
		s.children[id] = child
	}
	child.jobs++
	return child
}

func (s *share) leave() {
	for ; s.parent != nil; s = s.parent {
		if s.jobs--; s.jobs == 0 {
			delete(s.parent.children, s.id)
		}
	}
}

func (s *share) charge(took time.Duration) {
	for ; s.parent != nil; s = s.parent {
		s.used += took
	}
}
