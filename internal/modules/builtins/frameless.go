package builtins

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// A reduction makes one value of two runs of items, which are read as Peek reads them.
// It declines with Nil unless they are plain numbers.
type reduction func(first, second []object.Value) object.Value

func init() {
	sequences := []*object.Type{object.ListType, object.TupleType}
	containers := append([]*object.Type{object.ListType, object.TupleType, object.SetType, object.FrozenSetType, object.DictType}, object.DictViewTypes[:]...)
	iterables := []*object.Type{object.ListType, object.TupleType, object.StrType}
	for name, reduce := range map[string]reduction{
		"builtins.sum": sumOfRuns,
		"builtins.min": extremum{better: object.Lt}.ofRuns,
		"builtins.max": extremum{better: object.Gt}.ofRuns,
		"builtins.any": truthOfRuns(true),
		"builtins.all": truthOfRuns(false),
	} {
		ops.AddFrameless(name, 1, ops.Frameless{Func: reduce.ofSequence})
		ops.AddFrameless(name+"[:]", 3, ops.Frameless{Func: reduce.ofSlice, Takes: sequences})
	}
	ops.AddFrameless("builtins.sorted", 1, ops.Frameless{Func: quickSorted, Takes: containers, Returns: object.ListType})
	ops.AddFrameless("builtins.round", 1, ops.Frameless{Func: quickRound})
	ops.AddFrameless("builtins.hash", 1, ops.Frameless{Func: quickHash})
	ops.AddFrameless("builtins.divmod", 2, ops.Frameless{Func: quickDivMod, Takes: []*object.Type{object.IntType}, Returns: object.TupleType})
	ops.AddFrameless("enumerate", 1, ops.Frameless{Func: overSequences(quickEnumerate, 1), Takes: iterables, Returns: enumerateType})
	ops.AddFrameless("enumerate", 2, ops.Frameless{Func: overSequences(quickEnumerate, 1), Takes: iterables, Returns: enumerateType})
	ops.AddFrameless("zip", 2, ops.Frameless{Func: overSequences(zipTwo, 2), Takes: iterables, Returns: zipType})
	ops.AddFrameless("list", 1, ops.Frameless{Func: quickList, Takes: containers, Returns: object.ListType})
	ops.AddFrameless("tuple", 1, ops.Frameless{Func: quickTuple, Takes: sequences, Returns: object.TupleType})
}

// mostReduced keeps a reduction from going long without a poll.
const mostReduced = 1 << 20

func (reduce reduction) ofSequence(t *object.Thread, v, _, _, _ object.Value) object.Value {
	var first, second []object.Value
	if list, ok := object.ExactList(v); ok {
		first = list.LockedItems()
	} else if tuple, ok := object.ExactTuple(v); ok {
		first = tuple.Items()
	} else if first, second, ok = collection.DequeRuns(t, v); !ok {
		return object.Nil
	}
	if len(first)+len(second) > mostReduced {
		return object.Nil
	}
	return reduce(first, second)
}

func (reduce reduction) ofSlice(t *object.Thread, v, start, stop, _ object.Value) object.Value {
	items, ok := object.StableItems(t, v)
	span, plain := object.PlainSpan(start, stop, object.None)
	if n := span.Clip(len(items)); ok && plain && n <= mostReduced {
		return reduce(items[span.Start:][:n], nil)
	}
	return object.Nil
}

func load(items []object.Value, i int) object.Value { return (*object.Field)(&items[i]).Load() }

func sumOfRuns(first, second []object.Value) object.Value {
	if len(first) > 0 && object.IsFloatWord(load(first, 0).Word()) {
		var c compensated
		if c.addImmediates(first) < len(first) || c.addImmediates(second) < len(second) {
			return object.Nil
		}
		return object.Float(c.total())
	}
	total, taken := addSmallInts(0, first)
	total, more := addSmallInts(total, second)
	if taken+more < len(first)+len(second) {
		return object.Nil
	}
	return object.Int(total)
}

func (e extremum) ofRuns(first, second []object.Value) object.Value {
	if len(first) == 0 {
		return object.Nil
	}
	return e.ofRun(e.ofRun(load(first, 0), first[1:]), second)
}

// ofRun returns the best of best and the items, or Nil if comparing them might run Python code.
func (e extremum) ofRun(best object.Value, items []object.Value) object.Value {
	i := 0
	if least, greatest := best.Word(), best.Word(); best.IsSmall() {
		for ; i < len(items); i++ {
			word := load(items, i).Word()
			if !object.IsIntWord(word) {
				break
			}
			least, greatest = min(least, word), max(greatest, word)
		}
		if best = object.FromWord(least); e.better == object.Gt {
			best = object.FromWord(greatest)
		}
	}
	for ; i < len(items); i++ {
		item := load(items, i)
		if item.IsNil() || best.IsNil() {
			return object.Nil
		}
		a, b := item, best
		if e.better == object.Gt {
			a, b = b, a
		}
		better, ok := object.LessImmediate(a, b)
		if !ok {
			var order int
			if order, ok = object.QuickOrder(a, b); !ok {
				return object.Nil
			}
			better = order < 0
		}
		if better {
			best = item
		}
	}
	return best
}

func truthOfRuns(sought bool) reduction {
	return func(first, second []object.Value) object.Value {
		if result := seekPlainTruth(first, sought); result != object.Bool(!sought) {
			return result
		}
		return seekPlainTruth(second, sought)
	}
}

// overSequences is the Frameless of a constructor whose first n arguments are iterables.
func overSequences(construct object.DirectFunc, n int) ops.FramelessFunc {
	return func(t *object.Thread, a, b, _, _ object.Value) object.Value {
		if !ops.IteratesPlainly(a) || n > 1 && !ops.IteratesPlainly(b) {
			return object.Nil
		}
		it, _ := construct(t, a, b, object.Nil, object.Nil)
		return it
	}
}

func quickSorted(t *object.Thread, v, _, _, _ object.Value) object.Value {
	if list := object.ToListSimple(t, v); list != nil && collection.SortSimple(t, list.LockedItems()) {
		return list.Value()
	}
	return object.Nil
}

func quickList(t *object.Thread, v, _, _, _ object.Value) object.Value {
	if list := object.ToListSimple(t, v); list != nil {
		return list.Value()
	}
	return object.Nil
}

func quickTuple(t *object.Thread, v, _, _, _ object.Value) object.Value {
	if v.Is(object.TupleType) {
		return v
	} else if items, ok := object.StableItems(t, v); ok {
		return object.NewTuple(items...).Value()
	}
	return object.Nil
}

func quickRound(_ *object.Thread, v, _, _, _ object.Value) object.Value {
	if v.IsSmall() {
		return v
	} else if f := object.WordFloat(v.Word()); !v.IsObject() && math.Abs(f) < object.MaxSmall/2 {
		return object.SmallInt(int(math.RoundToEven(f)))
	}
	return object.Nil
}

func quickHash(_ *object.Thread, v, _, _, _ object.Value) object.Value {
	if hash, ok := object.QuickHash(v); ok {
		return object.Int64(hash)
	}
	return object.Nil
}

func quickDivMod(_ *object.Thread, a, b, _, _ object.Value) object.Value {
	if !a.IsSmall() || !b.IsSmall() || b.Small() == 0 {
		return object.Nil
	}
	quotient := arith.FloorDiv(int64(a.Small()), int64(b.Small()))
	return object.NewPair(object.Int64(quotient), object.SmallInt(a.Small()-int(quotient)*b.Small()))
}
