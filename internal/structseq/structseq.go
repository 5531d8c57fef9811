// Package structseq declares the built-in named tuples, such as os.stat_result
// and sys.flags, whose last fields may be reachable by name only.
package structseq

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Unnamed stands for an item that has a position and no name.
const Unnamed = "_"

// Spec describes a named tuple. Names are separated by white space.
type Spec struct {
	Name, Doc string
	Fields    string
	Hidden    string // the fields past the end of the tuple
	// Sealed keeps Python code from making instances.
	Sealed bool
	// ByField says that the constructor takes the only field, and not a sequence.
	ByField bool
	// Complete, if set, fills in the fields of an instance that Python code makes.
	Complete func(fields []object.Value)
}

// Type is a named tuple class. It can be added to a module.
type Type struct {
	*object.Type
	spec           Spec
	fields, hidden []string
}

// New declares a named tuple. Call it only to initialize a package variable.
func New(spec Spec) *Type {
	var flags object.Flags
	if spec.Sealed {
		flags = object.NoNew
	}
	s := &Type{object.NewType[object.Tuple](spec.Name, object.TupleType, flags), spec, strings.Fields(spec.Fields), strings.Fields(spec.Hidden)}
	s.Define(object.Spec{Doc: spec.Doc, Slots: object.Slots{Repr: s.repr, Traverse: s.traverse}, Members: s.members})
	return s
}

// Make returns an instance, given all of its fields.
func (s *Type) Make(t *object.Thread, fields ...object.Value) object.Value {
	if len(fields) != s.size() {
		panic("structseq: wrong number of fields for " + s.spec.Name)
	}
	return object.NewTupleHiding(t, s.Type, fields, len(s.hidden)).Value()
}

// Fields returns all fields of the instance v.
func (s *Type) Fields(v object.Value) []object.Value {
	tuple := object.Unchecked[object.Tuple](v)
	if len(s.hidden) == 0 {
		return slices.Clone(tuple.Items())
	}
	return slices.Concat(tuple.Items(), tuple.Hidden(len(s.hidden)))
}

func (s *Type) size() int { return len(s.fields) + len(s.hidden) }

func named(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == Unnamed })
}

func (s *Type) members() []object.Member {
	members := []object.Member{
		bind.Const("n_sequence_fields", len(s.fields)),
		bind.Const("n_fields", s.size()),
		bind.Const("n_unnamed_fields", len(s.fields)-len(named(s.fields))),
		bind.Const("__match_args__", object.StrTuple(named(s.fields)...)),
		bind.F1("__reduce__($self, /)", s.reduce),
		bind.F2("__replace__($self, /, **changes)", s.replace),
	}
	if s.spec.ByField {
		members = append(members, bind.New(bind.F2("structseq($type, /, "+s.spec.Fields+")", func(t *object.Thread, _ *object.Type, v object.Value) (object.Value, error) {
			return s.Make(t, v), nil
		})))
	} else if !s.spec.Sealed {
		members = append(members, bind.New(bind.F3("structseq($type, /, sequence, dict=?)", s.construct)))
	}
	for i, name := range s.fields {
		if name != Unnamed {
			members = append(members, bind.ReadOnly(name, func(tuple *object.Tuple) object.Value { return tuple.At(i) }))
		}
	}
	for i, name := range s.hidden {
		members = append(members, bind.ReadOnly(name, func(tuple *object.Tuple) object.Value { return tuple.Hidden(len(s.hidden))[i] }))
	}
	return members
}

func (s *Type) traverse(v object.Value, visit func(object.Value)) {
	for _, field := range s.Fields(v) {
		visit(field)
	}
}

func (s *Type) construct(t *object.Thread, _ *object.Type, sequence, extra object.Value) (object.Value, error) {
	if !object.IsIterable(sequence) {
		return object.Nil, object.TypeError.Errorf("constructor requires a sequence")
	}
	given, err := object.Collect(t, sequence)
	if err != nil {
		return object.Nil, err
	}
	byName, ok := object.NewDict(t), true
	if !extra.IsNil() {
		byName, ok = object.AsDict(extra)
	}
	if !ok {
		return object.Nil, object.TypeError.Errorf("%s() takes a dict as second arg, if any", s.spec.Name)
	}
	if err := s.checkCount(len(given)); err != nil {
		return object.Nil, err
	}
	fields, unused := slices.Clone(given), byName.Len()
	for _, name := range s.hidden[len(given)-len(s.fields):] {
		v := byName.GetStr(object.Intern(name))
		if !v.IsNil() {
			unused--
		}
		fields = append(fields, v.OrNone())
	}
	if unused > 0 {
		return object.Nil, object.TypeError.Errorf("%s() got duplicate or unexpected field name(s)", s.spec.Name)
	}
	if s.spec.Complete != nil {
		s.spec.Complete(fields)
	}
	return s.Make(t, fields...), nil
}

func (s *Type) checkCount(n int) error {
	bound, limit := "an at most", s.size()
	switch {
	case len(s.fields) <= n && n <= s.size():
		return nil
	case len(s.hidden) == 0:
		bound = "a"
	case n < len(s.fields):
		bound, limit = "an at least", len(s.fields)
	}
	return object.TypeError.Errorf("%s() takes %s %d-sequence (%d-sequence given)", s.spec.Name, bound, limit, n)
}

// repr labels unnamed items with the names of the first hidden fields.
func (s *Type) repr(t *object.Thread, v object.Value) (object.Value, error) {
	labels := append(named(s.fields), s.hidden...)[:len(s.fields)]
	for i, item := range object.Unchecked[object.Tuple](v).Items() {
		text, err := object.Repr(t, item)
		if err != nil {
			return object.Nil, err
		}
		labels[i] += "=" + text.String()
	}
	return object.NewStr(s.spec.Name + "(" + strings.Join(labels, ", ") + ")").Value(), nil
}

func (s *Type) reduce(t *object.Thread, v object.Value) (object.Value, error) {
	if s.spec.ByField {
		return object.NewTuple(s.Value(), object.NewTuple(s.Fields(v)...).Value()).Value(), nil
	}
	fields, byName := s.Fields(v), object.NewDict(t)
	for i, name := range s.hidden {
		byName.SetStr(t, object.Intern(name), fields[len(s.fields)+i])
	}
	args := object.NewTuple(object.NewTuple(fields[:len(s.fields)]...).Value(), byName.Value())
	return object.NewTuple(s.Value(), args.Value()).Value(), nil
}

func (s *Type) replace(t *object.Thread, v object.Value, changes *object.Dict) (object.Value, error) {
	if slices.Contains(s.fields, Unnamed) {
		return object.Nil, object.TypeError.Errorf("__replace__() is not supported for %s because it has unnamed field(s)", s.spec.Name)
	}
	fields := s.Fields(v)
	for i, name := range slices.Concat(s.fields, s.hidden) {
		if changed := changes.DeleteStr(t, object.Intern(name)); !changed.IsNil() {
			fields[i] = changed
		}
	}
	if changes.Len() > 0 {
		names, err := object.ToList(t, changes.Value())
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, object.Raisef(t, object.TypeError, "got unexpected field name(s): %v", names.Value())
	}
	return s.Make(t, fields...), nil
}
