package sqlite3

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

type protocol struct{ object.Header }

var (
	protocolType = object.NewType[protocol]("sqlite3.PrepareProtocol", object.ObjectType, 0)

	nameAdapt, nameConform = object.Intern("__adapt__"), object.Intern("__conform__")
)

func init() {
	protocolType.Define(object.Spec{
		Doc:     "The protocol under which objects adapt themselves to SQLite.",
		Members: func() []object.Member { return []object.Member{bind.NewBlank()} },
	})
}

// encode returns s as UTF-8.
func encode(t *object.Thread, s *object.Str) (string, error) {
	if !s.IsASCII() && wtf8.HasSurrogate(s.String()) {
		_, err := object.Hooks.Encode(t, s, "utf-8", "strict")
		return "", err
	}
	return s.String(), nil
}

// decode copies UTF-8 into a str.
func decode(t *object.Thread, text string) (object.Value, error) {
	if wtf8.IsASCII(text) {
		return object.NewStrLen(text, len(text)).Value(), nil
	} else if utf8.ValidString(text) {
		return object.NewStr(text).Value(), nil
	}
	_, err := object.Hooks.Decode(t, []byte(text), "utf-8", "strict")
	return object.Nil, err
}

// cText is a parameter that SQLite takes as UTF-8 that ends with NUL.
type cText string

func (c *cText) FromValue(t *object.Thread, v object.Value, what string) error {
	if _, err := bind.String(v, what); err != nil {
		return err
	}
	s, _ := object.AsStr(v)
	text, err := encode(t, s)
	*c = cText(text)
	return err
}

func fromSQL(t *object.Thread, v sqlite.Value) (object.Value, error) {
	switch v.Kind() {
	case sqlite.Integer:
		return object.Int64(v.Integer()), nil
	case sqlite.Float:
		return object.Float(v.Float()), nil
	case sqlite.Text:
		return decode(t, v.Text())
	case sqlite.Bytes:
		return object.NewBytesFromString(v.Bytes()).Value(), nil
	}
	return object.None, nil
}

// toSQL fills d, and reports whether SQLite can store v's type.
func toSQL(t *object.Thread, v object.Value, d *sqlite.Datum) (supported bool, err error) {
	var ok bool
	if d.Integer, ok = object.AsInt64(v); ok {
		d.Kind = sqlite.Integer
	} else if s, ok := object.AsStr(v); ok {
		d.Kind = sqlite.Text
		d.Data, err = encode(t, s)
	} else if v.IsNone() {
		d.Kind = sqlite.Null
	} else if object.IsInt(v) {
		err = object.OverflowError.Errorf("Python int too large to convert to SQLite INTEGER")
	} else if d.Float, ok = object.AsFloat(v); ok {
		d.Kind = sqlite.Float
	} else if object.HasBuffer(v) {
		var data []byte
		data, err = object.BytesOf(t, v)
		d.Kind, d.Data = sqlite.Bytes, unsafe.String(unsafe.SliceData(data), len(data))
	} else {
		return false, nil
	}
	if len(d.Data) > sqlite.MaxData {
		err = object.OverflowError.Errorf("string or BLOB is longer than INT_MAX bytes")
	}
	return true, err
}

func isBasic(typ *object.Type) bool {
	return typ == object.IntType || typ == object.StrType || typ == object.FloatType || typ == object.NoneType ||
		typ == object.BytesType || typ == object.ByteArrayType
}

func registerAdapter(t *object.Thread, class, adapter object.Value) (object.Value, error) {
	r := registries.Get(t)
	if typ, ok := object.AsType(class); ok && isBasic(typ) {
		r.adaptsBasics.Store(1)
	}
	return object.None, r.adapters.Load().Set(t, object.NewTuple(class, protocolType.Value()).Value(), adapter)
}

func registerConverter(t *object.Thread, name *object.Str, converter object.Value) (object.Value, error) {
	key, err := converterKey(t, name.Value())
	if err != nil {
		return object.Nil, err
	}
	return object.None, registries.Get(t).converters.Load().Set(t, key, converter)
}

func converterKey(t *object.Thread, name object.Value) (object.Value, error) {
	return object.CallMethod(t, name, object.Intern("upper"))
}

func adapt(t *object.Thread, v, proto, otherwise object.Value) (object.Value, error) {
	if proto.IsNil() {
		proto = protocolType.Value()
	}
	adapter, err := registries.Get(t).adapters.Load().Get(t, object.NewTuple(v.Type().Value(), proto).Value())
	if err != nil {
		return object.Nil, err
	} else if !adapter.IsNil() {
		return object.Call(t, adapter, v)
	}
	adapted, err := tryAdapting(t, proto, nameAdapt, v)
	if err == nil && adapted.IsNilOrNone() {
		adapted, err = tryAdapting(t, v, nameConform, proto)
	}
	switch {
	case err != nil || !adapted.IsNilOrNone():
		return adapted, err
	case otherwise.IsNil():
		return object.Nil, programmingError.Errorf("can't adapt")
	}
	return otherwise, nil
}

func tryAdapting(t *object.Thread, owner object.Value, name *object.Str, argument object.Value) (object.Value, error) {
	method, err := object.LookupAttr(t, owner, name)
	if err != nil || method.IsNil() {
		return object.Nil, err
	}
	adapted, err := object.Call(t, method, argument)
	if object.ErrorIs(err, object.TypeError) {
		return object.Nil, nil
	}
	return adapted, err
}

// converterFor returns the converter of column i, or Nil.
func converterFor(t *object.Thread, s *sqlite.Stmt, i int, detect int32) (object.Value, error) {
	if detect&parseColumnNames != 0 {
		if before, _, closed := strings.Cut(s.ColumnName(i), "]"); closed && strings.Contains(before, "[") {
			if converter, err := lookUpConverter(t, before[strings.LastIndexByte(before, '[')+1:]); err != nil || !converter.IsNil() {
				return converter, err
			}
		}
	}
	declared := s.ColumnDeclaration(i)
	if detect&parseDeclarations == 0 || declared == "" {
		return object.Nil, nil
	}
	if end := strings.IndexAny(declared, " ("); end >= 0 {
		declared = declared[:end]
	}
	return lookUpConverter(t, declared)
}

func lookUpConverter(t *object.Thread, name string) (object.Value, error) {
	key, err := decode(t, name)
	if err == nil {
		key, err = converterKey(t, key)
	}
	if err != nil {
		return object.Nil, err
	}
	return registries.Get(t).converters.Load().Get(t, key)
}
