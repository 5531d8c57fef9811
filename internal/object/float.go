package object

import (
	"math"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/arith"
)

// BoxedFloat is a float that is not immediate: a very large or small one, a NaN
// that needs an identity, or an instance of a subclass.
type BoxedFloat struct {
	Header
	f float64
}

// Float returns the float f.
func Float(f float64) Value {
	if w := FloatWord(f); IsFloatWord(w) && !math.IsNaN(f) {
		return FromWord(w)
	}
	return boxFloat(f)
}

//go:noinline
func boxFloat(f float64) Value { return (&BoxedFloat{staticHeader(&floatType.root), f}).Value() }

// NewFloatOf returns f as an instance of cls, which is float or a subclass.
func NewFloatOf(t *Thread, cls *Type, f float64) Value {
	if cls == FloatType {
		return Float(f)
	}
	boxed := New[BoxedFloat](t, cls)
	boxed.f = f
	return boxed.Value()
}

// IsFloat reports whether v is a float or an instance of a subclass.
func IsFloat(v Value) bool { return IsFloatWord(v.Word()) || v.hasKind(kindFloat) }

// AsFloat returns v if it is a float or an instance of a subclass.
func AsFloat(v Value) (float64, bool) {
	if IsFloatWord(v.Word()) {
		return WordFloat(v.Word()), true
	}
	if v.hasKind(kindFloat) {
		return (*BoxedFloat)(v.p).f, true
	}
	return 0, false
}

// IntToFloat converts v, for which IsInt holds.
func IntToFloat(v Value) (float64, error) {
	if n, ok := AsInt64(v); ok {
		return float64(n), nil
	}
	if f, ok := arith.BigToFloat(BigOf(v)); ok {
		return f, nil
	}
	return 0, OverflowError.Errorf("int too large to convert to float")
}

// ToFloat converts a real number through __float__ or __index__.
func ToFloat(t *Thread, v Value) (float64, error) {
	if f, ok := AsFloat(v); ok {
		return f, nil
	}
	if v.IsSmall() {
		return float64(v.Small()), nil
	}
	slots := v.Type().Slots()
	if slots.Float != nil {
		return CallFloat(t, v)
	}
	if slots.Index == nil {
		return 0, TypeError.Errorf("must be real number, not %s", v.TypeName())
	}
	index, err := Index(t, v)
	if err != nil {
		return 0, err
	}
	return IntToFloat(index)
}

// CallFloat calls the __float__ that v must have, and checks its result.
func CallFloat(t *Thread, v Value) (float64, error) {
	result, err := v.Type().Slots().Float(t, v)
	if err != nil {
		return 0, err
	}
	f, ok := AsFloat(result)
	if !ok {
		err = TypeError.Errorf("%s.__float__ returned non-float (type %s)", v.TypeName(), result.TypeName())
	} else if !result.Is(FloatType) {
		err = WarnStrictSubclass(t, v.TypeName()+".__float__", FloatType, result)
	}
	return f, err
}

// Complex is a complex number.
type Complex struct {
	Header
	Number complex128
}

// NewComplex returns the complex c.
func NewComplex(c complex128) Value {
	z := (*Complex)(allocBytes(int(unsafe.Sizeof(Complex{})))) // it points only at a static shape
	z.Header, z.Number = ComplexType.ObjectHeader(), c
	return z.Value()
}
