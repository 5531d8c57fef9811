package elementtree

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

// isPlainTag reports whether a path names the children with one tag, and nothing more.
func isPlainTag(path, namespaces object.Value) bool {
	s, ok := object.AsStr(path)
	if !ok || !namespaces.IsNone() {
		return false
	}
	name := s.String()
	if strings.HasPrefix(name, "{") {
		var uri string
		if uri, name, _ = strings.Cut(name[1:], "}"); uri == "" || uri == "*" {
			return false
		}
	}
	for i := range len(name) {
		if c := name[i]; c == '/' || c == '*' || c == '[' || c == '@' || c == '.' {
			return false
		}
	}
	return true
}

var pathModules = object.NewPerRuntime[object.Field]()

func askElementPath(t *object.Thread, function string, args ...object.Value) (_ object.Value, err error) {
	module := pathModules.Get(t).Load()
	if module.IsNil() {
		if module, err = object.Import(t, "xml.etree.ElementPath"); err != nil {
			return object.Nil, err
		}
		pathModules.Get(t).Store(module)
	}
	return object.CallMethod(t, module, object.Intern(function), args...)
}

func (e *element) hasTag(t *object.Thread, tag object.Value) (bool, error) {
	own := e.tag.Load().OrNone()
	if own == tag {
		return true, nil
	} else if own.Is(object.StrType) && tag.Is(object.StrType) {
		return object.Unchecked[object.Str](own).String() == object.Unchecked[object.Str](tag).String(), nil
	}
	return object.Equal(t, own, tag)
}

// nextChild returns the first child from an index on that has the tag, or nil, and the index after it.
func (e *element) nextChild(t *object.Thread, tag object.Value, i int) (*element, int, error) {
	for ; ; i++ {
		child := e.child(i)
		if child == nil {
			return nil, i, nil
		}
		if found, err := child.hasTag(t, tag); found || err != nil {
			return child, i + 1, err
		}
	}
}

func find(t *object.Thread, e *element, path, namespaces object.Value) (object.Value, error) {
	if !isPlainTag(path, namespaces) {
		return askElementPath(t, "find", e.Value(), path, namespaces)
	}
	child, _, err := e.nextChild(t, path, 0)
	if child == nil {
		return object.None, nil
	}
	return child.Value(), err
}

func findText(t *object.Thread, e *element, path, otherwise, namespaces object.Value) (object.Value, error) {
	if !isPlainTag(path, namespaces) {
		return askElementPath(t, "findtext", e.Value(), path, otherwise, namespaces)
	}
	child, _, err := e.nextChild(t, path, 0)
	if child == nil {
		return otherwise, nil
	}
	if text := child.text.Load(); !text.IsNilOrNone() {
		return text, err
	}
	return object.NewStr("").Value(), err
}

func findAll(t *object.Thread, e *element, path, namespaces object.Value) (object.Value, error) {
	if !isPlainTag(path, namespaces) {
		return askElementPath(t, "findall", e.Value(), path, namespaces)
	}
	found := object.NewList(t)
	for i := 0; ; {
		child, next, err := e.nextChild(t, path, i)
		if child == nil || err != nil {
			return found.Value(), err
		}
		found.Append(t, child.Value())
		i = next
	}
}

// walk is an iterator over a tree in document order.
type walk struct {
	object.Header
	tag    object.Value // what to select, or None
	ofText bool

	lock object.Lock
	root *element // until it has been entered
	path []visit
}

type visit struct {
	element *element
	next    int
}

var walkType = object.NewType[walk]("_elementtree._element_iterator", object.ObjectType, 0)

func init() { walkType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: walkNext}}) }

func iterate(t *object.Thread, e *element, tag object.Value) (object.Value, error) {
	if s, ok := object.AsStr(tag); ok && s.String() == "*" {
		tag = object.None
	}
	return (&walk{Header: walkType.ObjectHeader(), tag: tag, lock: t.NewLock(), root: e, path: make([]visit, 0, usualDepth)}).Value(), nil
}

func iterateText(t *object.Thread, e *element) (object.Value, error) {
	return (&walk{Header: walkType.ObjectHeader(), ofText: true, lock: t.NewLock(), root: e, path: make([]visit, 0, usualDepth)}).Value(), nil
}

const (
	usualDepth = 8
	// maxDepth ends the walk of an element that contains itself.
	maxDepth = 1 << 24
)

// step enters or leaves the next element. It returns nil at the end.
func (w *walk) step(t *object.Thread) (e *element, entered bool, err error) {
	t.Acquire(&w.lock)
	e, entered, err = w.lockedStep()
	t.Release(&w.lock)
	return e, entered, err
}

func (w *walk) lockedStep() (e *element, entered bool, err error) {
	if e = w.root; e != nil {
		w.root = nil
	} else if len(w.path) > 0 {
		top := &w.path[len(w.path)-1]
		if e = top.element.child(top.next); e == nil {
			left := top.element
			if *top, w.path = (visit{}), w.path[:len(w.path)-1]; len(w.path) == 0 {
				left = nil
			}
			return left, false, nil
		}
		top.next++
	}
	if len(w.path) >= maxDepth {
		return nil, false, object.NoMemory()
	} else if e != nil {
		w.path = append(w.path, visit{element: e})
	}
	return e, true, nil
}

func walkNext(t *object.Thread, v object.Value) (object.Value, error) {
	w := object.Unchecked[walk](v)
	for {
		e, entered, err := w.step(t)
		if e == nil {
			return object.Nil, err
		}
		item, wanted := e.Value(), entered
		if w.ofText {
			item = e.textAt(entered)
			if text, ok := object.ExactStr(item); ok {
				wanted = text.Len() > 0
			} else if wanted = !item.IsNone(); wanted {
				wanted, err = object.Truth(t, item)
			}
		} else if entered && !w.tag.IsNone() {
			wanted, err = e.hasTag(t, w.tag)
		}
		if err == nil && !wanted {
			err = t.Poll()
		}
		if wanted || err != nil {
			return item, err
		}
	}
}

// textAt returns the text that follows e's start or end. That of a comment or instruction is not the document's.
func (e *element) textAt(start bool) object.Value {
	if !start {
		return e.tail.Load().OrNone()
	}
	if tag := e.tag.Load(); !tag.IsNilOrNone() && !object.IsStr(tag) {
		return object.None
	}
	return e.text.Load().OrNone()
}
