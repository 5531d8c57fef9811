// Package template implements the values of t-strings (PEP 750).
package template

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// template has one more string than it has interpolations.
type template struct {
	object.Header
	strings, interpolations *object.Tuple
}

// iterator walks a template's strings and interpolations in turn.
type iterator struct {
	object.Header
	template *template
	position object.Word
}

var (
	templateType = object.NewType[template]("string.templatelib.Template", object.ObjectType, 0)
	iteratorType = object.NewType[iterator]("string.templatelib.TemplateIter", object.ObjectType, 0)
)

func init() {
	object.Hooks.NewTemplate = build
	iteratorType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: next}})
	templateType.Define(object.Spec{
		Doc:   "The value of a t-string: its literal text and its interpolations.",
		Slots: object.Slots{Repr: repr, Iter: iter, Concat: concat},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("Template($type, /, *args, **kwargs)", newTemplate)),
				bind.ClassGetItem(),
				bind.F1("__reduce__($self, /)", reduce),
				bind.ReadOnly("strings", func(tp *template) value { return tp.strings.Value() }),
				bind.ReadOnly("interpolations", func(tp *template) value { return tp.interpolations.Value() }),
				bind.Getter("values", values),
			}
		},
	})
}

// build checks its operands because a program can make its own bytecode.
func build(_ *thread, strings, interpolations value) (value, error) {
	texts, _ := object.AsTuple(strings)
	fields, _ := object.AsTuple(interpolations)
	if texts == nil || fields == nil || texts.Len() != fields.Len()+1 || !all(texts, object.StrType) || !all(fields, interpolationType) {
		return object.Nil, object.SystemError.Errorf("bad operands for a template")
	}
	return (&template{templateType.ObjectHeader(), texts, fields}).Value(), nil
}

func all(items *object.Tuple, typ *object.Type) bool {
	return !slices.ContainsFunc(items.Items(), func(v value) bool { return !v.IsA(typ) })
}

func newTemplate(t *thread, _ value, args *object.Tuple, kwargs *object.Dict) (value, error) {
	if kwargs != nil && kwargs.Len() > 0 {
		return object.Nil, object.TypeError.Errorf("Template.__new__ only accepts *args arguments")
	}
	return join(t, args.Items())
}

// join makes a template of strings and interpolations in any order.
func join(t *thread, parts []value) (value, error) {
	var strings, interpolations []value
	text := object.EmptyStr
	for _, part := range parts {
		switch s, isStr := object.AsStr(part); {
		case isStr:
			text = text.Concat(s)
		case part.Is(interpolationType):
			strings, interpolations, text = append(strings, text.Value()), append(interpolations, part), object.EmptyStr
		default:
			return object.Nil, object.TypeError.Errorf("Template.__new__ *args need to be of type 'str' or 'Interpolation', got %s", part.Type().FullName())
		}
	}
	return build(t, object.NewTuple(append(strings, text.Value())...).Value(), object.NewTuple(interpolations...).Value())
}

// part returns the strings at even positions and the interpolations between, or Nil.
func (tp *template) part(position int) value {
	if position%2 == 0 {
		return tp.strings.Get(position / 2)
	}
	return tp.interpolations.Get(position / 2)
}

func concat(t *thread, a, b value) (value, error) {
	if !b.Is(templateType) {
		return object.Nil, object.TypeError.Errorf(`can only concatenate %[1]s (not "%s") to %[1]s`, templateType.Name(), b.Type().FullName())
	}
	var parts []value
	for _, tp := range [...]*template{object.Unchecked[template](a), object.Unchecked[template](b)} {
		for i := range tp.strings.Len() + tp.interpolations.Len() {
			parts = append(parts, tp.part(i))
		}
	}
	return join(t, parts)
}

func repr(t *thread, v value) (value, error) {
	tp := object.Unchecked[template](v)
	return object.Sprintf(t, "Template(strings=%v, interpolations=%v)", tp.strings.Value(), tp.interpolations.Value())
}

func values(_ *thread, tp *template) (value, error) {
	result := object.MakeTuple(tp.interpolations.Len())
	for i, field := range tp.interpolations.Items() {
		result.Items()[i] = object.Unchecked[interpolation](field).value
	}
	return result.Value(), nil
}

func reduce(t *thread, tp *template) (value, error) {
	unpickle, err := object.ImportFrom(t, "string.templatelib", "_template_unpickle")
	return object.NewTuple(unpickle, object.NewTuple(tp.strings.Value(), tp.interpolations.Value()).Value()).Value(), err
}

func iter(_ *thread, v value) (value, error) {
	return (&iterator{Header: iteratorType.ObjectHeader(), template: object.Unchecked[template](v)}).Value(), nil
}

// next skips empty strings.
func next(_ *thread, v value) (value, error) {
	it := object.Unchecked[iterator](v)
	for position := it.position.Load(); ; position++ {
		part := it.template.part(position)
		if part.IsNil() {
			return object.Nil, nil
		}
		if s, ok := object.AsStr(part); !ok || s.Len() > 0 {
			it.position.Store(position + 1)
			return part, nil
		}
	}
}
