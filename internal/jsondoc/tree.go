package jsondoc

import "sync"

// A Job does the work on whole values that can take long enough to need stopping.
type Job struct {
	// Of, if set, is asked now and then, and panics to stop the work.
	Of interface{ CheckCancel() }
}

// A tree lists the values within a value in the order of its text, a member's key
// before its value. With it, a walk takes linear time however deep the value is.
type tree struct {
	text  string
	nodes []node
	job   Job
	steps int
}

// step counts the work on one node.
func (t *tree) step() {
	const stepsPerCheck = 1 << 14
	if t.steps++; t.steps%stepsPerCheck == 0 && t.job.Of != nil {
		t.job.Of.CheckCancel()
	}
}

type node struct {
	// from and to enclose the text.
	from, to int32
	// next is the first node after those within this one.
	next int32
	// children counts the nodes directly within, keys included.
	children int32
}

func (t *tree) parse(value string) {
	t.text, t.nodes = value, t.nodes[:0]
	t.add(startOf(value))
}

// add adds the value that starts at an offset, and returns its end.
func (t *tree) add(from int) int {
	t.step()
	self, to, children := len(t.nodes), skipToken(t.text, from), int32(0)
	t.nodes = append(t.nodes, node{})
	if isOpening(t.text[from]) {
		for to = skipGap(t.text, to); !isClosing(t.text[to]); children++ {
			to = skipGap(t.text, t.add(to))
		}
		to++
	}
	t.nodes[self] = node{from: int32(from), to: int32(to), next: int32(len(t.nodes)), children: children}
	return to
}

func (t *tree) value(n int32) string { return t.text[t.nodes[n].from:t.nodes[n].to] }

func (t *tree) kind(n int32) Kind { return KindOf(t.value(n)) }

func (t *tree) next(n int32) int32 { return t.nodes[n].next }

// A workspace is the memory of one operation on trees, kept for another.
type workspace struct {
	tree
	pattern tree
	// members are those of the objects being written, and names holds their keys.
	members []member
	names   []byte
	// limit is how long the output may grow, as a short number can be a long numeric.
	limit int
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (j Job) workOn(value string) *workspace {
	w := workspaces.Get().(*workspace)
	w.job, w.pattern.job = j, j
	w.parse(value)
	return w
}

func (w *workspace) release() {
	w.text, w.pattern.text, w.members, w.names = "", "", w.members[:0], w.names[:0]
	w.job, w.pattern.job = Job{}, Job{}
	workspaces.Put(w)
}
