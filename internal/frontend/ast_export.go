package frontend

import (
	"reflect"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// An exporter turns the parser's nodes into ast objects.
type exporter struct {
	t       *object.Thread
	classes classes
}

func exportTree(t *object.Thread, root syntax.Root) (object.Value, error) {
	all, err := classesOf(t)
	if err != nil {
		return object.Nil, err
	}
	return exporter{t, all}.node(reflect.ValueOf(root))
}

func (x exporter) node(v reflect.Value) (object.Value, error) {
	if err := x.t.Enter(" during ast construction"); err != nil {
		return object.Nil, err
	}
	defer x.t.Leave()
	kind := syntax.Nodes().Concrete[v.Type()]
	c := x.classes[kind]
	attrs := object.NewDictSized(x.t, len(kind.Fields)+positionNames.Len())
	for i, f := range kind.Fields {
		value, err := x.field(f, v.Elem().Field(f.Index))
		if err != nil {
			return object.Nil, err
		}
		attrs.SetStr(x.t, nameAt(c.fields, i), value)
	}
	if n, ok := v.Interface().(syntax.Node); ok {
		at := n.Pos()
		for i, number := range [...]int32{at.Line, at.Col, at.EndLine, at.EndCol} {
			attrs.SetStr(x.t, nameAt(positionNames, i), object.Int(int(number)))
		}
	}
	result := object.Alloc(x.t, c.Type)
	object.SetInstanceDict(x.t, result, attrs)
	return result, nil
}

func (x exporter) field(f syntax.Field, v reflect.Value) (object.Value, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		return x.list(f, v)
	case f.TypeName == "constant":
		return object.FromConstant(x.t, v.Interface()), nil
	case kind == reflect.Int:
		return object.Int64(v.Int()), nil
	case kind == reflect.Bool:
		return object.ExactInt(object.Bool(v.Bool())), nil
	case kind == reflect.Uint8:
		return x.classes[f.Kind.Variants[v.Uint()]].only, nil
	case f.Optional && v.IsZero():
		return object.None, nil
	case f.Kind == nil:
		return object.ConstantStr(reflect.Indirect(v).String()).Value(), nil
	case kind == reflect.Interface:
		return x.node(v.Elem())
	}
	return x.node(v)
}

func (x exporter) list(f syntax.Field, v reflect.Value) (object.Value, error) {
	list := object.NewListSized(x.t, v.Len())
	for i := range v.Len() {
		item, err := x.field(f, v.Index(i))
		if err != nil {
			return object.Nil, err
		}
		list.Append(x.t, item)
	}
	return list.Value(), nil
}
