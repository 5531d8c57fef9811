package elementtree

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// builder is a TreeBuilder. lock guards the rest, which a factory may change.
type builder struct {
	object.Header
	lock object.ReentrantLock

	makeElement, makeComment, makeInstruction object.Value // each may be Nil or None
	keepsComments, keepsInstructions          bool

	root, last object.Value
	open       []object.Value
	pending    []byte // text that follows the start of last or, if inTail is set, its end
	inTail     bool
}

var builderType = object.NewType[builder]("xml.etree.ElementTree.TreeBuilder", object.ObjectType, object.Subclassable)

func init() {
	builderType.Define(object.Spec{
		Doc: "Builds a tree of elements from calls of start, data and end.",
		Members: func() []object.Member {
			return []object.Member{
				bind.NewBlank(),
				bind.Init(bind.F6("TreeBuilder($self, /, element_factory=None, *, comment_factory=None, pi_factory=None, insert_comments=False, insert_pis=False)", initBuilder)),
				bind.F3("start($self, tag, attrs, /)", func(t *object.Thread, b *builder, tag object.Value, attrib *object.Dict) (object.Value, error) {
					defer b.hold(t).Unlock(t)
					return b.start(t, tag, attrib)
				}).Doc("Open an element, and return it."),
				bind.F2("end($self, tag, /)", func(t *object.Thread, b *builder, _ object.Value) (object.Value, error) {
					defer b.hold(t).Unlock(t)
					return b.end(t)
				}).Doc("Close the current element, and return it."),
				bind.F2("data($self, data, /)", func(t *object.Thread, b *builder, text *object.Str) (object.Value, error) {
					defer b.hold(t).Unlock(t)
					b.data(text.String())
					return object.None, nil
				}).Doc("Add text."),
				bind.F2("comment($self, text, /)", func(t *object.Thread, b *builder, text object.Value) (object.Value, error) {
					defer b.hold(t).Unlock(t)
					return b.leaf(t, b.makeComment, b.keepsComments, text)
				}).Doc("Create a comment, and return it."),
				bind.F3("pi($self, target, text=None, /)", func(t *object.Thread, b *builder, target, text object.Value) (object.Value, error) {
					defer b.hold(t).Unlock(t)
					return b.leaf(t, b.makeInstruction, b.keepsInstructions, target, text)
				}).Doc("Create a processing instruction, and return it."),
				bind.F1("close($self, /)", func(t *object.Thread, b *builder) (object.Value, error) {
					defer b.hold(t).Unlock(t)
					return b.root.OrNone(), nil
				}).Doc("Return the root element."),
			}
		},
	})
}

func (b *builder) hold(t *object.Thread) *object.ReentrantLock {
	b.lock.MustLock(t)
	return &b.lock
}

func initBuilder(t *object.Thread, b *builder, element, comment, instruction object.Value, keepsComments, keepsInstructions bool) (object.Value, error) {
	defer b.hold(t).Unlock(t)
	if comment.IsNone() {
		comment = defaultFactories.Get(t).comment.Load()
	}
	if instruction.IsNone() {
		instruction = defaultFactories.Get(t).instruction.Load()
	}
	b.makeElement, b.makeComment, b.makeInstruction = element, comment, instruction
	b.keepsComments, b.keepsInstructions = keepsComments, keepsInstructions
	return object.None, nil
}

// data ignores what precedes the root.
func (b *builder) data(text string) {
	if !b.last.IsNil() {
		b.pending = append(b.pending, text...)
	}
}

func (b *builder) flush(t *object.Thread) error {
	if len(b.pending) == 0 {
		return nil
	}
	text, node, name := object.NewStrFromBytes(b.pending).Value(), b.last, nameText
	b.pending = b.pending[:0]
	if b.inTail {
		name = nameTail
	}
	if node.Is(elementType) {
		place := &elementOf(node).text
		if b.inTail {
			place = &elementOf(node).tail
		}
		if place.Load().IsNil() {
			place.Store(text)
			return nil
		}
	}
	earlier, err := object.GetAttr(t, node, name)
	if err == nil && !earlier.IsNone() {
		text, err = object.Binary(t, earlier, text, object.Add)
	}
	if err != nil {
		return err
	}
	return object.SetAttr(t, node, name, text)
}

var nameAppend = object.Intern("append")

// attach makes node the last child of the open element, if there is one.
func (b *builder) attach(t *object.Thread, node object.Value) (err error) {
	if len(b.open) == 0 {
		return nil
	}
	if parent := b.open[len(b.open)-1]; !parent.Is(elementType) {
		_, err = object.CallMethod(t, parent, nameAppend, node)
	} else if err = checkElement(node); err == nil {
		elementOf(parent).list(t).Append(t, node)
	}
	return err
}

// start takes attributes, or nil.
func (b *builder) start(t *object.Thread, tag object.Value, attrib *object.Dict) (node object.Value, err error) {
	if err := b.flush(t); err != nil {
		return object.Nil, err
	}
	if b.makeElement.IsNilOrNone() {
		node = newElement(tag, attrib).Value()
	} else if node, err = object.Call(t, b.makeElement, tag, orEmpty(t, attrib)); err != nil {
		return object.Nil, err
	}
	if len(b.open) == 0 {
		if !b.root.IsNil() {
			return object.Nil, object.Raise(t, parseError.Value(), object.NewStr("multiple elements on top level").Value())
		}
		b.root = node
	}
	if err := b.attach(t, node); err != nil {
		return object.Nil, err
	}
	b.open, b.last, b.inTail = append(b.open, node), node, false
	return node, nil
}

func orEmpty(t *object.Thread, attrib *object.Dict) object.Value {
	if attrib == nil {
		attrib = object.NewDict(t)
	}
	return attrib.Value()
}

func (b *builder) end(t *object.Thread) (object.Value, error) {
	if err := b.flush(t); err != nil {
		return object.Nil, err
	}
	top := len(b.open) - 1
	if top < 0 {
		return object.Nil, object.IndexError.Errorf("pop from empty stack")
	}
	b.last, b.inTail = b.open[top], true
	b.open[top], b.open = object.Nil, b.open[:top]
	return b.last, nil
}

// leaf makes a comment or a processing instruction.
func (b *builder) leaf(t *object.Thread, factory object.Value, keep bool, args ...object.Value) (object.Value, error) {
	if factory.IsNilOrNone() {
		if len(args) == 1 {
			return args[0], nil
		}
		return object.NewTuple(args...).Value(), nil
	}
	node, err := object.Call(t, factory, args...)
	if err != nil || !keep || len(b.open) == 0 {
		return node, err
	}
	if err := b.flush(t); err != nil {
		return object.Nil, err
	}
	b.last, b.inTail = node, true
	return node, b.attach(t, node)
}
