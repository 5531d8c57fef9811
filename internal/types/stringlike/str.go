package stringlike

import (
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

func init() {
	ops.AddQuickCall("str", 1, func(t *object.Thread, v, _, _, _ object.Value) (object.Value, error) {
		if v.IsSmall() {
			return object.DecimalStr(v.Small()).Value(), nil
		}
		return newStr(t, object.StrType, v, object.Nil, object.Nil)
	})
	slots := object.Slots{
		Repr:     strRepr,
		Str:      func(_ *object.Thread, v object.Value) (object.Value, error) { return asStr(v).Exact().Value(), nil },
		Len:      func(_ *object.Thread, v object.Value) (int, error) { return asStr(v).Len(), nil },
		Compare:  compareStr,
		GetItem:  strGetItem,
		Contains: strContains,
		Iter:     iterStr,
		Snapshot: characters,
		Concat:   concatStr,
		Repeat:   repeat,
	}
	slots.Binary[object.Mod] = percentOperator(object.StrType)
	object.StrType.Define(object.Spec{
		Doc: "str(object='') -> str\nstr(bytes_or_buffer[, encoding[, errors]]) -> str\n\n" +
			"An immutable sequence of Unicode code points: the text of an object, or bytes decoded.",
		Slots:   slots,
		Members: strMembers,
	})
}

func strMembers() []object.Member {
	return append(sharedMembers("' '"),
		bind.New(strConstructor()),
		bind.F3("encode($self, /, encoding='utf-8', errors='strict')", encode),
		bind.F4("replace($self, old, new, /, count=-1)", replace),
		bind.F2("join($self, iterable, /)", joinStr),
		caseMethod("casefold", text.CaseFold),
		predicate("isdecimal", text.Kind.IsDecimal),
		predicate("isnumeric", text.Kind.IsNumeric),
		predicate("isprintable", text.Kind.IsPrintable),
		predicate("isidentifier", func(_ text.Kind, s string) bool { return text.IsIdentifier(s) }),
		bind.F2("translate($self, table, /)", translateStr),
		bind.F3("maketrans(x, y=?, z=?, /)", makeStrTable),
		bind.Raw("format($self, /, *args, **kwargs)", format),
		bind.F2("format_map($self, mapping, /)", formatMap),
		bind.F2("__format__($self, format_spec, /)", object.FormatScalar),
		bind.F1("__getnewargs__($self, /)", newArguments),
		bind.F1("__sizeof__($self, /)", func(_ *object.Thread, s *object.Str) (object.Value, error) {
			return object.Int(int(unsafe.Sizeof(*s)) + len(s.String())), nil
		}),
	)
}

func asStr(v object.Value) *object.Str { return object.Unchecked[object.Str](v) }

// codecArguments converts the encoding and errors arguments of a function, either of which may be Nil.
func codecArguments(t *object.Thread, function string, encodingValue, errorsValue object.Value) (encoding, errors string, err error) {
	if encoding, err = codecArgument(t, function, "encoding", encodingValue, "utf-8"); err == nil {
		errors, err = codecArgument(t, function, "errors", errorsValue, "strict")
	}
	return encoding, errors, err
}

func codecArgument(t *object.Thread, function, name string, v object.Value, absent string) (_ string, err error) {
	if v.IsNil() {
		return absent, nil
	}
	s, ok := object.AsStr(v)
	switch {
	case !ok:
		return "", bind.WrongType(function+"() argument '"+name+"'", "str", v)
	case text.Index(s.String(), "\x00") >= 0:
		err = object.ValueError.Errorf("embedded null character")
	case !s.IsASCII():
		_, err = object.Hooks.Encode(t, s, "utf-8", "strict") // refuses surrogates
	}
	return s.String(), err
}

// strConstructor gives calls without keywords, nearly all of them, a way around argument parsing.
func strConstructor() bind.Def {
	const declaration = "str($type, /, object=?, encoding=?, errors=?)"
	_, withKeywords := bind.New(bind.F4(declaration, newStr)).Build(object.StrType, nil)
	return bind.Raw(declaration, func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw != nil {
			return object.CallKw(t, withKeywords, args, kw)
		}
		var given [3]object.Value
		if len(args[1:]) > len(given) {
			return object.Nil, object.CheckArgCount("str", len(args[1:]), 0, len(given))
		}
		copy(given[:], args[1:])
		return newStr(t, object.Unchecked[object.Type](args[0]), given[0], given[1], given[2])
	})
}

func newStr(t *object.Thread, cls *object.Type, source, encoding, errors object.Value) (_ object.Value, err error) {
	s := object.EmptyStr
	if !encoding.IsNil() || !errors.IsNil() {
		s, err = decodeObject(t, source, encoding, errors)
	} else if !source.IsNil() {
		s, err = object.StrOf(t, source)
	}
	if err != nil {
		return object.Nil, err
	}
	if cls != object.StrType {
		s = object.NewStrOf(t, cls, s)
	}
	return s.Value(), nil
}

func decodeObject(t *object.Thread, source, encodingValue, errorsValue object.Value) (*object.Str, error) {
	encoding, errors, err := codecArguments(t, "str", encodingValue, errorsValue)
	switch {
	case err != nil || source.IsNil():
		return object.EmptyStr, err
	case object.IsStr(source):
		return nil, object.TypeError.Errorf("decoding str is not supported")
	}
	data, err := object.BytesOf(t, source)
	if err != nil {
		return nil, object.TypeError.Errorf("decoding to str: need a bytes-like object, %s found", source.TypeName())
	}
	return object.Hooks.Decode(t, data, encoding, errors)
}

func encode(t *object.Thread, s *object.Str, encodingValue, errorsValue object.Value) (object.Value, error) {
	if b := encodedAsIs(s.Value(), keptBy(encodingValue, errorsValue)); !b.IsNil() {
		return b, nil
	}
	encoding, errors, err := codecArguments(t, "encode", encodingValue, errorsValue)
	if err != nil {
		return object.Nil, err
	}
	b, err := object.Hooks.Encode(t, s, encoding, errors)
	if err != nil {
		return object.Nil, err
	}
	return b.Value(), nil
}

// What a codec is known to leave as it is.
const (
	keepsNothing = iota
	keepsASCII
	keepsUTF8
)

// keptBy recognizes the usual arguments of encode and decode.
func keptBy(encoding, errors object.Value) int {
	if !object.IsStr(errors) || asStr(errors).String() != "strict" {
		return keepsNothing
	}
	return keptByCodec(encoding)
}

func keptByCodec(encoding object.Value) int {
	if !object.IsStr(encoding) {
		return keepsNothing
	}
	switch asStr(encoding).String() {
	case "utf-8", "utf8", "UTF-8":
		return keepsUTF8
	case "ascii", "latin-1", "latin1":
		return keepsASCII
	}
	return keepsNothing
}

// encodedAsIs returns the bytes of a str's text if the codec keeps that, or else Nil.
func encodedAsIs(self object.Value, keeps int) object.Value {
	if s := asStr(self); keeps != keepsNothing && s.IsASCII() || keeps == keepsUTF8 && !wtf8.HasSurrogate(s.String()) {
		return s.Encoded().Value()
	}
	return object.Nil
}

// decodedAsIs is the inverse of encodedAsIs.
func decodedAsIs(self object.Value, keeps int) object.Value {
	b, ok := object.AsBytes(self)
	if !ok || keeps == keepsNothing {
		return object.Nil
	}
	ascii := wtf8.ASCIIPrefix(b.String())
	if ascii == b.Len() {
		return b.Decoded(ascii).Value()
	} else if keeps == keepsUTF8 {
		if count, valid := wtf8.CountValid(b.String()[ascii:]); valid {
			return b.Decoded(ascii + count).Value()
		}
	}
	return object.Nil
}

func newArguments(t *object.Thread, self object.Value) (object.Value, error) {
	s := open(t, self)
	defer s.close(t)
	return object.NewTuple(s.derived(t, s.s)).Value(), nil
}

func strRepr(_ *object.Thread, v object.Value) (object.Value, error) {
	out := scratch.Bytes.Borrow()
	out.Items = text.AppendRepr(out.Items, asStr(v).String())
	return object.TakeStr(out).Value(), nil
}

// compareContent compares bytes, which orders text by code point too.
func compareContent(a, b string, op object.CompareOp) object.Value {
	if op.IsEquality() {
		return object.Bool((a == b) == (op == object.Eq))
	}
	return object.Bool(op.Holds(strings.Compare(a, b)))
}

func compareStr(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.AsStr(b)
	if !ok {
		return object.NotImplemented, nil
	}
	return compareContent(asStr(a).String(), other.String(), op), nil
}

func strGetItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	if slice, ok := object.AsSlice(key); ok {
		return getSlice(t, self, slice)
	}
	if !object.HasIndex(key) {
		return object.Nil, object.TypeError.Errorf("string indices must be integers, not '%s'", key.TypeName())
	}
	i, err := object.Size(t, key, object.IndexError)
	if err != nil {
		return object.Nil, err
	}
	if i, ok := position(i, asStr(self).Len()); ok {
		return object.Char(asStr(self).At(i)).Value(), nil
	}
	return object.Nil, object.IndexError.Errorf("string index out of range")
}

func strContains(_ *object.Thread, self, v object.Value) (bool, error) {
	sub, ok := object.AsStr(v)
	if !ok {
		return false, object.TypeError.Errorf("'in <string>' requires string as left operand, not %s", v.TypeName())
	}
	return text.Index(asStr(self).String(), sub.String()) >= 0, nil
}

func concatStr(_ *object.Thread, self, v object.Value) (object.Value, error) {
	other, ok := object.AsStr(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf(`can only concatenate str (not "%s") to str`, v.TypeName())
	}
	if err := object.CheckAlloc(len(asStr(self).String())+len(other.String()), 1); err != nil {
		return object.Nil, err
	}
	return asStr(self).Concat(other).Value(), nil
}
