package template

import (
	"cmp"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// interpolation is one replacement field of a t-string.
type interpolation struct {
	object.Header
	value, expression, conversion, formatSpec value
}

var interpolationType = object.NewType[interpolation]("string.templatelib.Interpolation", object.ObjectType, 0)

var conversions = [...]value{
	0:                     object.None,
	bytecode.ConvertStr:   object.Intern("s").Value(),
	bytecode.ConvertRepr:  object.Intern("r").Value(),
	bytecode.ConvertASCII: object.Intern("a").Value(),
}

func init() {
	object.Hooks.NewInterpolation = buildInterpolation
	interpolationType.Define(object.Spec{
		Doc: "A replacement field of a t-string.",
		Slots: object.Slots{Repr: func(t *thread, v value) (value, error) {
			return object.Sprintf(t, "Interpolation%v", object.Unchecked[interpolation](v).fields().Value())
		}},
		Members: interpolationMembers,
	})
}

func interpolationMembers() []object.Member {
	names := []string{"value", "expression", "conversion", "format_spec"}
	members := []object.Member{
		bind.New(bind.F5("Interpolation($type, /, value, expression='', conversion=None, format_spec='')", newInterpolation)),
		bind.ClassGetItem(),
		bind.Const("__match_args__", object.StrTuple(names...).Value()),
		bind.F1("__reduce__($self, /)", func(_ *thread, in *interpolation) (value, error) {
			return object.NewTuple(interpolationType.Value(), in.fields().Value()).Value(), nil
		}),
	}
	for i, name := range names {
		members = append(members, bind.ReadOnly(name, func(in *interpolation) value { return in.array()[i] }))
	}
	return members
}

func (in *interpolation) array() [4]value {
	return [...]value{in.value, in.expression, in.conversion, in.formatSpec}
}

func (in *interpolation) fields() *object.Tuple {
	fields := in.array()
	return object.NewTuple(fields[:]...)
}

func buildInterpolation(_ *thread, v, expression value, conversion int, spec value) (value, error) {
	spec = cmp.Or(spec, object.EmptyStr.Value())
	return (&interpolation{interpolationType.ObjectHeader(), v, expression, conversions[conversion], spec}).Value(), nil
}

func newInterpolation(t *thread, _, v value, expression *object.Str, conversion value, spec *object.Str) (value, error) {
	const what = "Interpolation() argument 'conversion'"
	if letter, ok := object.AsStr(conversion); ok {
		conversion = letter.Interned().Value()
	} else if !conversion.IsNone() {
		return object.Nil, bind.WrongType(what, "str", conversion)
	}
	index := slices.Index(conversions[:], conversion)
	if index < 0 {
		return object.Nil, object.ValueError.Errorf("%s must be one of 's', 'a' or 'r'", what)
	}
	return buildInterpolation(t, v, expression.Value(), index, spec.Value())
}
