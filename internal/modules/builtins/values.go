package builtins

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var nameRound = object.Intern("__round__")

func valueMembers() []object.Member {
	return []object.Member{
		bind.F1("abs(x, /)", abs).Pure().Doc("Return the absolute value of the argument."),
		bind.F1("ascii(obj, /)", textOf(object.ASCII)).Doc("Return repr(obj), with all characters outside ASCII escaped."),
		bind.F1("bin(number, /)", inBase(2, "0b")).Doc("Return an integer in binary notation.\n\n>>> bin(-10)\n'-0b1010'"),
		bind.F1("callable(obj, /)", callable).Doc("Return whether the object can be called."),
		bind.F1("chr(i, /)", chr).Pure().Doc("Return the character with the code point i."),
		bind.F2("divmod(x, y, /)", divMod).Doc("Return the tuple (x//y, x%y)."),
		bind.F2("format(value, format_spec='', /)", format).Doc("Return type(value).__format__(value, format_spec)."),
		bind.F1("hash(obj, /)", hash).Doc("Return an object's hash. Equal objects have equal hashes."),
		bind.F1("hex(number, /)", inBase(16, "0x")).Doc("Return an integer in hexadecimal notation.\n\n>>> hex(255)\n'0xff'"),
		bind.F1("id(obj, /)", id).Doc("Return an integer that no other living object has."),
		bind.F1("len(obj, /)", length).Pure().Doc("Return the number of items in a container."),
		bind.F1("oct(number, /)", inBase(8, "0o")).Doc("Return an integer in octal notation.\n\n>>> oct(493)\n'0o755'"),
		bind.F1("ord(character, /)", ord).Pure().Doc("Return the code point of a character, or the value of a single byte."),
		bind.F3("pow(base, exp, mod=None)", object.PowMod).Doc("Return base**exp, or with three arguments base**exp % mod."),
		bind.F1("repr(obj, /)", textOf(object.Repr)).Doc("Return the text that stands for an object."),
		bind.F2("round(number, ndigits=None)", round).Doc("Round a number to ndigits decimal places, or to an integer."),
	}
}

func textOf(convert func(*object.Thread, object.Value) (*object.Str, error)) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		s, err := convert(t, v)
		return s.Value(), err
	}
}

// appendBits appends a positive number in binary, eight digits at a time.
func appendBits(text []byte, n uint64) []byte {
	const spread, ones = 0x8040201008040201, 0x0101010101010101
	end := len(text) + bits.Len64(n)
	for n <<= bits.LeadingZeros64(n); len(text) < end; n <<= 8 {
		text = binary.LittleEndian.AppendUint64(text, n>>56*spread>>7&ones|'0'*ones)
	}
	return text[:end]
}

func inBase(base int, prefix string) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		n, err := object.Index(t, v)
		if err != nil {
			return object.Nil, err
		}
		text := append(make([]byte, 0, 72), prefix...)
		if n.IsSmall() && base == 2 && n.Small() > 0 {
			text = appendBits(text, uint64(n.Small()))
		} else if n.IsSmall() {
			text = strconv.AppendInt(text, int64(n.Small()), base)
		} else if high, low, ok := object.AsUint128(n); ok && high == 0 {
			text = strconv.AppendUint(text, low, base)
		} else {
			text = object.BigOf(n).Append(text, base)
		}
		if object.Sign(n) < 0 {
			text[0], text[1], text[2] = '-', prefix[0], prefix[1]
		}
		s, room := object.MakeStr(len(text), len(text))
		copy(room, text)
		return s.Value(), nil
	}
}

func abs(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsSmall() {
		return object.Int(max(v.Small(), -v.Small())), nil
	}
	return object.Abs(t, v)
}

func callable(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.Bool(object.Callable(v)), nil
}

func chr(t *object.Thread, v object.Value) (_ object.Value, err error) {
	if !v.IsSmall() {
		if v, err = object.Index(t, v); err != nil {
			return object.Nil, err
		}
	}
	n, fits := object.AsInt64(v)
	if !fits || n < 0 || n > unicode.MaxRune {
		return object.Nil, object.ValueError.Errorf("chr() arg not in range(0x110000)")
	}
	return object.Char(rune(n)).Value(), nil
}

func ord(t *object.Thread, v object.Value) (object.Value, error) {
	var size int
	if s, ok := object.AsStr(v); ok {
		if size = s.Len(); size == 1 {
			return object.SmallInt(int(s.At(0))), nil
		}
	} else if v.IsA(object.BytesType) || v.IsA(object.ByteArrayType) {
		data, err := object.BytesOf(t, v)
		if size = len(data); err != nil {
			return object.Nil, err
		} else if size == 1 {
			return object.SmallInt(int(data[0])), nil
		}
	} else {
		return object.Nil, object.TypeError.Errorf("ord() expected string of length 1, but %s found", v.TypeName())
	}
	return object.Nil, object.TypeError.Errorf("ord() expected a character, but string of length %d found", size)
}

func divMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	return object.Binary(t, a, b, object.DivMod)
}

func format(t *object.Thread, v object.Value, spec *object.Str) (object.Value, error) {
	s, err := object.Format(t, v, spec)
	return s.Value(), err
}

func hash(t *object.Thread, v object.Value) (object.Value, error) {
	h, err := object.Hash(t, v)
	return object.Int64(h), err
}

func id(_ *object.Thread, v object.Value) (object.Value, error) { return object.Uint64(v.ID()), nil }

func length(t *object.Thread, v object.Value) (object.Value, error) {
	if s, ok := object.ExactStr(v); ok {
		return object.SmallInt(s.Len()), nil
	} else if list, ok := object.ExactList(v); ok {
		return object.SmallInt(list.Len()), nil
	}
	n, err := object.Len(t, v)
	return object.Int(n), err
}

func round(t *object.Thread, v, digits object.Value) (result object.Value, err error) {
	if digits.IsNone() {
		if result = quickRound(t, v, object.Nil, object.Nil, object.Nil); !result.IsNil() {
			return result, nil
		}
		result, err = object.CallSpecial(t, v, nameRound)
	} else {
		result, err = object.CallSpecial(t, v, nameRound, digits)
	}
	if err == nil && result.IsNil() {
		err = object.TypeError.Errorf("type %s doesn't define __round__ method", v.TypeName())
	}
	return result, err
}
