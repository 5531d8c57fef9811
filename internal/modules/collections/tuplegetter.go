package collections

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.TupleGetterType.Define(object.Spec{
		Slots: object.Slots{DescrGet: getField, DescrSet: refuseField, Repr: func(t *object.Thread, v object.Value) (object.Value, error) {
			g := object.Unchecked[object.TupleGetter](v)
			return object.Sprintf(t, "_tuplegetter(%d, %v)", g.Index, g.Doc.Load().OrNone())
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3("_tuplegetter($type, index, doc, /)", newTupleGetter)),
				bind.Field("__doc__", func(g *object.TupleGetter) *object.Field { return &g.Doc }),
				bind.F1("__reduce__($self, /)", func(_ *object.Thread, g *object.TupleGetter) (object.Value, error) {
					return collection.Tuple(g.Type().Value(), collection.Tuple(object.Int(g.Index), g.Doc.Load().OrNone())), nil
				}),
			}
		},
	})
}

func newTupleGetter(_ *object.Thread, cls *object.Type, index int, doc object.Value) (object.Value, error) {
	return (&object.TupleGetter{Header: cls.ObjectHeader(), Index: index, Doc: object.FieldOf(doc)}).Value(), nil
}

func getField(_ *object.Thread, descr, instance, _ object.Value) (object.Value, error) {
	if instance.IsNilOrNone() {
		return descr, nil
	}
	index := object.Unchecked[object.TupleGetter](descr).Index
	tuple, ok := object.AsTuple(instance)
	if !ok {
		return object.Nil, object.TypeError.Errorf("descriptor for index '%d' for tuple subclasses doesn't apply to a '%s' object", index, instance.TypeName())
	}
	if item := tuple.Get(index); !item.IsNil() {
		return item, nil
	}
	return object.Nil, object.IndexError.Errorf("tuple index out of range")
}

func refuseField(_ *object.Thread, _, _, x object.Value) error {
	if x.IsNil() {
		return object.AttributeError.Errorf("can't delete attribute")
	}
	return object.AttributeError.Errorf("can't set attribute")
}
