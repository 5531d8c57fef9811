package memoryview

import (
	"cmp"

	"github.com/gorgon-py/gorgon/internal/object"
)

type iterator struct {
	object.Header
	view  *view
	index object.Word
}

var iteratorType = object.NewType[iterator]("memory_iterator", object.ObjectType, 0)

func init() { iteratorType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: next}}) }

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	m := viewOf(v)
	switch err := m.checkLive(); {
	case err != nil:
		return object.Nil, err
	case m.ndim() == 0:
		return object.Nil, zeroDimIndexing()
	case m.ndim() > 1:
		return object.Nil, object.NotImplementedError.Errorf(noMultiSubViews)
	}
	return (&iterator{Header: iteratorType.ObjectHeader(), view: m}).Value(), nil
}

func next(_ *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[iterator](v)
	m, i := it.view, it.index.Load()
	if i >= m.count {
		return object.Nil, nil
	}
	it.index.Store(i + 1)
	return m.unpack(m.buffer.Offset + i*m.stride)
}

func count(t *object.Thread, m *view, x object.Value) (object.Value, error) {
	n := 0
	err := object.Each(t, m.Value(), func(item object.Value) error {
		equal, err := object.Equal(t, item, x)
		if equal {
			n++
		}
		return err
	})
	return object.Int(n), err
}

func index(t *object.Thread, m *view, x, start, stop object.Value) (object.Value, error) {
	span, err := object.NewSlice(start, stop, object.None).Unpack(t)
	switch err = cmp.Or(err, m.checkLive()); {
	case err != nil:
		return object.Nil, err
	case m.ndim() == 0:
		return object.Nil, object.TypeError.Errorf("invalid lookup on 0-dim memory")
	case m.ndim() > 1:
		return object.Nil, object.NotImplementedError.Errorf("multi-dimensional lookup is not implemented")
	}
	span.Clip(m.count)
	for i := span.Start; i < span.Stop; i++ {
		item, err := m.unpack(m.buffer.Offset + i*m.stride)
		if err != nil {
			return object.Nil, err
		}
		if equal, err := object.Equal(t, item, x); equal || err != nil {
			return object.Int(i), err
		}
	}
	return object.Nil, object.ValueError.Errorf("memoryview.index(x): x not found")
}
