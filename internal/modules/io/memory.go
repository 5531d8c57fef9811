package io

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// memoryStream is what BytesIO and StringIO share.
type memoryStream struct {
	stream
	lock     object.Lock
	position int // may lie past the end
}

func memoryMembers() []object.Member {
	method := func(name string, get func(*memoryStream) object.Value) bind.Def {
		return bind.F1(name+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			m := object.Unchecked[memoryStream](self)
			if err := m.lockOpen(t); err != nil {
				return object.Nil, err
			}
			defer t.Release(&m.lock)
			return get(m), nil
		})
	}
	yes := func(*memoryStream) object.Value { return object.Bool(true) }
	return []object.Member{
		constructor(newMemoryStream),
		method("readable", yes), method("writable", yes), method("seekable", yes),
		method("tell", func(m *memoryStream) object.Value { return object.Int(m.position) }),
	}
}

func newMemoryStream(t *object.Thread, cls *object.Type) object.Value {
	self := object.Alloc(t, cls)
	object.Unchecked[memoryStream](self).lock = t.NewLock()
	// Only a subclass can have anything to do when it is dropped.
	if cls.Has(object.Heap) {
		t.WatchLifetime(self)
	}
	return self
}

// lockOpen takes the lock, unless the stream is closed.
func (m *memoryStream) lockOpen(t *object.Thread) error {
	t.Acquire(&m.lock)
	if m.closed.Load() == 0 {
		return nil
	}
	t.Release(&m.lock)
	if m.Value().IsA(stringIOType) {
		return errFileClosed()
	}
	return errClosed()
}

// checkGrowth checks a write of n items.
func (m *memoryStream) checkGrowth(n int) error {
	if m.position > math.MaxInt-n {
		return object.OverflowError.Errorf("new buffer size too large")
	}
	return object.CheckAlloc(m.position+n, 1)
}

// withRoom makes room for n more bytes. It doubles, which copies less than append does.
func withRoom(data []byte, n int) []byte {
	if n <= cap(data)-len(data) {
		return data
	}
	return append(make([]byte, 0, len(data)+max(n, len(data), 256)), data...)
}

// lockForTruncate is lockOpen, and converts the argument of truncate.
func (m *memoryStream) lockForTruncate(t *object.Thread, given object.Value, negative string) (int, error) {
	var size limit
	if err := size.FromValue(t, given, ""); err != nil {
		return 0, err
	}
	if err := m.lockOpen(t); err != nil {
		return 0, err
	}
	if given.IsNone() {
		return m.position, nil
	}
	if size < 0 {
		t.Release(&m.lock)
		return 0, object.ValueError.Errorf("%s size value %d", negative, size)
	}
	return int(size), nil
}

// state returns the arguments of __init__, then the position and the attributes.
func (m *memoryStream) state(t *object.Thread, args ...object.Value) (object.Value, error) {
	attributes := object.None
	if d := object.InstanceDict(t, m.Value()); d.Len() > 0 {
		attributes = d.Copy(t).Value()
	}
	t.Acquire(&m.lock)
	defer t.Release(&m.lock)
	return object.NewTuple(append(args, object.Int(m.position), attributes)...).Value(), nil
}

// setState is the inverse of state. restore gets the first count items.
func (m *memoryStream) setState(t *object.Thread, state object.Value, count int, restore func([]object.Value) error) (object.Value, error) {
	ordinals := [...]string{"first", "second", "third", "fourth"}
	items, ok := object.AsTuple(state)
	if !ok || items.Len() < count+2 {
		return object.Nil, object.TypeError.Errorf("%s.__setstate__ argument should be %d-tuple, got %s", m.Type().Name(), count+2, state.TypeName())
	}
	if m.closed.Load() != 0 {
		return object.Nil, errClosed()
	}
	if err := restore(items.Items()[:count]); err != nil {
		return object.Nil, err
	}
	given, attributes := items.At(count), items.At(count+1)
	if !object.IsInt(given) {
		return object.Nil, object.TypeError.Errorf("%s item of state must be an integer, not %s", ordinals[count], given.TypeName())
	}
	position, err := object.Size(t, given, object.OverflowError)
	if err != nil {
		return object.Nil, err
	} else if position < 0 {
		return object.Nil, object.ValueError.Errorf("position value cannot be negative")
	}
	t.Acquire(&m.lock)
	m.position = position
	t.Release(&m.lock)
	if attributes.IsNone() {
		return object.None, nil
	} else if !attributes.IsA(object.DictType) {
		return object.Nil, object.TypeError.Errorf("%s item of state should be a dict, got a %s", ordinals[count+1], attributes.TypeName())
	}
	return orNone(object.InstanceDict(t, m.Value()).Merge(t, attributes))
}
