package builtins

import (
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// A map over lists, tuples, ASCII or bytes gives a run of items at once, for as long as its function has no effect.

func init() {
	collection.MapType = mapType
	collection.MapNumbers = func(t *object.Thread, v object.Value, into []object.Value) int { return mapRun(t, v, into, true) }
}

func fillMapped(t *object.Thread, v object.Value, into []object.Value) int {
	return mapRun(t, v, into, false)
}

func mapRun(t *object.Thread, v object.Value, into []object.Value, onlyNumbers bool) (n int) {
	l := object.Unchecked[lockstep](v)
	first, items := object.ItemsAhead(l.sources[0])
	if source := l.sources[0]; len(l.sources) == 1 && (source.Is(ops.Iterators.ASCII) || source.Is(ops.Iterators.Bytes)) && isPure(l.function) {
		// The items are taken into the results' place, and those that stay as they are go back.
		first = object.Unchecked[object.SeqIterator](source)
		taken := object.Fill(t, source, into)
		n = applyToScalars(t, l.function, into[:taken], into, onlyNumbers)
		clear(into[n:taken])
		first.Index.Store(max(first.Index.Load()-taken+n, 0))
		return n
	} else if len(items) == 0 {
		return 0
	} else if len(l.sources) == 1 && isPure(l.function) {
		n = applyToScalars(t, l.function, items, into, onlyNumbers)
	} else if function, ok := object.AsBuiltin(l.function); ok && function.Operator != nil && len(l.sources) == 2 && l.sources[0] != l.sources[1] {
		second, others := object.ItemsAhead(l.sources[1])
		if n = combineNumbers(*function.Operator, items, others, into); n > 0 {
			second.Index.Store(second.Index.Load() + n)
		}
	}
	if n > 0 {
		first.Index.Store(first.Index.Load() + n)
	}
	return n
}

// isPure reports whether a function has no effect and runs no Python code, given one number or short str.
func isPure(function object.Value) bool {
	if b, ok := object.AsBuiltin(function); ok {
		return b.Pure || b.Owner == object.StrType && b.Self.IsNil()
	}
	return function == object.IntType.Value() || function == object.FloatType.Value() || function == object.StrType.Value()
}

// applyToScalars leaves an item that fails, so that taking it alone raises the error.
func applyToScalars(t *object.Thread, function object.Value, items, into []object.Value, onlyNumbers bool) (n int) {
	const longest = 256 // nothing polls for so short a text
	for ; n < min(len(items), len(into)); n++ {
		item := load(items, n)
		if s, isText := object.ExactStr(item.OrNone()); item.IsObject() && (!isText || s.Len() > longest) {
			break
		}
		result, err := object.Call1(t, function, item)
		if err != nil || result.IsNil() || onlyNumbers && result.IsObject() {
			break
		}
		into[n] = result
	}
	return n
}

func combineNumbers(op object.BinaryOp, x, y, into []object.Value) (n int) {
	for ; n < min(len(x), len(y), len(into)); n++ {
		a, b := load(x, n), load(y, n)
		if a.IsObject() || b.IsObject() {
			break
		}
		result := ops.Arithmetic(a, b, op)
		if result.IsObject() {
			break
		}
		into[n] = result
	}
	return n
}
