package exception

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// unicodeError describes one of the three classes that locate a codec's failure.
type unicodeError struct {
	verb string
	// subject is the type of the attribute object.
	subject *object.Type
	fields  []string // the constructor's arguments
}

func init() {
	all := []string{"encoding", "object", "start", "end", "reason"}
	for typ, u := range map[*object.Type]unicodeError{
		object.UnicodeEncodeError:    {"encode", object.StrType, all},
		object.UnicodeDecodeError:    {"decode", object.BytesType, all},
		object.UnicodeTranslateError: {"translate", object.StrType, all[1:]},
	} {
		define(typ, u.str, initializer(u.init), positionAttr("start"), positionAttr("end"))
	}
}

func position(e *object.Exception, name string) int {
	n, _ := object.AsInt64(e.Get(name).OrNone())
	return int(n)
}

func positionAttr(name string) object.Member {
	get := func(_ *object.Thread, e *object.Exception) (object.Value, error) {
		return object.Int(position(e, name)), nil
	}
	return bind.GetSet(name, get, func(t *object.Thread, e *object.Exception, v object.Value) error {
		if v.IsNil() {
			return cannotDeleteNumber()
		}
		n, err := object.Size(t, v, object.OverflowError)
		if err == nil {
			e.Set(name, object.Int(n))
		}
		return err
	})
}

func (u unicodeError) init(t *object.Thread, e *object.Exception, args []object.Value) error {
	if len(args) != len(u.fields) {
		return object.TypeError.Errorf("function takes exactly %d arguments (%d given)", len(u.fields), len(args))
	}
	for i, name := range u.fields {
		v, err := u.convert(t, i, args[i])
		if err != nil {
			return err
		}
		e.Set(name, v)
	}
	return nil
}

func (u unicodeError) convert(t *object.Thread, i int, v object.Value) (object.Value, error) {
	switch name := u.fields[i]; {
	case name == "start" || name == "end":
		n, err := object.Size(t, v, object.OverflowError)
		return object.Int(n), err
	case name == "object" && u.subject == object.BytesType && !v.IsA(object.BytesType):
		data, err := object.BytesOf(t, v)
		return object.NewBytes(data).Value(), err
	case (name != "object" || u.subject == object.StrType) && !object.IsStr(v):
		return object.Nil, bind.WrongType(fmt.Sprintf("argument %d", i+1), "str", v)
	}
	return v, nil
}

func (u unicodeError) str(t *object.Thread, v object.Value) (object.Value, error) {
	e := asException(v)
	if e.Get("object").IsNil() {
		return object.EmptyStr.Value(), nil
	}
	reason, err := fieldText(t, e, "reason")
	if err != nil {
		return object.Nil, err
	}
	codec := ""
	if u.fields[0] == "encoding" {
		if codec, err = fieldText(t, e, "encoding"); err != nil {
			return object.Nil, err
		}
		codec = "'" + codec + "' codec "
	}
	culprit, err := u.culprit(e)
	return object.NewStr(codec + "can't " + u.verb + " " + culprit + ": " + reason).Value(), err
}

func fieldText(t *object.Thread, e *object.Exception, name string) (string, error) {
	v := e.Get(name)
	if v.IsNil() {
		return "<NULL>", nil
	}
	s, err := object.StrOf(t, v)
	if err != nil {
		return "", err
	}
	return s.String(), nil
}

// culprit describes the bytes or characters at fault.
func (u unicodeError) culprit(e *object.Exception) (string, error) {
	subject, start, end := e.Get("object"), position(e, "start"), position(e, "end")
	if subject.IsNil() {
		return "", object.TypeError.Errorf("UnicodeError 'object' attribute is not set")
	}
	single := start >= 0 && end == start+1
	if b, ok := object.AsBytes(subject); ok && u.subject == object.BytesType {
		if single && start < b.Len() {
			return fmt.Sprintf("byte 0x%02x in position %d", b.Bytes()[start], start), nil
		}
		return fmt.Sprintf("bytes in position %d-%d", start, end-1), nil
	}
	if s, ok := object.AsStr(subject); ok && u.subject == object.StrType {
		if single && start < s.Len() {
			return fmt.Sprintf("character '%s' in position %d", escape(s.At(start)), start), nil
		}
		return fmt.Sprintf("characters in position %d-%d", start, end-1), nil
	}
	want := "string"
	if u.subject == object.BytesType {
		want = "bytes"
	}
	return "", object.TypeError.Errorf("UnicodeError 'object' attribute must be a %s", want)
}

func escape(r rune) string {
	switch {
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}
