package mmap

import (
	"cmp"
	"math"
	"runtime"
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

func length(_ *object.Thread, v object.Value) (int, error) {
	data, err := mapOf(v).memory()
	return len(data), err
}

// place returns the byte that an index, which may count from the end, names.
func (m *memoryMap) place(i int) (*byte, error) {
	data, err := m.memory()
	if i < 0 {
		i += len(data)
	}
	if uint(i) >= uint(len(data)) {
		return nil, cmp.Or(err, object.IndexError.Errorf("mmap index out of range"))
	}
	return &data[i], nil
}

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	m := mapOf(v)
	if s, ok := object.AsSlice(key); ok {
		return m.getSlice(t, s)
	}
	if !object.HasIndex(key) {
		return object.Nil, object.TypeError.Errorf("mmap indices must be integers")
	}
	i, err := object.Size(t, key, object.IndexError)
	if err != nil {
		return object.Nil, err
	}
	b, err := m.place(i)
	if err != nil {
		return object.Nil, err
	}
	return object.Int(int(*b)), nil
}

func (m *memoryMap) getSlice(t *object.Thread, s *object.Slice) (object.Value, error) {
	span, err := s.Unpack(t)
	if err != nil {
		return object.Nil, err
	}
	data, err := m.memory()
	n := span.Clip(len(data))
	if err = cmp.Or(err, object.CheckAlloc(n, 1)); err != nil {
		return object.Nil, err
	}
	result, out := object.MakeBytes(n)
	if span.Step == 1 {
		copy(out, data[span.Start:])
		return result.Value(), nil
	}
	for i := range out {
		out[i] = data[span.Start+i*span.Step]
	}
	return result.Value(), nil
}

func setItem(t *object.Thread, v, key, x object.Value) error {
	m := mapOf(v)
	s, isSlice := object.AsSlice(key)
	switch _, err := m.writableMemory(); {
	case err != nil:
		return err
	case isSlice && x.IsNil():
		return object.TypeError.Errorf("mmap object doesn't support slice deletion")
	case isSlice:
		return m.setSlice(t, s, x)
	case !object.HasIndex(key):
		return object.TypeError.Errorf("mmap indices must be integer")
	}
	i, err := object.Size(t, key, object.IndexError)
	if err != nil {
		return err
	}
	return m.setByte(t, i, x)
}

func (m *memoryMap) setByte(t *object.Thread, i int, x object.Value) error {
	switch _, err := m.place(i); {
	case err != nil:
		return err
	case x.IsNil():
		return object.TypeError.Errorf("mmap doesn't support item deletion")
	case !object.HasIndex(x):
		return object.TypeError.Errorf("mmap item value must be an int")
	}
	value, err := object.Size(t, x, object.TypeError)
	b, misplaced := m.place(i)
	if err = cmp.Or(err, misplaced); err != nil {
		return err
	}
	if uint(value) > math.MaxUint8 {
		return object.ValueError.Errorf("mmap item value must be in range(0, 256)")
	}
	*b = byte(value)
	return nil
}

func (m *memoryMap) setSlice(t *object.Thread, s *object.Slice, x object.Value) error {
	span, err := s.Unpack(t)
	if err != nil {
		return err
	}
	source, err := object.BytesOf(t, x)
	data, closed := m.memory()
	switch err = cmp.Or(err, closed); {
	case err != nil:
		return err
	case span.Clip(len(data)) != len(source):
		return object.IndexError.Errorf("mmap slice assignment is wrong size")
	case span.Step == 1:
		copy(data[span.Start:], source)
		return nil
	}
	for i, b := range slices.Clone(source) {
		data[span.Start+i*span.Step] = b
	}
	return nil
}

// iterator gives bytes of length one, where subscripts give ints.
type iterator struct {
	object.Header
	source *memoryMap
	index  object.Word
}

var iteratorType = object.NewType[iterator]("mmap.iterator", object.ObjectType, 0)

func init() { iteratorType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: next}}) }

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	return (&iterator{Header: iteratorType.ObjectHeader(), source: mapOf(v)}).Value(), nil
}

func next(_ *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[iterator](v)
	data, err := it.source.memory()
	i := it.index.Load()
	if i >= len(data) {
		return object.Nil, err
	}
	it.index.Store(i + 1)
	defer runtime.KeepAlive(it)
	return object.NewBytes(data[i : i+1]).Value(), nil
}

func finder(search func(data, part []byte) int) func(*object.Thread, *memoryMap, []byte, object.Value, object.Value) (object.Value, error) {
	return func(t *object.Thread, m *memoryMap, part []byte, start, end object.Value) (object.Value, error) {
		span, err := object.NewSlice(start, end, object.None).Unpack(t)
		data, closed := m.memory()
		if err = cmp.Or(err, closed); err != nil {
			return object.Nil, err
		}
		if start.IsNone() {
			span.Start = m.position.Load()
		}
		if span.Clip(len(data)); span.Start <= span.Stop {
			if i := search(data[span.Start:span.Stop], part); i >= 0 {
				return object.Int(span.Start + i), nil
			}
		}
		return object.Int(-1), nil
	}
}

func move(_ *object.Thread, m *memoryMap, to, from, count int) (object.Value, error) {
	data, err := m.writableMemory()
	if err != nil {
		return object.Nil, err
	}
	if min(to, from, count) < 0 || len(data)-max(to, from) < count {
		return object.Nil, object.ValueError.Errorf("source, destination, or count out of range")
	}
	copy(data[to:], data[from:][:count])
	return object.None, nil
}
