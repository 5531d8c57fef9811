package dict

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	for n := 2; n <= 3; n++ {
		ops.AddFrameless("dict.setdefault", n, ops.Frameless{Func: quickSetDefault, Writes: true})
		ops.AddFrameless("dict.pop", n, ops.Frameless{Func: quickPop, Writes: true})
	}
	ops.AddFrameless("dict.update", 2, ops.Frameless{Func: quickUpdate, Writes: true})
	ops.AddFrameless("dict.__delitem__", 2, ops.Frameless{Func: quickDelete, Writes: true})
	ops.AddFrameless("dict.copy", 1, ops.Frameless{Func: quickCopy, Returns: object.DictType})
	for part, name := range [...]string{"dict.keys", "dict.values", "dict.items"} {
		ops.AddFrameless(name, 1, ops.Frameless{Returns: object.DictViewTypes[part], Func: func(_ *object.Thread, v, _, _, _ object.Value) object.Value {
			if d, ok := object.AsDict(v); ok {
				return newView(d, object.DictPart(part))
			}
			return object.Nil
		}})
		view := object.DictViewTypes[part]
		ops.AddFrameless(view.Name()+".__iter__", 1, ops.Frameless{Returns: iteratorTypes[part], Func: func(t *object.Thread, v, _, _, _ object.Value) object.Value {
			if v.Is(view) {
				return ops.UnlessFailed(iterateView(t, v))
			}
			return object.Nil
		}})
	}
}

func quickSetDefault(t *object.Thread, v, key, fallback, _ object.Value) object.Value {
	if d, ok := object.AsDict(v); ok {
		return d.SetDefaultSimple(t, key, fallback.OrNone())
	}
	return object.Nil
}

func quickPop(t *object.Thread, v, key, fallback, _ object.Value) object.Value {
	d, ok := object.AsDict(v)
	if !ok {
		return object.Nil
	}
	value, sure := d.DeleteSimple(t, key)
	if value.IsNil() && sure {
		return fallback
	}
	return value
}

func quickDelete(t *object.Thread, v, key, _, _ object.Value) object.Value {
	if v.Is(object.DictType) {
		return quickPop(t, v, key, object.Nil, object.Nil)
	}
	return object.Nil
}

func quickUpdate(t *object.Thread, v, mapping, _, _ object.Value) object.Value {
	d, isDict := object.AsDict(v)
	if other, ok := object.ExactDict(mapping); ok && isDict && d.MergeSimple(t, other) {
		return object.None
	}
	return object.Nil
}

func quickCopy(t *object.Thread, v, _, _, _ object.Value) object.Value {
	if d, ok := object.ExactDict(v); ok && t.MayRead(&d.Lock) {
		return d.Copy(t).Value()
	}
	return object.Nil
}
