package object

import (
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/text"
)

// Format is format(v, spec).
func Format(t *Thread, v Value, spec *Str) (*Str, error) {
	if isExactScalar(v) {
		return formatScalar(t, v, spec)
	} else if spec.length == 0 && v.Type().Lookup(nameFormat) == objectType.Lookup(nameFormat) {
		return StrOf(t, v)
	}
	result, err := CallSpecial(t, v, nameFormat, spec.Value())
	switch {
	case err != nil:
		return nil, err
	case result.IsNil():
		return nil, TypeError.Errorf("Type %s doesn't define __format__", v.TypeName())
	case !IsStr(result):
		return nil, TypeError.Errorf("__format__ must return a str, not %s", result.TypeName())
	}
	return (*Str)(result.p), nil
}

func isExactScalar(v Value) bool {
	return !v.IsObject() || v.Is(StrType) || v.Is(IntType) || v.Is(FloatType)
}

// FormatScalar is the __format__ of str, int and float.
func FormatScalar(t *Thread, v Value, spec *Str) (Value, error) {
	s, err := formatScalar(t, v, spec)
	if err != nil {
		return Nil, err
	}
	return s.Value(), nil
}

func formatScalar(t *Thread, v Value, spec *Str) (*Str, error) {
	if spec.length == 0 && v.IsSmall() {
		return DecimalStr(v.Small()), nil
	} else if spec.length == 0 {
		return StrOf(t, v)
	}
	out, err := appendScalar(t, make([]byte, 0, 64), v, spec.s)
	if err != nil {
		return nil, err
	}
	return NewStrFromBytes(out), nil
}

// AppendFormat appends format(v, spec) to out.
func AppendFormat(t *Thread, out []byte, v Value, spec string) ([]byte, error) {
	if spec == "" && v.IsSmall() {
		return text.AppendInt(out, v.Small()), nil
	} else if s, ok := ExactStr(v); ok && spec == "" {
		return append(out, s.s...), nil
	} else if isExactScalar(v) && (spec != "" || !v.IsObject()) {
		return appendScalar(t, out, v, spec)
	}
	s, err := Format(t, v, NewStr(spec))
	if err != nil {
		return nil, err
	}
	return append(out, s.s...), nil
}

func appendScalar(t *Thread, out []byte, v Value, source string) ([]byte, error) {
	var spec numfmt.Spec
	defaultType, defaultAlign := rune(0), byte('>')
	if IsStr(v) {
		defaultType, defaultAlign = 's', '<'
	} else if IsInt(v) {
		defaultType = 'd'
	}
	if err := ParseSpec(t, &spec, source, v.TypeName(), defaultType, defaultAlign); err != nil {
		return nil, NumberError(err)
	}
	return AppendScalar(t, out, v, &spec)
}

// AppendScalar formats a str, an int or a float by a specification that was parsed for its kind.
func AppendScalar(t *Thread, out []byte, v Value, spec *numfmt.Spec) (_ []byte, err error) {
	if name := v.TypeName(); IsInt(v) {
		out, err = appendInt(t, out, v, spec, name)
	} else if s, ok := AsStr(v); ok {
		content, length := s.Head(spec.Precision)
		out, err = spec.AppendStr(out, content, length, name)
	} else {
		f, _ := AsFloat(v)
		out, err = spec.AppendFloat(out, f, name)
	}
	if err != nil {
		return nil, NumberError(err)
	}
	return out, nil
}

// ParseSpec is spec.Parse, and refuses a result that the runtime has no room for.
func ParseSpec(t *Thread, spec *numfmt.Spec, text, typeName string, defaultType rune, defaultAlign byte) error {
	err := spec.Parse(text, typeName, defaultType, defaultAlign)
	if limit := t.Runtime.MaxAlloc; err == nil && (spec.Width > limit || defaultType != 's' && spec.Precision > limit && limit < MaxAlloc) {
		return NoMemory()
	}
	return err
}

func appendInt(t *Thread, out []byte, v Value, spec *numfmt.Spec, name string) ([]byte, error) {
	if spec.IsFloatType() {
		f, err := ToFloat(t, v)
		if err != nil {
			return nil, err
		}
		return spec.AppendFloat(out, f, name)
	}
	if n, ok := AsInt64(v); ok {
		return spec.AppendInt(out, n, name)
	}
	return spec.AppendBig(out, BigOf(v), name, t.Runtime.MaxStrDigits.Load())
}

// Head returns the first limit code points of s, or all if that is negative, and their number.
func (s *Str) Head(limit int) (text string, length int) {
	if limit < 0 || limit >= s.length {
		return s.s, s.length
	}
	return s.s[:s.Offset(limit)], limit
}
