package class

import "github.com/gorgon-py/gorgon/internal/object"

// A class keeps computed annotations under other names than those that its
// instances and subclasses would find.
var (
	nameAnnotate         = object.Intern("__annotate__")
	nameAnnotateFunc     = object.Intern("__annotate_func__")
	nameAnnotations      = object.Intern("__annotations__")
	nameAnnotationsCache = object.Intern("__annotations_cache__")
)

// stored returns the class's own attribute under its public name or else its
// private one, which fill supplies if need be.
func stored(t *object.Thread, typ *object.Type, public, private *object.Str, fill func() (object.Value, error)) (object.Value, error) {
	if !typ.Has(object.Heap) {
		return object.Nil, object.NoAttribute(t, typ.Value(), public)
	}
	for _, name := range [...]*object.Str{public, private} {
		if v := typ.Dict().GetStr(name); !v.IsNil() {
			return object.BindToClass(t, v, typ)
		}
	}
	v, err := fill()
	if err == nil {
		typ.SetAttr(t, private, v)
	}
	return v, err
}

func getAnnotate(t *object.Thread, typ *object.Type) (object.Value, error) {
	return stored(t, typ, nameAnnotate, nameAnnotateFunc, func() (object.Value, error) { return object.None, nil })
}

func setAnnotate(t *object.Thread, typ *object.Type, v object.Value) error {
	if err := object.CheckAnnotate(v); err != nil {
		return err
	}
	typ.SetAttr(t, nameAnnotateFunc, v)
	if !v.IsNone() {
		typ.SetAttr(t, nameAnnotationsCache, object.Nil)
	}
	return nil
}

func getAnnotations(t *object.Thread, typ *object.Type) (object.Value, error) {
	return stored(t, typ, nameAnnotations, nameAnnotationsCache, func() (object.Value, error) {
		annotate, err := object.GetAttr(t, typ.Value(), nameAnnotate)
		if err != nil {
			return object.Nil, err
		}
		return object.EvaluateAnnotations(t, annotate)
	})
}

func setAnnotations(t *object.Thread, typ *object.Type, v object.Value) error {
	if !typ.Dict().GetStr(nameAnnotations).IsNil() {
		typ.SetAttr(t, nameAnnotations, v)
		typ.SetAttr(t, nameAnnotationsCache, object.Nil)
	} else if !typ.SetAttr(t, nameAnnotationsCache, v) && v.IsNil() {
		return object.NewException(object.AttributeError, nameAnnotations.Value())
	}
	typ.SetAttr(t, nameAnnotateFunc, object.Nil)
	typ.SetAttr(t, nameAnnotate, object.Nil)
	return nil
}
