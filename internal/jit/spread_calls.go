package jit

import (
	"math/bits"
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// callSpread translates f(*args, **kwargs) as an ordinary call, where the keywords and the number of arguments are foreseen.
func (b *builder) callSpread() {
	in := b.in()
	tuple, kwargs := b.get(in.List[2]), b.get(in.List[3])
	args, known := b.tupleItems(tuple)
	if known && b.classes(tuple, 0) != vm.SeenTuple {
		b.classHolds(b.knownShape(tuple).Type)
	}
	if known && in.Failures == 0 && b.callWithEntries(args, kwargs) {
		return
	} else if !known && in.Spreads == 0 || in.Failures > 0 {
		b.generic()
		return
	}
	b.try(func(a *attempt) {
		if kwargs.bound && !b.isEmptyDict(kwargs) {
			a.need(b.isZero(b.length(valueOf(b.exactly(kwargs, object.DictType)), object.DictType)))
		} else if !kwargs.bound {
			a.need(b.isZero(b.ref(kwargs)))
		}
		if known {
			b.callWithItems(args)
			return
		}
		length, item := a.spreadItems(tuple)
		for lengths := in.Spreads; lengths != 0; lengths &= lengths - 1 {
			call := func() {
				items := make([]value, bits.TrailingZeros32(lengths))
				for i := range items {
					items[i] = valueOf(item(b.number(i)))
				}
				b.callWithItems(items)
			}
			if fits := equal(length, b.number(bits.TrailingZeros32(lengths))); lengths&(lengths-1) == 0 {
				a.need(fits)
				call()
			} else {
				b.when(fits, call)
			}
		}
	})
}

// spreadItems returns the length of a tuple, or of a list that no other thread may change, and a way to its items.
func (a *attempt) spreadItems(v value) (length *ssa.Value, item func(index *ssa.Value) *ssa.Value) {
	w, typ, iterator := a.ref(v), object.TupleType, object.TupleIteratorType
	if a.in().SpreadsLists {
		typ, iterator = object.ListType, object.ListIteratorType
	}
	a.need(a.hasRootShape(w, typ))
	if typ == object.ListType {
		a.need(a.mayRead(w))
	}
	return a.sequence(iterator, w)
}

func (b *builder) callWithItems(args []value) {
	in := b.in()
	callee := b.get(in.List[0])
	if b.callIfKnown(callee, args, nil) {
		return
	} else if callee.virtual == 0 && !in.CallsOthers {
		b.callUnknown(callee, args)
	} else if callee.virtual == 0 && len(args) <= 3 {
		b.operate(ops.CallFew, append(append([]value{callee}, args...), dead.value, dead.value, dead.value)[:4]...)
	} else {
		b.generic()
	}
}

// callWithEntries passes the entries of a virtual dict as keywords, and reports whether it can.
func (b *builder) callWithEntries(args []value, kwargs value) bool {
	keys, values := b.entriesOf(kwargs)
	if keys == nil {
		return false
	}
	names := object.MakeTuple(len(values))
	for i, name := range keys.Keys() {
		names.Items()[i] = name.Value()
	}
	return b.callIfKnown(b.get(b.in().List[0]), slices.Concat(args, values), names)
}
