package worker

import (
	"sync"

	"github.com/terrace/terrace/internal/memory"
)

// budgets holds the fragments that run in one process to the limits of their
// databases and roles, together.
type budgets struct {
	mu sync.Mutex
	// free is the budget of the tasks that have no limit.
	free  *budget
	inUse map[budgetKey]*budget
}

// A budget is that of a database, or of a role within one.
type budget struct {
	key    budgetKey
	arena  *memory.Arena
	parent *budget
	tasks  int
}

type budgetKey struct {
	database, role uint64
	isRole         bool
}

// enter returns the budget of a task, which it must leave.
func (b *budgets) enter(pool *memory.Pool, task *Task) *budget {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.free == nil {
		b.free, b.inUse = &budget{arena: pool.NewArena()}, map[budgetKey]*budget{}
	}
	if task.DatabaseBytes == 0 && task.RoleBytes == 0 {
		return b.free
	}
	database := b.join(b.free, budgetKey{database: task.Database}, task.DatabaseBytes)
	return b.join(database, budgetKey{task.Database, task.Role, true}, task.RoleBytes)
}

func (b *budgets) join(parent *budget, key budgetKey, limit int64) *budget {
	joined := b.inUse[key]
	if joined == nil {
		joined = &budget{key: key, arena: new(memory.Arena), parent: parent}
		joined.arena.Within(parent.arena)
		b.inUse[key] = joined
	}
	joined.tasks++
	joined.arena.SetLimit(limit)
	return joined
}

func (b *budgets) leave(left *budget) {
	for ; left.parent != nil; left = left.parent {
		b.mu.Lock()
		if left.tasks--; left.tasks == 0 {
			delete(b.inUse, left.key)
		}
		b.mu.Unlock()
	}
}
