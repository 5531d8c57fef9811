// Package elementtree implements _elementtree: the elements, tree builder and
// parser of xml.etree.ElementTree.
package elementtree

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var parseError = object.NewExceptionType("xml.etree.ElementTree.ParseError", object.SyntaxError)

// factories holds ElementTree's Comment and ProcessingInstruction.
type factories struct{ comment, instruction object.Field }

var defaultFactories = object.NewPerRuntime[factories]()

func init() {
	object.RegisterModule("_elementtree", func(t *object.Thread, m *object.Module) error {
		m.Add(t, elementType, builderType, parserType, parseError,
			bind.F4("SubElement(parent, tag, attrib=?, /, **extra)", subElement).Doc("Create an element as the last child of parent."),
			bind.F2("_set_factories(comment_factory, pi_factory, /)", setFactories),
		)
		return nil
	})
}

func setFactories(t *object.Thread, comment, instruction object.Value) (object.Value, error) {
	if !comment.IsNone() && !object.Callable(comment) {
		return object.Nil, object.TypeError.Errorf("Comment factory must be callable, not %s", comment.TypeName())
	}
	if !instruction.IsNone() && !object.Callable(instruction) {
		return object.Nil, object.TypeError.Errorf("PI factory must be callable, not %s", instruction.TypeName())
	}
	f := defaultFactories.Get(t)
	old := object.NewTuple(f.comment.Load().OrNone(), f.instruction.Load().OrNone())
	f.comment.Store(comment)
	f.instruction.Store(instruction)
	return old.Value(), nil
}

func subElement(t *object.Thread, parent *element, tag object.Value, attrib, extra *object.Dict) (object.Value, error) {
	attrib, err := mergeAttributes(t, attrib, extra)
	if err != nil {
		return object.Nil, err
	}
	child := newElement(tag, attrib).Value()
	parent.append(t, child)
	return child, nil
}
