// Package unicodedata is the unicodedata module.
package unicodedata

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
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
		property("category", func(r rune) object.Value { return str(d.Record(r).Category) }),
		property("bidirectional", func(r rune) object.Value { return str(d.Record(r).Bidirectional) }),
		property("east_asian_width", func(r rune) object.Value { return str(d.Record(r).EastAsianWidth) }),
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

// notCharacter is the error for an argument that is not a str of length one.
func notCharacter(function, argument string, v object.Value) error {
	if s, ok := object.AsStr(v); ok {
		return object.TypeError.Errorf("%s(): %s must be a unicode character, not a string of length %d", function, argument, s.Len())
	}
	return bind.WrongType(function+"() "+argument, "a unicode character", v)
}

func property(name string, get func(rune) object.Value) bind.Def {
	return bind.F1(name+"(chr, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
		if s, ok := object.AsStr(v); ok && s.Len() == 1 {
			return get(s.At(0)), nil
		}
		return object.Nil, notCharacter(name, "argument", v)
	})
}

// optional declares a property that some characters lack. missing is the message for those.
func optional(name, missing string, get func(rune) (object.Value, bool)) bind.Def {
	return bind.F2(name+"(chr, default=?, /)", func(_ *object.Thread, c, fallback object.Value) (object.Value, error) {
		s, ok := object.AsStr(c)
		if !ok || s.Len() != 1 {
			return object.Nil, notCharacter(name, "argument 1", c)
		}
		if v, ok := get(s.At(0)); ok {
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

func formNamed(name string) (_ ucd.Form, ok bool) {
	switch name {
	case "NFC":
		return ucd.NFC, true
	case "NFKC":
		return ucd.NFKC, true
	case "NFKD":
		return ucd.NFKD, true
	}
	return ucd.NFD, name == "NFD"
}

func (d database) normalized(formName, s *object.Str) (string, error) {
	form, ok := formNamed(formName.String())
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
	return object.ShareStr(normal, wtf8.Count(normal), len(normal)).Value(), err
}

func (d database) isNormalized(_ *object.Thread, form, s *object.Str) (object.Value, error) {
	normal, err := d.normalized(form, s)
	return object.Bool(normal == s.String()), err
}
