package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// Instructions that build and test values.

func truth(b bool, err error) (object.Value, error) { return object.Bool(b), err }

func str(s *object.Str, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

// with calls use on an operand that the compiler guarantees to be of some type.
func with[T any](v object.Value, as func(object.Value) (*T, bool), use func(*T) error) (object.Value, error) {
	x, ok := as(v)
	if !ok {
		return object.Nil, wrongOperand(v)
	}
	return object.Nil, use(x)
}

func (s step) binarySlice() (object.Value, error) {
	return ops.Slice(s.py(), s.operand(0), s.operand(1), s.operand(2))
}

func (s step) storeSlice() (object.Value, error) {
	slice := object.NewSlice(s.operand(2), s.operand(3), object.None)
	return object.Nil, object.SetItem(s.py(), s.operand(1), slice.Value(), s.operand(0))
}

func (s step) deleteSubscr() (object.Value, error) {
	return object.Nil, object.SetItem(s.py(), s.operand(0), s.operand(1), object.Nil)
}

func (s step) buildSlice() (object.Value, error) {
	return object.NewSlice(s.operand(0), s.operand(1), pick(s.arg() == 3, s.last(), object.None)).Value(), nil
}

func (s step) buildSet() (_ object.Value, err error) {
	set := object.NewSet(s.py())
	for i := 0; err == nil && i < s.arg(); i++ {
		err = set.Add(s.py(), s.operand(i))
	}
	return set.Value(), err
}

func (s step) buildMap() (_ object.Value, err error) {
	d := object.NewDictSized(s.py(), s.arg())
	for i := 0; err == nil && i < s.arg(); i++ {
		err = d.Set(s.py(), s.operand(2*i), s.operand(2*i+1))
	}
	return d.Value(), err
}

func (s step) setAdd() (object.Value, error) {
	return with(s.operand(0), object.AsSet, func(set *object.Set) error { return set.Add(s.py(), s.last()) })
}

func (s step) setUpdate() (object.Value, error) {
	return with(s.operand(0), object.AsSet, func(set *object.Set) error { return set.Update(s.py(), s.last()) })
}

func (s step) mapAdd() (object.Value, error) {
	return with(s.operand(0), object.AsDict, func(d *object.Dict) error { return d.Set(s.py(), s.operand(int(s.in.n)-2), s.last()) })
}

func (s step) listExtend() (object.Value, error) {
	return with(s.operand(0), object.AsList, func(l *object.List) error { return ops.Extend(s.py(), l, s.last()) })
}

func (s step) dictUpdate() (object.Value, error) {
	return with(s.operand(0), object.AsDict, func(d *object.Dict) error { return ops.Merge(s.py(), d, s.last()) })
}

func (s step) dictMerge() (object.Value, error) {
	return with(s.operand(3), object.AsDict, func(d *object.Dict) error { return ops.MergeKeywords(s.py(), d, s.last(), s.operand(0)) })
}

// getIter records its operand in warm code, where the generator expression that follows can burn all the fuel of a sample.
func (s step) getIter() (object.Value, error) {
	if u := s.f.unit; u.compilations.heat.Load() > 0 && u.nativeEntry.Load() == 0 {
		s.f.record(s.in)
	}
	return ops.Iter(s.py(), s.operand(0))
}

func (s step) toBool() (object.Value, error)        { return truth(object.Truth(s.py(), s.operand(0))) }
func (s step) unaryNot() (object.Value, error)      { return object.Bool(s.operand(0) == object.False), nil }
func (s step) unaryNegative() (object.Value, error) { return ops.Negate(s.py(), s.operand(0)) }
func (s step) unaryInvert() (object.Value, error)   { return object.Invert(s.py(), s.operand(0)) }

func (s step) compare() (object.Value, error) {
	a, b, op := s.operand(0), s.operand(1), object.CompareOp(s.arg()>>bytecode.CompareShift)
	if s.arg()&bytecode.CompareToBool != 0 || !a.IsObject() && !b.IsObject() {
		return truth(ops.CompareBool(s.py(), a, b, op))
	}
	return object.Compare(s.py(), a, b, op)
}

func (s step) is() (object.Value, error) {
	return object.Bool((s.operand(0) == s.operand(1)) == (s.arg() == 0)), nil
}

func (s step) contains() (object.Value, error) {
	found, err := object.Contains(s.py(), s.operand(1), s.operand(0))
	return truth(found == (s.arg() == 0), err)
}

func (s step) formatSimple() (object.Value, error) {
	if v := s.operand(0); v.IsSmall() && s.arg() == LeavesInts {
		return v, nil
	}
	return str(object.Format(s.py(), s.operand(0), object.EmptyStr))
}

func (s step) formatWithSpec() (object.Value, error) {
	spec, ok := object.AsStr(s.operand(1))
	if !ok {
		return object.Nil, wrongOperand(s.operand(1))
	}
	return str(object.Format(s.py(), s.operand(0), spec))
}

func (s step) convertValue() (object.Value, error) {
	switch s.arg() {
	case bytecode.ConvertStr:
		return str(object.StrOf(s.py(), s.operand(0)))
	case bytecode.ConvertRepr:
		return str(object.Repr(s.py(), s.operand(0)))
	}
	return str(object.ASCII(s.py(), s.operand(0)))
}

// operands copies the operands to the value stack. Pop must follow.
func (s step) operands() []object.Value {
	values := s.Push(int(s.in.n))
	s.f.regs.gather(values, s.in.operands())
	return values
}

func (s step) buildString() (object.Value, error) {
	parts := s.operands()
	defer s.Pop(parts)
	return object.JoinParts(parts)
}

func (s step) buildInterpolation() (object.Value, error) {
	spec := pick(s.arg()&1 != 0, s.last(), object.Nil)
	return object.Hooks.NewInterpolation(s.py(), s.operand(0), s.operand(1), s.arg()>>2, spec)
}

func (s step) buildTemplate() (object.Value, error) {
	return object.Hooks.NewTemplate(s.py(), s.operand(0), s.operand(1))
}

func (s step) getLen() (object.Value, error) {
	n, err := object.Len(s.py(), s.operand(0))
	return object.Int(n), err
}

func (s step) matchMapping() (object.Value, error) {
	return object.Bool(s.operand(0).Type().Has(object.MatchMapping)), nil
}

func (s step) matchSequence() (object.Value, error) {
	return object.Bool(s.operand(0).Type().Has(object.MatchSequence)), nil
}

func (s step) matchKeys() (object.Value, error) {
	keys, ok := object.AsTuple(s.last())
	if !ok {
		return object.Nil, wrongOperand(s.last())
	}
	return ops.MatchKeys(s.py(), s.operand(0), keys)
}

func (s step) matchClass() (object.Value, error) {
	names, ok := object.AsTuple(s.last())
	if !ok {
		return object.Nil, wrongOperand(s.last())
	}
	return ops.MatchClass(s.py(), s.operand(0), s.operand(1), s.arg(), names)
}
