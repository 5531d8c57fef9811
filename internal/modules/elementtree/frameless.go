package elementtree

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The short ways that machine code takes for plain elements; see ops.Frameless.

func init() {
	add := func(name string, count int, read func(e *element, a, b object.Value) object.Value) {
		ops.AddFrameless(name, count, ops.Frameless{Func: func(_ *object.Thread, v, a, b, _ object.Value) object.Value {
			if !v.Is(elementType) {
				return object.Nil
			}
			return read(elementOf(v), a, b)
		}})
	}
	const prefix = "xml.etree.ElementTree.Element."
	add(prefix+"tag", 1, func(e *element, _, _ object.Value) object.Value { return e.tag.Load().OrNone() })
	add(prefix+"text", 1, func(e *element, _, _ object.Value) object.Value { return e.text.Load().OrNone() })
	add(prefix+"tail", 1, func(e *element, _, _ object.Value) object.Value { return e.tail.Load().OrNone() })
	add(prefix+"get", 2, quickGet)
	add(prefix+"get", 3, quickGet)
}

func quickGet(e *element, key, otherwise object.Value) object.Value {
	if attrib := e.attrib.Load(); attrib != nil {
		if v, sure := attrib.GetSimple(key); !sure || !v.IsNil() {
			return v
		}
	}
	return otherwise.OrNone()
}
