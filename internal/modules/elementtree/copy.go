package elementtree

import "github.com/gorgon-py/gorgon/internal/object"

var (
	nameTag      = object.Intern("tag")
	nameText     = object.Intern("text")
	nameTail     = object.Intern("tail")
	nameChildren = object.Intern("_children")
)

// shallowCopy returns an element that shares e's dict of attributes.
func shallowCopy(t *object.Thread, e *element) (object.Value, error) {
	copied := newElement(e.tag.Load(), e.attrib.Load())
	copied.text.Store(e.text.Load())
	copied.tail.Store(e.tail.Load())
	if children := e.snapshot(t); len(children) > 0 {
		copied.children.Store(object.NewList(t, children...))
	}
	return copied.Value(), nil
}

// copier makes deep copies until one fails.
type copier struct {
	t    *object.Thread
	memo *object.Dict
	err  error
}

func deepCopy(t *object.Thread, e *element, memo *object.Dict) (object.Value, error) {
	c := &copier{t: t, memo: memo}
	copied := c.element(e)
	return copied, c.err
}

func (c *copier) value(v object.Value) (copied object.Value) {
	if c.err != nil || v.IsNilOrNone() || v.Is(object.StrType) {
		return v
	}
	if v.Is(elementType) {
		if copied, c.err = c.memo.Get(c.t, object.Uint64(v.ID())); c.err == nil && copied.IsNil() {
			return c.element(elementOf(v))
		}
		return copied
	}
	var function object.Value
	if function, c.err = object.ImportFrom(c.t, "copy", "deepcopy"); c.err == nil {
		copied, c.err = object.Call(c.t, function, v, c.memo.Value())
	}
	return copied
}

func (c *copier) element(e *element) object.Value {
	if c.err = c.t.Enter(" in Element.__deepcopy__"); c.err != nil {
		return object.Nil
	}
	defer c.t.Leave()
	copied := newElement(c.value(e.tag.Load()), c.attributes(e.attrib.Load()))
	copied.text.Store(c.value(e.text.Load()))
	copied.tail.Store(c.value(e.tail.Load()))
	children := make([]object.Value, 0, 8)
	for i := 0; c.err == nil; i++ {
		child := e.child(i)
		if child == nil {
			c.err = c.memo.Set(c.t, object.Uint64(e.Value().ID()), copied.Value())
			break
		}
		if v := c.value(child.Value()); c.err == nil {
			c.err = checkElement(v)
			children = append(children, v)
		}
	}
	if len(children) > 0 {
		copied.children.Store(object.NewList(c.t, children...))
	}
	return copied.Value()
}

func (c *copier) attributes(attrib *object.Dict) *object.Dict {
	if attrib == nil {
		return nil
	}
	plain := attrib.Value().Is(object.DictType)
	for key, v := range attrib.All {
		plain = plain && key.Is(object.StrType) && v.Is(object.StrType)
	}
	if plain {
		return attrib.Copy(c.t)
	}
	v := c.value(attrib.Value())
	if c.err != nil {
		return nil
	}
	copied, ok := object.AsDict(v)
	if !ok {
		c.err = object.TypeError.Errorf("attrib must be dict, not %s", v.TypeName())
	}
	return copied
}

func getState(t *object.Thread, e *element) (object.Value, error) {
	state := object.NewDict(t)
	state.SetStr(t, nameTag, e.tag.Load().OrNone())
	state.SetStr(t, nameChildren, object.NewList(t, e.snapshot(t)...).Value())
	state.SetStr(t, nameAttrib, e.attributes(t).Value())
	state.SetStr(t, nameText, e.text.Load().OrNone())
	state.SetStr(t, nameTail, e.tail.Load().OrNone())
	return state.Value(), nil
}

func setState(t *object.Thread, e *element, v object.Value) (_ object.Value, err error) {
	state, ok := object.ExactDict(v)
	if !ok {
		return object.Nil, object.Raisef(t, object.TypeError, "Don't know how to unpickle \"%v\" as an Element", v)
	}
	tag := state.GetStr(nameTag)
	if tag.IsNil() {
		return object.Nil, object.TypeError.Errorf("tag may not be NULL")
	}
	var children *object.List
	if listed := state.GetStr(nameChildren); !listed.IsNil() {
		if !listed.IsA(object.ListType) {
			return object.Nil, object.TypeError.Errorf("'_children' is not a list")
		}
		if children, err = elementsOf(t, listed); err != nil {
			return object.Nil, err
		}
	}
	e.tag.Store(tag)
	e.text.Store(state.GetStr(nameText))
	e.tail.Store(state.GetStr(nameTail))
	e.children.Store(children)
	if attrib := state.GetStr(nameAttrib); !attrib.IsNil() {
		err = setAttrib(t, e, attrib)
	}
	return object.None, err
}
