package ops

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/object"
)

type quickKey struct {
	name  string
	count int
}

// builtinName names a built-in function, method or type, or returns "".
func builtinName(callee object.Value) string {
	if class, ok := object.AsType(callee); ok {
		return class.Name()
	}
	switch b, ok := object.AsBuiltin(callee); {
	case !ok || !b.Self.IsNil():
		return ""
	case b.Owner != nil:
		return b.Owner.Name() + "." + b.Name.String()
	case b.Module != nil:
		if module, ok := object.AsStr(object.OwnAttr(b.Module.Value(), nameName).OrNone()); ok {
			return module.String() + "." + b.Name.String()
		}
	}
	return ""
}

// quickCalls holds the built-ins whose usual work costs less than a full call.
var quickCalls = map[quickKey]object.DirectFunc{
	{"builtins.len", 1}:        Len,
	{"builtins.isinstance", 2}: quickIsInstance,
	{"builtins.abs", 1}:        quickAbs,
	{"builtins.min", 2}:        quickExtreme(object.Lt),
	{"builtins.min", 3}:        quickExtreme(object.Lt),
	{"builtins.max", 2}:        quickExtreme(object.Gt),
	{"builtins.max", 3}:        quickExtreme(object.Gt),
	{"math.sqrt", 1}:           quickSqrt,
	{"type", 1}:                quickType,
	{"range", 1}:               quickRange,
	{"range", 2}:               quickRange,
	{"list.append", 2}:         quickAppend,
	{"dict.get", 2}:            quickGet,
	{"dict.get", 3}:            quickGet,
	{"tuple.__new__", 2}:       quickTupleNew,
}

// Len is len(v), as a DirectFunc.
func Len(t *object.Thread, v, _, _, _ object.Value) (object.Value, error) {
	if l, ok := object.ExactList(v); ok {
		return object.SmallInt(l.Len()), nil
	}
	if s, ok := object.ExactStr(v); ok {
		return object.SmallInt(s.Len()), nil
	}
	n, err := object.Len(t, v)
	return object.Int(n), err
}

func quickIsInstance(t *object.Thread, v, class, _, _ object.Value) (object.Value, error) {
	if v.Type().Value() == class {
		return object.True, nil
	}
	ok, err := object.IsInstance(t, v, class)
	return object.Bool(ok), err
}

func quickAbs(t *object.Thread, v, _, _, _ object.Value) (object.Value, error) {
	switch {
	case v.IsSmall():
		return object.Int(max(v.Small(), -v.Small())), nil
	case !v.IsObject():
		return object.Float(math.Abs(AsFloat(v))), nil
	}
	return object.Abs(t, v)
}

// quickExtreme makes min, or max, of two or three arguments. The first of equals wins.
func quickExtreme(better object.CompareOp) object.DirectFunc {
	return func(t *object.Thread, best, b, c, _ object.Value) (object.Value, error) {
		for ; !b.IsNil(); b, c = c, object.Nil {
			if replaces, err := CompareBool(t, b, best, better); err != nil {
				return object.Nil, err
			} else if replaces {
				best = b
			}
		}
		return best, nil
	}
}

func quickSqrt(_ *object.Thread, v, _, _, _ object.Value) (object.Value, error) {
	if v.IsObject() || !(AsFloat(v) >= 0) {
		return object.Nil, nil
	}
	return object.Float(math.Sqrt(AsFloat(v))), nil
}

func quickType(_ *object.Thread, v, _, _, _ object.Value) (object.Value, error) {
	return v.Type().Value(), nil
}

func quickRange(_ *object.Thread, start, stop, _, _ object.Value) (object.Value, error) {
	if stop.IsNil() {
		start, stop = object.SmallInt(0), start
	}
	if !start.IsSmall() || !stop.IsSmall() {
		return object.Nil, nil
	}
	length := object.Int(max(stop.Small()-start.Small(), 0))
	r := object.NewPlain[object.Range](object.RangeType)
	r.Start, r.Stop, r.Step, r.Length = start, stop, object.SmallInt(1), length
	return r.Value(), nil
}

func quickAppend(t *object.Thread, list, item, _, _ object.Value) (object.Value, error) {
	l, ok := object.AsList(list)
	if !ok {
		return object.Nil, nil
	}
	l.Append(t, item)
	return object.None, nil
}

func quickGet(t *object.Thread, dict, key, otherwise, _ object.Value) (object.Value, error) {
	d, ok := object.AsDict(dict)
	if !ok {
		return object.Nil, nil
	}
	v, err := d.Get(t, key)
	if v.IsNil() {
		v = otherwise.OrNone()
	}
	return v, err
}

func quickTupleNew(t *object.Thread, class, items, _, _ object.Value) (object.Value, error) {
	cls, isClass := object.AsType(class)
	tuple, isTuple := object.ExactTuple(items)
	if !isClass || !isTuple || !cls.Has(object.Heap) || cls.StaticBase() != object.TupleType {
		return object.Nil, nil
	}
	return object.NewTupleOf(t, cls, tuple.Items()).Value(), nil
}
