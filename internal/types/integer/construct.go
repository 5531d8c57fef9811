package integer

import (
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func newInt(t *object.Thread, cls *object.Type, x, base object.Value) (v object.Value, err error) {
	switch {
	case x.IsNil() && base.IsNil():
		v = object.Int(0)
	case x.IsNil():
		err = object.TypeError.Errorf("int() missing string argument")
	case base.IsNil():
		v, err = convert(t, x)
	default:
		v, err = convertInBase(t, x, base)
	}
	if err != nil || cls == object.IntType && v.IsSmall() {
		return v, err
	}
	return object.NewIntOf(t, cls, v), nil
}

func init() {
	object.Hooks.IntOf = convert
	ops.AddQuickCall("int", 1, func(t *object.Thread, x, _, _, _ object.Value) (object.Value, error) { return convert(t, x) })
}

// convert is int(x).
func convert(t *object.Thread, x object.Value) (object.Value, error) {
	const exactFloats = 1 << 53
	if x.IsSmall() {
		return x, nil
	} else if s, ok := object.ExactStr(x); ok && s.IsASCII() {
		if n, size := numfmt.ScanShort(s.String()); size > 0 && size == s.Len() && n.Decimals == 0 {
			return object.SmallInt(int(n.Digits)), nil
		}
		return parse(t, x, s.String(), 10)
	} else if f := object.WordFloat(x.Word()); !x.IsObject() && -exactFloats < f && f < exactFloats {
		return object.SmallInt(int(f)), nil
	}
	slots := x.Type().Slots()
	switch {
	case slots.Int != nil:
		return callInt(t, slots.Int, x)
	case slots.Index != nil:
		return object.Index(t, x)
	}
	if text, ok := object.NumericLiteral(t, x); ok {
		return parse(t, x, text, 10)
	}
	return object.Nil, object.TypeError.Errorf("int() argument must be a string, a bytes-like object or a real number, not '%s'", x.TypeName())
}

func callInt(t *object.Thread, slot object.UnaryFunc, x object.Value) (object.Value, error) {
	result, err := slot(t, x)
	switch {
	case err != nil || result.Is(object.IntType):
		return result, err
	case !object.IsInt(result):
		return object.Nil, object.TypeError.Errorf("__int__ returned non-int (type %s)", result.TypeName())
	}
	return object.ExactInt(result), object.WarnStrictSubclass(t, "__int__", object.IntType, result)
}

func convertInBase(t *object.Thread, x, baseValue object.Value) (object.Value, error) {
	base, err := object.Size(t, baseValue, nil)
	if err != nil {
		return object.Nil, err
	}
	if base != 0 && base < 2 || base > 36 {
		return object.Nil, object.ValueError.Errorf("int() base must be >= 2 and <= 36, or 0")
	}
	if !object.IsStr(x) && !x.IsA(object.BytesType) && !x.IsA(object.ByteArrayType) {
		return object.Nil, object.TypeError.Errorf("int() can't convert non-string with explicit base")
	}
	text, _ := object.NumericLiteral(t, x)
	return parse(t, x, text, base)
}

func parse(t *object.Thread, source object.Value, text string, base int) (object.Value, error) {
	small, large, err := numfmt.ParseInt(text, base, t.Runtime.MaxStrDigits.Load())
	switch {
	case large != nil:
		return object.Big(large), nil
	case err != numfmt.ErrSyntax:
		return object.Int64(small), object.NumberError(err)
	}
	const shownLength = 200
	if !object.IsStr(source) {
		source = object.NewBytesFromString(text[:min(len(text), shownLength)]).Value()
	}
	shown, err := object.Repr(t, source)
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, object.ValueError.Errorf("invalid literal for int() with base %d: %s", base, shown.Slice(0, min(shown.Len(), shownLength)).String())
}
