package stringlike

import (
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// shortNumber is the size of the buffer, on the stack, for the digits of a number.
const shortNumber = 40

func (p *percentFormatter) appendText(t *object.Thread, out []byte, v object.Value) ([]byte, error) {
	conversion := p.Verb
	switch {
	case p.kind == text.Bytes && (p.Verb == 's' || p.Verb == 'b'):
		return p.appendBytes(t, out, v)
	case v.IsSmall() && p.Width < 0 && p.Precision < 0:
		return text.AppendInt(out, v.Small()), nil
	case p.kind == text.Bytes:
		conversion = 'a'
	}
	s, err := convert(t, v, conversion)
	if err != nil {
		return nil, err
	}
	content, length := asStr(s).Head(p.Precision)
	return p.AppendText(out, content, length), nil
}

func (p *percentFormatter) appendBytes(t *object.Thread, out []byte, v object.Value) ([]byte, error) {
	content, typeName := byteString(v)
	if typeName == "" {
		b, err := callBytes(t, v)
		switch {
		case err != nil:
		case b != nil:
			content = b.String()
		case object.HasBuffer(v):
			content, err = flatten(t, v)
		default:
			err = object.TypeError.Errorf("%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'", v.TypeName())
		}
		if err != nil {
			return nil, err
		}
	}
	if p.Precision >= 0 {
		content = content[:min(p.Precision, len(content))]
	}
	return p.AppendText(out, content, len(content)), nil
}

func (p *percentFormatter) appendInteger(t *object.Thread, out []byte, v object.Value) (_ []byte, err error) {
	if v.IsSmall() && p.Verb == 'd' && p.Width < 0 && p.Precision < 0 && !p.Plus && !p.Space {
		return text.AppendInt(out, v.Small()), nil
	}
	base, prefix := 10, ""
	switch p.Verb {
	case 'o':
		base, prefix = 8, "0o"
	case 'x':
		base, prefix = 16, "0x"
	case 'X':
		base, prefix = 16, "0X"
	}
	if !p.Alternate {
		prefix = ""
	}
	if !object.IsInt(v) {
		if v, err = p.toInteger(t, v, base); err != nil {
			return nil, err
		}
	}
	if p.Precision > math.MaxInt32-len("-0x") {
		return nil, object.OverflowError.Errorf("precision too large")
	}
	digits, err := appendDigits(t, make([]byte, 0, shortNumber), v, base)
	if err != nil {
		return nil, err
	}
	if p.Verb == 'X' {
		digits = text.Bytes.AppendCase(digits[:0], text.View(digits), text.Upper)
	}
	return p.AppendNumber(out, prefix, text.View(digits), p.Precision), nil
}

func appendDigits(t *object.Thread, out []byte, integer object.Value, base int) ([]byte, error) {
	if n, ok := object.AsInt64(integer); ok && base == 10 {
		return text.AppendInt(out, int(n)), nil
	} else if ok {
		return strconv.AppendInt(out, n, base), nil
	}
	if base != 10 {
		return object.BigOf(integer).Append(nil, base), nil
	}
	digits, err := numfmt.BigRepr(object.BigOf(integer), t.Runtime.MaxStrDigits.Load())
	return append(out, digits...), err
}

func (p *percentFormatter) toInteger(t *object.Thread, v object.Value, base int) (integer object.Value, err error) {
	want := "an integer"
	if base == 10 {
		want = "a real number"
	}
	if base == 10 && v.Type().Slots().Int != nil {
		integer, err = object.Call(t, object.IntType.Value(), v)
	} else {
		integer, err = object.Index(t, v)
	}
	if !object.ErrorIs(err, object.TypeError) {
		return integer, err
	}
	return object.Nil, object.TypeError.Errorf("%%%c format: %s is required, not %s", p.Verb, want, v.TypeName())
}

func (p *percentFormatter) appendFloat(t *object.Thread, out []byte, v object.Value) ([]byte, error) {
	f, err := object.ToFloat(t, v)
	if err != nil && p.kind == text.Bytes {
		return nil, object.TypeError.Errorf("float argument required, not %s", v.TypeName())
	} else if err != nil {
		return nil, err
	}
	precision, flags := p.Precision, numfmt.FloatFlags(0)
	if precision < 0 {
		precision = 6
	}
	if p.Alternate {
		flags = numfmt.Alternate
	}
	digits := numfmt.AppendFloat(make([]byte, 0, shortNumber), f, byte(p.Verb), precision, flags)
	return p.AppendNumber(out, "", text.View(digits), 0), nil
}

func (p *percentFormatter) appendCharacter(t *object.Thread, out []byte, v object.Value) ([]byte, error) {
	character := strCharacter
	if p.kind == text.Bytes {
		character = byteCharacter
	}
	c, err := character(t, v)
	return p.AppendText(out, c, 1), err
}

func strCharacter(t *object.Thread, v object.Value) (string, error) {
	const requirement = "%c requires an int or a unicode character, not"
	if s, ok := object.AsStr(v); ok {
		if s.Len() != 1 {
			return "", object.TypeError.Errorf("%s a string of length %d", requirement, s.Len())
		}
		return s.String(), nil
	}
	switch code, err := object.Size(t, v, nil); {
	case object.ErrorIs(err, object.TypeError):
		return "", object.TypeError.Errorf("%s %s", requirement, v.Type().FullName())
	case err != nil:
		return "", err
	case uint(code) > utf8.MaxRune:
		return "", object.OverflowError.Errorf("%%c arg not in range(0x110000)")
	default:
		return object.Char(rune(code)).String(), nil
	}
}

func byteCharacter(t *object.Thread, v object.Value) (string, error) {
	const requirement = "%c requires an integer in range(256) or a single byte, not"
	switch content, typeName := byteString(v); {
	case len(content) == 1:
		return content, nil
	case typeName != "":
		return "", object.TypeError.Errorf("%s a %s object of length %d", requirement, typeName, len(content))
	case !object.HasIndex(v):
		return "", object.TypeError.Errorf("%s %s", requirement, v.Type().FullName())
	}
	code, err := object.Size(t, v, nil)
	if err == nil && uint(code) > math.MaxUint8 {
		err = object.OverflowError.Errorf("%%c arg not in range(256)")
	}
	return oneByte(byte(code)), err
}
