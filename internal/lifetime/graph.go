package lifetime

import "github.com/gorgon-py/gorgon/internal/object"

// graph holds unreachable objects and the references among them.
type graph struct {
	marks *marking
	index map[object.Value]*node
	// nodes begins with the observed objects: those that have a finalizer, oldest
	// first, then those that only have weak references.
	nodes    []*node
	observed int
}

type node struct {
	value     object.Value
	referents []*node
	referrers int
	finalizes bool
	// depth is the most finalizers that lie on a path to the object.
	depth int
}

func newGraph(marks *marking) *graph { return &graph{marks: marks, index: map[object.Value]*node{}} }

func (g *graph) node(v object.Value) *node {
	n := g.index[v]
	if n == nil {
		n = &node{value: v}
		g.index[v], g.nodes = n, append(g.nodes, n)
	}
	return n
}

// complete takes the nodes so far as the observed ones, and adds what they lead to.
func (g *graph) complete() {
	g.observed = len(g.nodes)
	var from *node
	w := object.NewWalker(func(v object.Value) {
		if !g.marks.isLive(v) {
			to := g.node(v)
			to.referrers++
			from.referents = append(from.referents, to)
		}
	})
	for i := 0; i < len(g.nodes); i++ {
		from = g.nodes[i]
		w.Object(from.value)
	}
}

// peel divides the observed objects as reference counting would. acyclic lists
// each after those that refer to it; cyclic is what cycles keep.
func (g *graph) peel() (acyclic, cyclic []*node) {
	observed := make(map[*node]bool, g.observed)
	var free []*node
	for _, n := range g.nodes[:g.observed] {
		if observed[n] = true; n.referrers == 0 {
			free = append(free, n)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		n, depth := free[0], free[0].depth
		if observed[n] {
			acyclic = append(acyclic, n)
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
	for _, n := range g.nodes[:g.observed] {
		if n.referrers > 0 {
			cyclic = append(cyclic, n)
		}
	}
	return acyclic, cyclic
}
