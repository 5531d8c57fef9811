package vm

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A script goes on defining globals while its functions are hot. That is no fault of their instructions.

// Namespace is what machine code assumes of the dict of a module.
type Namespace struct {
	Dict  *object.Dict
	Table *object.DictTable
	// Lacks holds the names of built-ins that the table did not have when it had Used entries.
	Lacks []*object.Str
	Used  object.Word
}

// NamespaceOf returns what n, which is being compiled, assumes of d while that has a table.
func (n *Native) NamespaceOf(d *object.Dict, table *object.DictTable) *Namespace {
	if i := slices.IndexFunc(n.namespaces, func(s *Namespace) bool { return s.Dict == d && s.Table == table }); i >= 0 {
		return n.namespaces[i]
	}
	s := &Namespace{Dict: d, Table: table}
	s.Used.Store(table.Used())
	n.namespaces = append(n.namespaces, s)
	return s
}

// acceptNewGlobals lets n go on despite names that have been added, unless they hide its built-ins. It reports whether there were any.
func (n *Native) acceptNewGlobals() (accepted bool) {
	for _, s := range n.namespaces {
		used := s.Table.Used()
		if used != s.Used.Load() && !slices.ContainsFunc(s.Lacks, func(name *object.Str) bool { return s.Table.FindStr(name) >= 0 }) {
			s.Used.Store(used)
			accepted = true
		}
	}
	return accepted
}

// maxMoves is how often a unit is compiled again for new tables. Growth takes fewer, so its names must come and go.
const maxMoves = 6

// excuse reports whether a new table explains the exits from u's machine code, n. The caller has the claim.
func (tier *Tier) excuse(u *unit, n *Native) bool {
	c := &u.compilations
	if c.moves.Load() > maxMoves || !slices.ContainsFunc(n.namespaces, func(s *Namespace) bool { return s.Dict.Table() != s.Table }) {
		return false
	}
	if c.moves.Add(1); tier.hasRoomForLife(c) {
		c.life.compiled--
	}
	return true
}
