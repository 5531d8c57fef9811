// Package unicodedata is the unicodedata module.
package unicodedata

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ucd"
)

// legacy is the struct of unicodedata.ucd_3_2_0, the only instance of its type.
type legacy struct{ object.Header }

var legacyType = object.NewType[legacy]("unicodedata.UCD", object.ObjectType, 0)

func init() {
	legacyType.Define(object.Spec{Members: database{ucd.Legacy()}.members})
	object.RegisterModule("unicodedata", func(t *object.Thread, m *object.Module) error {
		m.Add(t, database{ucd.Current()}.members()...)
		m.Add(t, legacyType, bind.Const("ucd_3_2_0", &legacy{legacyType.ObjectHeader()}))
		return nil
	})
}

// A database answers the module's functions for one version of Unicode.
type database struct{ ucd.Database }

func str(s string) object.Value { return object.NewStr(s).Value() }

func (d database) members() []object.Member {
	return []object.Member{
		bind.Const("unidata_version", d.Version),
		property("category", func(r rune) object.Value { return object.Intern(d.Record(r).Category).Value() }),
		property("bidirectional", func(r rune) object.Value { return str(d.Record(r).Bidirectional) }),
		property("east_asian_width", func(r rune) object.Value { return object.Intern(d.Record(r).EastAsianWidth).Value() }),
		property("combining", func(r rune) object.Value { return object.Int(int(d.Record(r).Combining)) }),
		property("decomposition", func(r rune) object.Value { return str(d.Decomposition(r)) }),
		property("mirrored", func(r rune) object.Value { return object.ExactInt(object.Bool(d.Record(r).Mirrored)) }),
		optional("decimal", "not a decimal", func(r rune) (object.Value, bool) { return digit(d.Record(r).Decimal()) }),
		optional("digit", "not a digit", func(r rune) (object.Value, bool) { return digit(d.Record(r).Digit()) }),
		optional("numeric", "not a numeric character", func(r rune) (object.Value, bool) {
			value, ok := d.Record(r).Numeric()
			return object.Float(value), ok
		}),
		optional("name", "no such name", func(r rune) (object.Value, bool) {
			name := d.Name(r)
			return str(name), name != ""
		}),
		bind.F1("lookup(name, /)", d.lookup),
		bind.F2("normalize(form, unistr, /)", d.normalize),
		bind.F2("is_normalized(form, unistr, /)", d.isNormalized),
	}
}

func digit(value int) (object.Value, bool) { return object.Int(value), value >= 0 }

// A character is a str of length one.
type character rune

// FromValue implements bind.Converter.
func (c *character) FromValue(_ *object.Thread, v object.Value, what string) error {
	s, ok := object.AsStr(v)
	if !ok {
		return bind.WrongType(what, "a unicode character", v)
	}
	if s.Len() != 1 {
		function, argument, _ := strings.Cut(what, " ")
		return object.TypeError.Errorf("%s: %s must be a unicode character, not a string of length %d", function, argument, s.Len())
	}
	*c = character(s.At(0))
	return nil
}

func property(name string, get func(rune) object.Value) bind.Def {
	return bind.F1(name+"(chr, /)", func(_ *object.Thread, c character) (object.Value, error) { return get(rune(c)), nil })
}

// optional declares a property that some characters lack. missing is the message for those.
func optional(name, missing string, get func(rune) (object.Value, bool)) bind.Def {
	return bind.F2(name+"(chr, default=?, /)", func(_ *object.Thread, c character, fallback object.Value) (object.Value, error) {
		if v, ok := get(rune(c)); ok {
			return v, nil
		}
		if fallback.IsNil() {
			return object.Nil, object.ValueError.Errorf("%s", missing)
		}
		return fallback, nil
	})
}

func (d database) lookup(t *object.Thread, v object.Value) (object.Value, error) {
	const maxName = 256
	var name string
	if s, ok := object.AsStr(v); ok {
		name = s.String()
	} else if data, err := object.BytesOf(t, v); err == nil {
		name = strings.ToValidUTF8(string(data), "\uFFFD")
	} else {
		return object.Nil, err
	}
	if len(name) > maxName {
		return object.Nil, object.KeyError.Errorf("name too long")
	}
	if found := d.Lookup(name); found != "" {
		return str(found), nil
	}
	return object.Nil, object.KeyError.Errorf("undefined character name '%s'", name)
}

var forms = map[string]ucd.Form{"NFC": ucd.NFC, "NFD": ucd.NFD, "NFKC": ucd.NFKC, "NFKD": ucd.NFKD}

func (d database) normalized(formName, s *object.Str) (string, error) {
	form, ok := forms[formName.String()]
	if !ok && s.Len() > 0 {
		return "", object.ValueError.Errorf("invalid normalization form")
	}
	return d.Normalize(form, s.String()), nil
}

func (d database) normalize(_ *object.Thread, form, s *object.Str) (object.Value, error) {
	normal, err := d.normalized(form, s)
	if normal == s.String() {
		return s.Exact().Value(), err
	}
	return str(normal), err
}

func (d database) isNormalized(_ *object.Thread, form, s *object.Str) (object.Value, error) {
	normal, err := d.normalized(form, s)
	return object.Bool(normal == s.String()), err
}
