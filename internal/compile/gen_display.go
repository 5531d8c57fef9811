package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

func (u *unit) sequence(at emitter, build bc.Op, items []syntax.Expr, ctx syntax.Context) {
	switch ctx {
	case syntax.Load:
		u.collect(at, build, 0, items)
	case syntax.Del:
		u.exprs(items)
	case syntax.Store:
		at.unpack(len(items), slices.IndexFunc(items, isStarred), "assignment")
		starred := false
		for _, item := range items {
			if s, ok := item.(*syntax.Starred); ok {
				if starred {
					fail(at.span, "multiple starred expressions in assignment")
				}
				item, starred = s.Value, true
			}
			u.expr(item)
		}
	}
}

// unpack spreads an iterable over count targets, of which the one at star, unless
// that is -1, takes a list.
func (e emitter) unpack(count, star int, construct string) {
	after := count - star - 1
	switch {
	case star < 0:
		e.arg(bc.UnpackSequence, count)
	case star >= 1<<8 || after >= 1<<23-1:
		fail(e.span, "too many expressions in star-unpacking %s", construct)
	default:
		e.arg(bc.UnpackEx, after<<8|star)
	}
}

// collect builds a tuple, list or set of the top pushed values and then items.
func (u *unit) collect(at emitter, build bc.Op, pushed int, items []syntax.Expr) {
	direct := slices.IndexFunc(items, isStarred) // how many go on the stack at once
	if pushed+len(items) > maxOperands {
		direct = 0
	} else if direct < 0 {
		u.exprs(items)
		at.arg(build, pushed+len(items))
		return
	}
	start, add, extend := bc.BuildList, bc.ListAppend, bc.ListExtend
	if build == bc.BuildSet {
		start, add, extend = bc.BuildSet, bc.SetAdd, bc.SetUpdate
	}
	u.exprs(items[:direct])
	at.arg(start, pushed+direct)
	for _, item := range items[direct:] {
		if s, ok := item.(*syntax.Starred); ok {
			u.expr(s.Value)
			at.arg(extend, 1)
		} else {
			u.expr(item)
			at.arg(add, 1)
		}
	}
	if build == bc.BuildTuple {
		at.arg(bc.CallIntrinsic1, bc.IntrinsicListToTuple)
	}
}

// mapping is a dict display, or the keyword arguments of a call.
type mapping struct {
	merge   bc.Op
	maxRun  int // the most pairs in one dict before it is merged
	count   int
	spreads func(i int) bool // whether entry i is `**value`
	push    func(i int)      // pushes entry i's key, if any, and its value
}

func (e emitter) mapping(m mapping) {
	if m.count == 0 || m.spreads(0) {
		e.op(bc.BuildMap)
	}
	for start, end := 0, 1; start < m.count; start, end = end, end+1 {
		if m.spreads(start) {
			m.push(start)
			e.arg(m.merge, 1)
			continue
		}
		for end < m.count && end-start < m.maxRun && !m.spreads(end) {
			end++
		}
		if e.pairs(m, start, end); start > 0 {
			e.arg(m.merge, 1)
		}
	}
}

func (e emitter) pairs(m mapping, start, end int) {
	if 2*(end-start) <= maxOperands {
		for i := start; i < end; i++ {
			m.push(i)
		}
		e.arg(bc.BuildMap, end-start)
		return
	}
	if m.merge == bc.DictMerge {
		e = e.u.glue()
	}
	e.op(bc.BuildMap)
	for i := start; i < end; i++ {
		m.push(i)
		e.arg(bc.MapAdd, 1)
	}
}

func (u *unit) dict(e *syntax.Dict) {
	u.at(e.Span).mapping(mapping{
		merge: bc.DictUpdate, maxRun: maxOperands/2 + 2, count: len(e.Values),
		spreads: func(i int) bool { return e.Keys[i] == nil },
		push: func(i int) {
			u.optional(e.Keys[i])
			u.expr(e.Values[i])
		},
	})
}
