package lifetime

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// reaches reports whether a path of at least one edge leads from one node to another.
func reaches(from, to *node) bool {
	seen := map[*node]bool{}
	for pending := slices.Clone(from.referents); len(pending) > 0; pending = pending[1:] {
		if n := pending[0]; !seen[n] {
			seen[n] = true
			pending = append(pending, n.referents...)
		}
	}
	return seen[to]
}

func TestPeelOrdersAsReferenceCountingDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := &graph{}
		for range rapid.IntRange(1, 8).Draw(t, "nodes") {
			g.nodes = append(g.nodes, &node{observed: true, doomed: doomed{finalizes: rapid.Bool().Draw(t, "finalizes")}})
		}
		pick := rapid.SampledFrom(g.nodes)
		for range rapid.IntRange(0, 10).Draw(t, "edges") {
			from, to := pick.Draw(t, "from"), pick.Draw(t, "to")
			from.referents = append(from.referents, to)
			to.referrers++
		}
		order := g.peel()
		acyclic := slices.DeleteFunc(slices.Clone(order), func(n *node) bool { return n.inCycle })
		cyclic := order[len(acyclic):]
		for _, n := range g.nodes {
			kept := slices.ContainsFunc(g.nodes, func(c *node) bool { return reaches(c, c) && reaches(c, n) })
			if slices.Contains(cyclic, n) != kept || slices.Contains(acyclic, n) == kept {
				t.Fatalf("a node that a cycle keeps (%t) is in the wrong list", kept)
			}
		}
		for i, earlier := range acyclic {
			for _, later := range acyclic[i+1:] {
				if reaches(later, earlier) || earlier.finalizes && reaches(earlier, later) && later.depth <= earlier.depth {
					t.Fatal("a referent does not wait for its referrer")
				}
			}
		}
	})
}
