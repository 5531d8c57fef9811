package elementtree

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// element is an Element. A field that is Nil reads as None.
type element struct {
	object.Header
	tag, text, tail object.Field
	// Most elements never need one or the other of these.
	attrib   object.Ref[object.Dict]
	children object.Ref[object.List]
}

var elementType = object.NewType[element]("xml.etree.ElementTree.Element", object.ObjectType, object.Subclassable|object.WeakRefable)

func init() {
	elementType.Define(object.Spec{
		Doc: "An XML element: a tag with attributes, text, a tail and a sequence of children.",
		Slots: object.Slots{
			Repr: elementRepr, Bool: elementTruth, Iter: iterateChildren, GetItem: getChild, SetItem: setChild,
			Len: func(_ *object.Thread, v object.Value) (int, error) { return elementOf(v).len(), nil },
		},
		Members: elementMembers,
	})
}

func elementMembers() []object.Member {
	return []object.Member{
		bind.NewBlank(),
		bind.Init(bind.F4("Element($self, tag, attrib=?, /, **extra)", initElement)),
		field("tag", func(e *element) *object.Field { return &e.tag }),
		field("text", func(e *element) *object.Field { return &e.text }),
		field("tail", func(e *element) *object.Field { return &e.tail }),
		bind.GetSet("attrib", func(t *object.Thread, e *element) (object.Value, error) { return e.attributes(t).Value(), nil }, setAttrib),
		bind.F1("clear($self, /)", clearElement).Doc("Remove the attributes, text, tail and children."),
		bind.F3("get($self, /, key, default=None)", getAttribute).Doc("Return an attribute, or default."),
		bind.F3("set($self, key, value, /)", func(t *object.Thread, e *element, key, v object.Value) (object.Value, error) {
			return object.None, e.attributes(t).Set(t, key, v)
		}).Doc("Set an attribute."),
		bind.F1("keys($self, /)", listing(func(p object.Pair) object.Value { return p.Key })).Doc("List the attributes' names."),
		bind.F1("items($self, /)", listing(func(p object.Pair) object.Value { return object.NewTuple(p.Key, p.Value).Value() })).Doc("List the attributes as (name, value)."),
		bind.F3("makeelement($self, tag, attrib, /)", func(t *object.Thread, _ *element, tag object.Value, attrib *object.Dict) (object.Value, error) {
			return newElement(tag, attrib.Copy(t)).Value(), nil
		}).Doc("Return a new element."),
		bind.F2("append($self, subelement, /)", func(t *object.Thread, e, child *element) (object.Value, error) {
			e.append(t, child.Value())
			return object.None, nil
		}).Doc("Add a child at the end."),
		bind.F2("extend($self, elements, /)", extend).Doc("Add several children at the end."),
		bind.F3("insert($self, index, subelement, /)", insert).Doc("Add a child before the index."),
		bind.F2("remove($self, subelement, /)", remove).Doc("Remove a child."),
		bind.F3("find($self, /, path, namespaces=None)", find).Doc("Return the first element that path selects, or None."),
		bind.F3("findall($self, /, path, namespaces=None)", findAll).Doc("List the elements that path selects."),
		bind.F4("findtext($self, /, path, default=None, namespaces=None)", findText).Doc("Return the text of the first element that path selects, or default."),
		bind.F3("iterfind($self, /, path, namespaces=None)", func(t *object.Thread, e *element, path, namespaces object.Value) (object.Value, error) {
			return askElementPath(t, "iterfind", e.Value(), path, namespaces)
		}).Doc("Iterate over the elements that path selects."),
		bind.F2("iter($self, /, tag=None)", iterate).Doc("Iterate over this element and all under it, or those of them that have the tag."),
		bind.F1("itertext($self, /)", iterateText).Doc("Iterate over the text inside this element."),
		bind.F1("__copy__($self, /)", shallowCopy),
		bind.F2("__deepcopy__($self, memo, /)", deepCopy),
		bind.F1("__getstate__($self, /)", getState),
		bind.F2("__setstate__($self, state, /)", setState),
	}
}

func elementOf(v object.Value) *element { return object.Unchecked[element](v) }

// newElement keeps attrib, which may be nil.
func newElement(tag object.Value, attrib *object.Dict) *element {
	e := object.NewWords[element]()
	e.Header, e.tag, e.attrib = elementType.ObjectHeader(), object.FieldOf(tag), object.RefOf(attrib)
	return e
}

var nameAttrib = object.Intern("attrib")

// mergeAttributes takes the arguments of Element, and returns a new dict, extra or nil.
func mergeAttributes(t *object.Thread, attrib, extra *object.Dict) (*object.Dict, error) {
	if extra == nil || extra.Len() == 0 {
		if attrib == nil || attrib.Len() == 0 {
			return nil, nil
		}
		return attrib.Copy(t), nil
	}
	if attrib == nil {
		if extra.GetStr(nameAttrib).IsNil() {
			return extra, nil
		}
		named := extra.DeleteStr(t, nameAttrib)
		if attrib, _ = object.AsDict(named); attrib == nil {
			return nil, object.TypeError.Errorf("attrib must be dict, not %s", named.TypeName())
		}
	}
	merged := attrib.Copy(t)
	return merged, merged.Merge(t, extra.Value())
}

func initElement(t *object.Thread, e *element, tag object.Value, attrib, extra *object.Dict) (object.Value, error) {
	attrib, err := mergeAttributes(t, attrib, extra)
	if err != nil {
		return object.Nil, err
	}
	if attrib != nil {
		e.attrib.Store(attrib)
	}
	e.tag.Store(tag)
	e.text.Store(object.Nil)
	e.tail.Store(object.Nil)
	return object.None, nil
}

func cannotDelete() error { return object.AttributeError.Errorf("can't delete element attribute") }

func field(name string, of func(*element) *object.Field) bind.Attr {
	return bind.GetSet(name,
		func(_ *object.Thread, e *element) (object.Value, error) { return of(e).Load().OrNone(), nil },
		func(_ *object.Thread, e *element, v object.Value) error {
			if v.IsNil() {
				return cannotDelete()
			}
			of(e).Store(v)
			return nil
		})
}

// ensure returns what ref holds, after filling it if it is empty.
func ensure[T any](ref *object.Ref[T], create func() *T) *T {
	for {
		if p := ref.Load(); p != nil {
			return p
		}
		ref.CompareAndSwap(nil, create())
	}
}

func (e *element) attributes(t *object.Thread) *object.Dict {
	return ensure(&e.attrib, func() *object.Dict { return object.NewDict(t) })
}

func setAttrib(_ *object.Thread, e *element, v object.Value) error {
	if v.IsNil() {
		return cannotDelete()
	}
	attrib, ok := object.AsDict(v)
	if !ok {
		return object.TypeError.Errorf("attrib must be dict, not %s", v.TypeName())
	}
	e.attrib.Store(attrib)
	return nil
}

func getAttribute(t *object.Thread, e *element, key, otherwise object.Value) (object.Value, error) {
	if attrib := e.attrib.Load(); attrib != nil {
		if v, err := attrib.Get(t, key); err != nil || !v.IsNil() {
			return v, err
		}
	}
	return otherwise, nil
}

func listing(item func(object.Pair) object.Value) func(*object.Thread, *element) (object.Value, error) {
	return func(t *object.Thread, e *element) (object.Value, error) {
		items := make([]object.Value, 0, 16)
		if attrib := e.attrib.Load(); attrib != nil {
			for key, v := range attrib.All {
				items = append(items, item(object.Pair{Key: key, Value: v}))
			}
		}
		return object.NewList(t, items...).Value(), nil
	}
}

func clearElement(_ *object.Thread, e *element) (object.Value, error) {
	e.text.Store(object.Nil)
	e.tail.Store(object.Nil)
	e.attrib.Store(nil)
	e.children.Store(nil)
	return object.None, nil
}

func elementRepr(t *object.Thread, v object.Value) (object.Value, error) {
	if !t.EnterRepr(v) {
		return object.Nil, object.RuntimeError.Errorf("reentrant call inside %s.__repr__", v.Type().FullName())
	}
	defer t.LeaveRepr()
	return object.Sprintf(t, "<Element %v at %#x>", elementOf(v).tag.Load().OrNone(), v.ID())
}

func elementTruth(t *object.Thread, v object.Value) (bool, error) {
	return elementOf(v).len() > 0, object.Warn(t, object.DeprecationWarning,
		"Testing an element's truth value will always return True in future versions.  Use specific 'len(elem)' or 'elem is not None' test instead.")
}
