package set

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.AddFrameless("set", 0, ops.Frameless{Func: quickNew, Returns: object.SetType})
	ops.AddFrameless("set.add", 2, ops.Frameless{Func: quickAdd, Writes: true})
	ops.AddFrameless("set.discard", 2, ops.Frameless{Func: quickDiscard, Writes: true})
	ops.AddFrameless("set.remove", 2, ops.Frameless{Func: quickRemove, Writes: true})
	ops.AddFrameless("set_iterator.__next__", 1, ops.Frameless{Func: quickNext, Advances: true})
	for name, typ := range map[string]*object.Type{"set": object.SetType, "frozenset": object.FrozenSetType} {
		for method, combine := range map[string]combiner{
			".__and__": (*object.Set).IntersectionSimple, ".__sub__": (*object.Set).DifferenceSimple, ".__or__": (*object.Set).UnionSimple,
		} {
			ops.AddFrameless(name+method, 2, ops.Frameless{Func: quickOperator(typ, combine), Returns: typ})
			ops.AddFrameless(name+method+"{}", 2, ops.Frameless{Func: withOneKey(quickOperator(typ, combine)), Returns: typ})
		}
		ops.AddFrameless(name+".__iter__", 1, ops.Frameless{Func: quickIterate, Returns: iteratorType})
		ops.AddFrameless("builtins.len("+name+".__and__)", 2, ops.Frameless{Func: quickCommonCount})
	}
}

func mutable(v object.Value) bool { return v.Is(object.SetType) }

func plain(v object.Value) bool { return v.Is(object.SetType) || v.Is(object.FrozenSetType) }

func quickNew(t *object.Thread, _, _, _, _ object.Value) object.Value {
	return object.NewSet(t).Value()
}

func quickAdd(t *object.Thread, s, key, _, _ object.Value) object.Value {
	if mutable(s) && setOf(s).AddSimple(t, key) {
		return object.None
	}
	return object.Nil
}

func quickDiscard(t *object.Thread, s, key, _, _ object.Value) object.Value {
	if mutable(s) {
		if _, sure := setOf(s).DiscardSimple(t, key); sure {
			return object.None
		}
	}
	return object.Nil
}

func quickRemove(t *object.Thread, s, key, _, _ object.Value) object.Value {
	if mutable(s) {
		if found, _ := setOf(s).DiscardSimple(t, key); found {
			return object.None
		}
	}
	return object.Nil
}

func quickNext(_ *object.Thread, v, _, _, _ object.Value) object.Value {
	if !v.Is(iteratorType) {
		return object.Nil
	}
	key, changed := object.Unchecked[iterator](v).next()
	if key.IsNil() && !changed {
		return ops.Ended
	}
	return key
}

func quickIterate(t *object.Thread, s, _, _, _ object.Value) object.Value {
	if plain(s) {
		return ops.UnlessFailed(iterate(t, s))
	}
	return object.Nil
}

// spareSets holds a set for each thread, which no Python code sees.
var spareSets = object.NewPerThread[*object.Set]()

// withOneKey makes an operator take the key of its right operand, as in `s - {key}`.
func withOneKey(operator ops.FramelessFunc) ops.FramelessFunc {
	return func(t *object.Thread, a, key, _, _ object.Value) (result object.Value) {
		spare := spareSets.Get(t)
		if *spare == nil {
			*spare = object.NewSet(t)
		}
		if (*spare).HoldOnly(t, key) {
			result = operator(t, a, (*spare).Value(), object.Nil, object.Nil)
			(*spare).HoldOnly(t, object.SmallInt(0))
		}
		return result
	}
}

type combiner func(s *object.Set, t *object.Thread, other *object.Set) *object.Set

func quickOperator(typ *object.Type, combine combiner) ops.FramelessFunc {
	return func(t *object.Thread, a, b, _, _ object.Value) object.Value {
		if a.Is(typ) && plain(b) {
			if result := combine(setOf(a), t, setOf(b)); result != nil {
				return result.Value()
			}
		}
		return object.Nil
	}
}

func quickCommonCount(t *object.Thread, a, b, _, _ object.Value) object.Value {
	if plain(a) && plain(b) {
		if n, sure := setOf(a).CountCommonSimple(t, setOf(b)); sure {
			return object.SmallInt(n)
		}
	}
	return object.Nil
}
