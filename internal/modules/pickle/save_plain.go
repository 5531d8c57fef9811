package pickle

import "github.com/gorgon-py/gorgon/internal/object"

// An instance of a class that changes nothing about pickling is saved straight from its
// attributes, with the same result. Its reduction would cost five objects and leave it a __dict__.

var (
	nameSlotNames = object.Intern("__slotnames__")
	// someDict stands for the state in the notes of errors.
	someDict = object.NewSharedDict().Value()
	// reductionHooks are what a reduction looks up on an instance or its class.
	reductionHooks = object.StrTuple("__reduce_ex__", "__reduce__", "__getstate__", "__getnewargs__", "__getnewargs_ex__", "__class__")
)

// hasPlainShape reports whether v, and so any instance with its shape, has the default reduction and no slots.
func (s *saver) hasPlainShape(v object.Value) bool {
	typ := v.Type()
	if !v.Shape().Inline() || !typ.IsPlain() || !typ.HasGenericGetAttr() || !typ.Instantiable() || s.protocol < 2 ||
		!s.private || !s.dispatchTable.IsNil() || !s.reducerOverride.IsNil() || !s.persistentID.IsNil() {
		return false
	}
	for _, hook := range reductionHooks.Items() {
		if name := object.Unchecked[object.Str](hook); typ.Lookup(name) != object.ObjectType.Lookup(name) || v.Shape().Offset(name) != 0 {
			return false
		}
	}
	slots, known := object.ExactList(typ.Dict().GetStr(nameSlotNames).OrNone())
	reducer, err := copyregs.Get(s.t).Load().dispatch.Get(s.t, typ.Value())
	return known && slots.Len() == 0 && reducer.IsNil() && err == nil
}

// savePlain reports false, having written nothing, if v is not such an instance.
func (s *saver) savePlain(v object.Value) (done bool, err error) {
	shape := v.Shape()
	if shape != s.plain[0] && shape != s.plain[1] {
		if !s.hasPlainShape(v) {
			return false, nil
		}
		s.plain[0], s.plain[1] = shape, s.plain[0]
	}
	attributes, ok := object.AppendInlineAttrs(make([]object.Value, 0, 16), v)
	if !ok {
		return false, nil
	}
	if err := s.savePart(shape.Type.Value(), v, "class"); err != nil {
		return true, err
	}
	s.op(opEmptyTuple, opNewObj)
	if s.remember(v); len(attributes) == 0 {
		return true, nil
	}
	s.op(opEmptyDict)
	s.remember(object.Nil)
	err = s.saveEntries(someDict, opSetItem, opSetItems, func() (e entry, _ error) {
		if len(attributes) > 0 {
			e, attributes = entry{attributes[0], attributes[1]}, attributes[2:]
		}
		return e, nil
	})
	if s.op(opBuild); err != nil {
		err = s.note(err, v, "state")
	}
	return true, err
}
