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
	ops.AddFrameless("set_iterator.__next__", 1, ops.Frameless{Func: quickNext})
	for name, typ := range map[string]*object.Type{"set": object.SetType, "frozenset": object.FrozenSetType} {
		ops.AddFrameless(name+".__and__", 2, ops.Frameless{Func: quickOperator(typ, (*object.Set).IntersectionSimple), Returns: typ})
		ops.AddFrameless(name+".__sub__", 2, ops.Frameless{Func: quickOperator(typ, (*object.Set).DifferenceSimple), Returns: typ})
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

func quickOperator(typ *object.Type, combine func(s *object.Set, t *object.Thread, other *object.Set) *object.Set) ops.FramelessFunc {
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
