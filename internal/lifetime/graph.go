package lifetime

import "github.com/gorgon-py/gorgon/internal/object"

// graph holds unreachable objects and the references among them.
type graph struct {
	marks *marking
	index map[object.Value]*node
	// nodes begins with the observed objects: those that have a finalizer, oldest
	// first, then those that only have weak references.
	nodes []*node
	spare []node
	// scale has the objects, and the strs and the like that they refer to, shared or not.
	scale object.Scale
}

type node struct {
	doomed
	referents []*node
	referrers int
	observed  bool
}

// doomed is an unreachable object.
type doomed struct {
	value object.Value
	// depth is the most finalizers that lie on a path to the object.
	depth              int
	finalizes, inCycle bool
}

func newGraph(marks *marking, size int) *graph {
	return &graph{marks: marks, index: make(map[object.Value]*node, size)}
}

func (g *graph) node(v object.Value) *node {
	n := g.index[v]
	if n == nil {
		if len(g.spare) == 0 {
			g.spare = make([]node, min(len(g.nodes)+4, 256))
		}
		n, g.spare = &g.spare[0], g.spare[1:]
		n.value = v
		g.index[v], g.nodes = n, append(g.nodes, n)
	}
	return n
}

// complete takes the nodes so far as the observed ones, and adds what they lead to.
func (g *graph) complete() {
	for _, n := range g.nodes {
		n.observed = true
	}
	var from *node
	w := object.NewWalker(func(v object.Value) {
		switch {
		case !v.IsObject():
		case !IsContainer(v):
			g.scale.Add(v)
		case !g.marks.reached.has(v):
			to := g.node(v)
			to.referrers++
			from.referents = append(from.referents, to)
		}
	})
	for i := 0; i < len(g.nodes); i++ {
		from = g.nodes[i]
		g.scale.Add(from.value)
		w.Object(from.value)
	}
}

// peel orders the observed objects as reference counting would: each comes
// after those that refer to it. Those that cycles keep come last, and are marked.
func (g *graph) peel() (order []*node) {
	var free []*node
	for _, n := range g.nodes {
		if n.observed && n.referrers == 0 {
			free = append(free, n)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		n, depth := free[0], free[0].depth
		if n.observed {
			order = append(order, n)
		}
		if n.finalizes {
			depth++
		}
		for _, referent := range n.referents {
			referent.depth = max(referent.depth, depth)
			if referent.referrers--; referent.referrers == 0 {
				free = append(free, referent)
			}
		}
	}
	for _, n := range g.nodes {
		if n.observed && n.referrers > 0 {
			n.inCycle, order = true, append(order, n)
		}
	}
	return order
}
