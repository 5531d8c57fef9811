package jit

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A helper is a Go function of the thread and up to four words. It runs no Python
// code and never waits, so machine code's frames need not be up to date, or exist.
// Those that can decline return Nil.

// function returns the Go function value fn as a constant.
func (b *builder) function(fn any) *ssa.Value {
	return embed(b, (*[2]*struct{})(unsafe.Pointer(&fn))[1])
}

func (b *builder) help(helper any, args ...*ssa.Value) *ssa.Value {
	return b.emit(ssa.Helper, ssa.Ref, append([]*ssa.Value{b.function(helper)}, args...)...)
}

// absent is what lookUp returns for a missing key. No Python code can hold it.
var absent = object.Alloc(nil, object.ObjectType)

// takeTurn does nothing. Go's scheduler takes its turn in the prologue, which only a function that calls has.
func takeTurn(t *object.Thread) object.Value { return boxInt(t, 0) }

//go:noinline
func boxInt(_ *object.Thread, n int) object.Value { return object.Int(n) }

func boxFloat(_ *object.Thread, bits uint64) object.Value {
	return object.Float(math.Float64frombits(bits))
}

func takeOver(t *object.Thread, holder unsafe.Pointer, offset int) object.Value {
	return answer(true, t.MayWrite((*sched.Lock)(unsafe.Add(holder, offset))))
}

func appendToOwned(t *object.Thread, list *object.List, item object.Value) object.Value {
	list.Append(t, item)
	return item
}

func orAbsent(v object.Value, sure bool) object.Value {
	if sure && v.IsNil() {
		return absent
	}
	return v
}

func lookUp(_ *object.Thread, d *object.Dict, key object.Value) object.Value {
	return orAbsent(d.GetSimple(key))
}

func lookUpPair(_ *object.Thread, d *object.Dict, x, y object.Value) object.Value {
	return orAbsent(d.GetSimple(object.Nil, x, y))
}

// passTombstones returns the position of the next entry that has a key, or else the one given.
func passTombstones(_ *object.Thread, table *object.DictTable, position int) object.Value {
	if pair, after := table.Next(position); !pair.Key.IsNil() {
		position = after - 1
	}
	return object.SmallInt(position)
}

// answer returns a truth as a bool, or Nil if it is not known.
func answer(truth, known bool) object.Value {
	if !known {
		return object.Nil
	}
	return object.Bool(truth)
}

func storeInOwned(t *object.Thread, d *object.Dict, key, v object.Value) object.Value {
	return answer(true, d.SetSimple(t, key, v))
}

func storePairInOwned(t *object.Thread, d *object.Dict, x, y, v object.Value) object.Value {
	return answer(true, d.SetSimple(t, object.Nil, v, x, y))
}

func setContains(_ *object.Thread, s *object.Set, key object.Value) object.Value {
	return answer(s.ContainsSimple(key))
}

func setContainsPair(_ *object.Thread, s *object.Set, x, y object.Value) object.Value {
	return answer(s.ContainsItems([]object.Value{x, y}))
}

// maxScanned keeps a helper from going long without a poll.
const maxScanned = 1 << 16

func sequenceContains(_ *object.Thread, sequence, item object.Value) object.Value {
	items := object.ItemsOf(sequence)
	if len(items) > maxScanned {
		return object.Nil
	}
	return answer(object.ItemsContainSimple(items, item))
}

func strContains(_ *object.Thread, s, part *object.Str) object.Value {
	if len(s.String()) > maxScanned {
		return object.Nil
	}
	return object.Bool(text.Index(s.String(), part.String()) >= 0)
}

func compareQuickly(_ *object.Thread, x, y object.Value, op object.CompareOp) object.Value {
	return answer(object.QuickCompare(x, y, op))
}

// joinLists also frees x if the bit 1 of spent is set, and y if the bit 2 is.
func joinLists(t *object.Thread, x, y *object.List, spent int) object.Value {
	if !t.MayRead(&x.Lock) || !t.MayRead(&y.Lock) || x.Len()+y.Len() > maxScanned {
		return object.Nil
	}
	joined, items := object.MakeList(t, x.Len()+y.Len())
	copy(items[copy(items, x.LockedItems()):], y.LockedItems())
	if spent&1 != 0 {
		x.Recycle()
	}
	if spent&2 != 0 {
		y.Recycle()
	}
	return joined.Value()
}

func codePoint(_ *object.Thread, s *object.Str) object.Value {
	if s.Len() != 1 {
		return object.Nil
	}
	return object.SmallInt(int(s.At(0)))
}

func equalStrs(_ *object.Thread, x, y *object.Str) object.Value {
	return object.Bool(x.String() == y.String())
}

func listOfPart(t *object.Thread, sequence object.Value, from, to int) object.Value {
	return object.NewList(t, object.ItemsOf(sequence)[from:to]...).Value()
}

func multiplyModulo(_ *object.Thread, x, y, addend, modulus uint64) uint64 {
	high, low := bits.Mul64(x, y)
	low, carry := bits.Add64(low, addend, 0)
	return bits.Rem64(high+carry, low, modulus)
}

// compareOperands compares the first n operands with the next n, as tuples.
func compareOperands(t *object.Thread, n int, op object.CompareOp) object.Value {
	operands := vm.Operands(t)[:2*n]
	order, known := 0, true
	for i := 0; i < n && order == 0 && known; i++ {
		if operands[i] != operands[n+i] {
			order, known = object.QuickOrder(operands[i], operands[n+i])
		}
	}
	clear(operands)
	return answer(op.Holds(order), known)
}

func isExtremum(t *object.Thread, v object.Value, n int) object.Value {
	return object.Bool(vm.IsExtremum(t.Runtime, v, n))
}
