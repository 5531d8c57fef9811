package frontend

import (
	"reflect"

	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// An importer turns ast objects into the parser's nodes.
type importer struct {
	t       *object.Thread
	classes classes
}

// importTree converts and validates the tree that a mode expects.
func importTree(t *object.Thread, tree object.Value, mode syntax.Mode) (syntax.Root, error) {
	all, err := classesOf(t)
	if err != nil {
		return nil, err
	}
	roots := [...]syntax.Root{
		syntax.ModeExec: &syntax.Module{}, syntax.ModeEval: &syntax.Expression{},
		syntax.ModeSingle: &syntax.Interactive{}, syntax.ModeFuncType: &syntax.FunctionType{},
	}
	kind := syntax.Nodes().Concrete[reflect.TypeOf(roots[mode])]
	if !tree.IsA(all[kind].Type) {
		return nil, object.TypeError.Errorf("expected %s node, got %s", kind.Name, tree.Type().ShortName())
	}
	if err := (importer{t, all}).fill(kind, tree, reflect.ValueOf(roots[mode]).Elem()); err != nil {
		return nil, err
	}
	return roots[mode], syntax.Validate(roots[mode])
}

// fill sets the struct dst from an object of a kind.
func (m importer) fill(kind *syntax.Kind, v object.Value, dst reflect.Value) error {
	class := m.classes[kind]
	if err := m.t.Enter(class.traversing); err != nil {
		return err
	}
	defer m.t.Leave()
	// An abstract class declares its position before any field, and the others after.
	if kind.Positioned && kind.Base != nil {
		if err := m.position(kind, v, dst); err != nil {
			return err
		}
	}
	for i, f := range kind.Fields {
		value, err := object.LookupAttr(m.t, v, nameAt(class.fields, i))
		if err == nil {
			err = m.field(kind, f, value, dst.Field(f.Index))
		}
		if err != nil {
			return err
		}
	}
	if kind.Positioned && kind.Base == nil {
		return m.position(kind, v, dst)
	}
	return m.t.Poll()
}

func missingField(kind *syntax.Kind, name string) error {
	return object.TypeError.Errorf(`required field "%s" missing from %s`, name, kind.Name)
}

func (m importer) position(kind *syntax.Kind, v object.Value, dst reflect.Value) error {
	var at [4]int32
	for i := range at {
		name := nameAt(positionNames, i)
		value, err := object.LookupAttr(m.t, v, name)
		switch {
		case err != nil:
		case i >= 2 && hasOptionalEnd(kind) && value.IsNilOrNone():
			at[i] = at[i-2]
		case value.IsNil():
			err = missingField(family(kind), name.String())
		default:
			at[i], err = m.integer(value)
		}
		if err != nil {
			return err
		}
	}
	*dst.Field(0).Addr().Interface().(*syntax.Span) = syntax.Span{Line: at[0], Col: at[1], EndLine: at[2], EndCol: at[3]}
	return nil
}

func (m importer) integer(v object.Value) (int32, error) {
	if !object.IsInt(v) {
		return 0, object.Raisef(m.t, object.ValueError, "invalid integer value: %v", v)
	}
	n, ok := object.AsInt64(v)
	if !ok || int64(int32(n)) != n {
		return 0, object.OverflowError.Errorf("Python int too large to convert to C int")
	}
	return int32(n), nil
}

func (m importer) field(kind *syntax.Kind, f syntax.Field, v object.Value, dst reflect.Value) error {
	switch {
	case v.IsNil() && (f.List || f.Optional):
		return nil
	case v.IsNil():
		return missingField(kind, f.Name)
	case f.List:
		return m.list(kind, f, v, dst)
	case v.IsNone() && f.Optional:
		return nil
	case v.IsNone() && (isNullable(f) || f.TypeName == "identifier" || f.TypeName == "string"):
		return object.ValueError.Errorf("field '%s' is required for %s", f.Name, kind.Name)
	}
	return m.value(f, v, dst)
}

// isNullable reports whether None converts to a missing node of the field's type.
func isNullable(f syntax.Field) bool {
	return f.Kind != nil && f.Kind.Variants != nil && !f.Kind.Enumerated()
}

func (m importer) list(kind *syntax.Kind, f syntax.Field, v object.Value, dst reflect.Value) error {
	list, ok := object.AsList(v)
	if !ok {
		return object.TypeError.Errorf(`%s field "%s" must be a list, not a %s`, kind.Name, f.Name, v.Type().FullName())
	}
	items := list.Snapshot(m.t)
	if len(items) > 0 {
		dst.Set(reflect.MakeSlice(dst.Type(), len(items), len(items)))
	}
	for i, item := range items {
		if item.IsNone() && isNullable(f) {
			continue
		}
		if err := m.value(f, item, dst.Index(i)); err != nil {
			return err
		}
		if list.Len() != len(items) {
			return object.RuntimeError.Errorf(`%s field "%s" changed size during iteration`, kind.Name, f.Name)
		}
	}
	return nil
}

func (m importer) value(f syntax.Field, v object.Value, dst reflect.Value) error {
	switch f.TypeName {
	case "constant":
		c, err := m.constant(v)
		if err == nil {
			dst.Set(reflect.ValueOf(c))
		}
		return err
	case "int":
		n, err := m.integer(v)
		if dst.Kind() == reflect.Bool {
			dst.SetBool(n != 0)
		} else {
			dst.SetInt(int64(n))
		}
		return err
	case "identifier", "string":
		s, ok := object.ExactStr(v)
		if !ok {
			return object.TypeError.Errorf("AST %s must be of type str", f.TypeName)
		}
		if dst.Kind() == reflect.Pointer {
			dst.Set(reflect.ValueOf(new(s.String())))
		} else {
			dst.SetString(s.String())
		}
		return nil
	}
	return m.node(f.Kind, v, dst)
}

func (m importer) node(declared *syntax.Kind, v object.Value, dst reflect.Value) error {
	kind := m.variant(declared, v)
	switch {
	case kind == nil:
		return object.Raisef(m.t, object.TypeError, "expected some sort of %s, but got %v", declared.Name, v)
	case kind.Enumerated():
		dst.SetUint(uint64(kind.Ordinal))
		return nil
	}
	made := reflect.New(kind.Type.Elem())
	dst.Set(made)
	return m.fill(kind, v, made.Elem())
}

// variant returns the concrete kind of v among a declared kind's, or nil.
func (m importer) variant(declared *syntax.Kind, v object.Value) *syntax.Kind {
	if declared.Variants == nil {
		return declared
	}
	for _, kind := range declared.Variants {
		if kind.Name == v.Type().Name() && v.Is(m.classes[kind].Type) {
			return kind
		}
	}
	for _, kind := range declared.Variants {
		if v.IsA(m.classes[kind].Type) {
			return kind
		}
	}
	return nil
}

func (m importer) constant(v object.Value) (constant.Value, error) {
	switch typ := v.Type(); typ {
	case object.NoneType:
		return constant.None{}, nil
	case object.EllipsisType:
		return constant.Ellipsis{}, nil
	case object.BoolType:
		return v == object.True, nil
	case object.IntType:
		if n, ok := object.AsInt64(v); ok {
			return n, nil
		}
		return object.BigOf(v), nil
	case object.FloatType:
		f, _ := object.AsFloat(v)
		return f, nil
	case object.ComplexType:
		return object.Unchecked[object.Complex](v).Number, nil
	case object.StrType:
		return object.Unchecked[object.Str](v).String(), nil
	case object.BytesType:
		return constant.Bytes(object.Unchecked[object.Bytes](v).String()), nil
	case object.TupleType:
		items, err := m.constants(v)
		return constant.Tuple(items), err
	default:
		if typ.Has(object.Heap) || typ.Name() != "frozenset" {
			return nil, object.TypeError.Errorf("got an invalid type in Constant: %s", typ.ShortName())
		}
		items, err := m.constants(v)
		return constant.FrozenSet(items), err
	}
}

func (m importer) constants(container object.Value) (items []constant.Value, err error) {
	if err := m.t.Enter(" during compilation"); err != nil {
		return nil, err
	}
	defer m.t.Leave()
	err = object.Each(m.t, container, func(item object.Value) error {
		c, err := m.constant(item)
		items = append(items, c)
		return err
	})
	return items, err
}
