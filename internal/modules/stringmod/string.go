// Package stringmod is the _string module, which gives string.Formatter the parsers of str.format.
package stringmod

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// A parser iterates over the parts of a str.
type parser struct {
	object.Header
	source string
	offset object.Word
}

// A parseFunc turns the start of s, which is not empty, into an item.
type parseFunc func(s string) (item object.Value, rest string, err error)

var (
	pieceIteratorType = object.NewType[parser]("formatteriterator", object.ObjectType, 0)
	stepIteratorType  = object.NewType[parser]("fieldnameiterator", object.ObjectType, 0)
)

func init() {
	pieceIteratorType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: parseFunc(parsePiece).next}})
	stepIteratorType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: parseFunc(parseStep).next}})
	object.RegisterModule("_string", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			bind.F1("formatter_parser(format_string, /)", parseTemplate),
			bind.F1("formatter_field_name_split(field_name, /)", splitFieldName),
		)
		return nil
	})
}

func newParser(typ *object.Type, source string) object.Value {
	return (&parser{Header: typ.ObjectHeader(), source: source}).Value()
}

func (parse parseFunc) next(_ *object.Thread, v object.Value) (object.Value, error) {
	p := object.Unchecked[parser](v)
	rest := p.source[p.offset.Load():]
	if rest == "" {
		return object.Nil, nil
	}
	item, rest, err := parse(rest)
	p.offset.Store(len(p.source) - len(rest))
	if err != nil {
		return object.Nil, object.ValueError.Errorf("%s", err)
	}
	return item, nil
}

func contentOf(v object.Value) (string, error) {
	if s, ok := object.AsStr(v); ok {
		return s.String(), nil
	}
	return "", object.TypeError.Errorf("expected str, got %s", v.TypeName())
}

func parseTemplate(_ *object.Thread, v object.Value) (object.Value, error) {
	template, err := contentOf(v)
	return newParser(pieceIteratorType, template), err
}

func parsePiece(s string) (object.Value, string, error) {
	var piece text.Piece
	rest, err := piece.Parse(s)
	name, spec, conversion := object.None, object.None, object.None
	if piece.HasField {
		name, spec = object.NewStr(piece.Name).Value(), object.NewStr(piece.Spec).Value()
	}
	if piece.Conversion != 0 {
		conversion = object.Char(piece.Conversion).Value()
	}
	return object.NewTuple(object.NewStr(piece.Literal).Value(), name, spec, conversion).Value(), rest, err
}

func splitFieldName(_ *object.Thread, v object.Value) (object.Value, error) {
	name, err := contentOf(v)
	if err != nil {
		return object.Nil, err
	}
	step, rest, err := text.FirstStep(name)
	if err != nil {
		return object.Nil, object.ValueError.Errorf("%s", err)
	}
	return object.NewTuple(keyOf(step), newParser(stepIteratorType, rest)).Value(), nil
}

func parseStep(s string) (object.Value, string, error) {
	step, rest, err := text.NextStep(s)
	return object.NewTuple(object.Bool(step.IsAttribute), keyOf(step)).Value(), rest, err
}

func keyOf(step text.Step) object.Value {
	if step.Index >= 0 {
		return object.Int(step.Index)
	}
	return object.NewStr(step.Name).Value()
}
