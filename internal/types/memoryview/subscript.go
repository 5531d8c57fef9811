package memoryview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func zeroDimIndexing() error { return object.TypeError.Errorf("invalid indexing of 0-dim memory") }

func (m *view) checkFormat() error {
	if m.item.Kind == 0 {
		return object.NotImplementedError.Errorf("memoryview: format %s not supported", m.buffer.Format)
	}
	return nil
}

// itemAt returns the memory of the item at an offset.
func (m *view) itemAt(offset int) ([]byte, error) {
	data, err := m.memory()
	if err == nil {
		err = m.checkFormat()
	}
	if err != nil {
		return nil, err
	}
	return data[offset:], nil
}

func (m *view) unpack(offset int) (object.Value, error) {
	data, err := m.itemAt(offset)
	if err != nil {
		return object.Nil, err
	}
	return object.UnpackItem(m.item, data), nil
}

// step returns how far an index moves along one dimension.
func step(t *object.Thread, key object.Value, dimension, count, stride int) (int, error) {
	i, err := object.Size(t, key, object.IndexError)
	if i < 0 {
		i += count
	}
	if err == nil && uint(i) >= uint(count) {
		err = object.IndexError.Errorf("index out of bounds on dimension %d", dimension+1)
	}
	return i * stride, err
}

func allAre(items []object.Value, test func(object.Value) bool) bool {
	return !slices.ContainsFunc(items, func(v object.Value) bool { return !test(v) })
}

func isSlice(v object.Value) bool { return v.Is(object.SliceType) }

// locate returns the offset of the item that key names. tooFew and sliced are
// the errors for a single index into several dimensions, and for a tuple of slices.
func (m *view) locate(t *object.Thread, key object.Value, tooFew, sliced string) (int, error) {
	if m.ndim() == 1 && object.HasIndex(key) {
		offset, err := step(t, key, 0, m.count, m.stride)
		return m.buffer.Offset + offset, err
	}
	tuple, isTuple := object.AsTuple(key)
	switch {
	case m.ndim() == 0 && (key == object.Ellipsis || isTuple && tuple.Len() == 0):
		return m.buffer.Offset, nil
	case m.ndim() == 0:
		return 0, zeroDimIndexing()
	case object.HasIndex(key):
		return 0, object.NotImplementedError.Errorf("%s", tooFew)
	case isTuple && allAre(tuple.Items(), object.HasIndex):
		return m.locateTuple(t, tuple.Items())
	case isSlice(key) || isTuple && allAre(tuple.Items(), isSlice):
		return 0, object.NotImplementedError.Errorf("%s", sliced)
	}
	return 0, object.TypeError.Errorf("memoryview: invalid slice key")
}

const (
	noSubViews      = "sub-views are not implemented"
	noMultiSubViews = "multi-dimensional " + noSubViews
)

func (m *view) locateTuple(t *object.Thread, keys []object.Value) (int, error) {
	shape, strides := m.dimensions()
	if len(keys) < len(shape) {
		return 0, object.NotImplementedError.Errorf(noSubViews)
	} else if len(keys) > len(shape) {
		return 0, object.TypeError.Errorf("cannot index %d-dimension view with %d-element tuple", len(shape), len(keys))
	}
	offset := m.buffer.Offset
	for i, key := range keys {
		moved, err := step(t, key, i, shape[i], strides[i])
		if err != nil {
			return 0, err
		}
		offset += moved
	}
	return offset, nil
}

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	m := viewOf(v)
	if err := m.checkLive(); err != nil {
		return object.Nil, err
	}
	if s, ok := object.AsSlice(key); ok && m.ndim() > 0 {
		b, err := m.slice(t, s)
		if err != nil {
			return object.Nil, err
		}
		return newView(&b, m.export).Value(), nil
	}
	if key == object.Ellipsis && m.ndim() == 0 {
		return v, nil
	}
	offset, err := m.locate(t, key, noMultiSubViews, "multi-dimensional slicing is not implemented")
	if err != nil {
		return object.Nil, err
	}
	return m.unpack(offset)
}

// slice selects from the first dimension.
func (m *view) slice(t *object.Thread, s *object.Slice) (object.Buffer, error) {
	b := m.buffer
	span, err := s.Unpack(t)
	if err != nil {
		return b, err
	}
	n := span.Clip(m.count)
	if n > 0 {
		b.Offset += span.Start * m.stride
	}
	if b.Shape == nil && span.Step == 1 {
		b.Size = n * b.ItemSize
		return b, nil
	}
	shape, strides := m.dimensions()
	b.Size = b.Size / max(m.count, 1) * n
	b.Shape, b.Strides = append([]int{n}, shape[1:]...), append([]int{m.stride * span.Step}, strides[1:]...)
	return b, nil
}

func setItem(t *object.Thread, v, key, x object.Value) error {
	m := viewOf(v)
	switch err := m.checkLive(); {
	case err != nil:
		return err
	case m.buffer.ReadOnly:
		return object.TypeError.Errorf("cannot modify read-only memory")
	case x.IsNil():
		return object.TypeError.Errorf("cannot delete memory")
	}
	if s, ok := object.AsSlice(key); ok && m.ndim() == 1 {
		return m.assignSlice(t, s, x)
	}
	offset, err := m.locate(t, key, noSubViews, "memoryview slice assignments are currently restricted to ndim = 1")
	if err = cmp.Or(err, m.checkFormat()); err != nil {
		return err
	}
	word, err := m.encode(t, x)
	if err != nil {
		return err
	}
	data, err := m.itemAt(offset)
	if err == nil {
		m.item.PutUint(data, word)
	}
	return err
}

// encode converts x to an item, which may run Python code.
func (m *view) encode(t *object.Thread, x object.Value) (uint64, error) {
	word, fits, err := itemBits(t, m.item, x)
	switch {
	case err == nil && fits:
		return word, nil
	case object.ErrorIs(err, object.TypeError):
		return 0, object.TypeError.Errorf("memoryview: invalid type for format '%c'", m.item.Code)
	case err == nil || object.ErrorIs(err, object.OverflowError) || object.ErrorIs(err, object.ValueError):
		return 0, object.ValueError.Errorf("memoryview: invalid value for format '%c'", m.item.Code)
	}
	return 0, err
}

func itemBits(t *object.Thread, item binfmt.Item, x object.Value) (word uint64, fits bool, err error) {
	switch item.Kind {
	case binfmt.Float:
		f, err := object.ToFloat(t, x)
		word, fits = item.FloatBits(f)
		return word, fits || item.Code == 'f', err
	case binfmt.Bool:
		truth, err := object.Truth(t, x)
		if truth {
			word = 1
		}
		return word, true, err
	case binfmt.Char:
		b, ok := object.AsBytes(x)
		if !ok {
			return 0, false, object.TypeError.Errorf("expected bytes")
		} else if b.Len() != 1 {
			return 0, false, nil
		}
		return uint64(b.Bytes()[0]), true, nil
	}
	if x, err = object.Index(t, x); err == nil {
		word, fits = object.IntItemBits(item, x)
	}
	return word, fits, err
}

func (m *view) assignSlice(t *object.Thread, s *object.Slice, x object.Value) error {
	source, err := fromObject(t, x, object.BufferFullRO)
	if err != nil {
		return err
	}
	b, err := m.slice(t, s)
	if err = cmp.Or(err, m.checkLive()); err == nil {
		err = newView(&b, nil).copyFrom(source)
	}
	return cmp.Or(err, source.release(t))
}

func (m *view) copyFrom(source *view) error {
	format := func(m *view) string { return strings.TrimPrefix(m.buffer.Format, "@") }
	if source.ndim() != 1 || source.count != m.count || format(source) != format(m) || source.buffer.Size != m.buffer.Size {
		return object.ValueError.Errorf("memoryview assignment: lvalue and rvalue have different structures")
	}
	items, err := source.flat(false)
	data, ownErr := m.memory()
	if err = cmp.Or(err, ownErr); err != nil || m.count == 0 {
		return err
	}
	if m.isContiguous(false) {
		copy(data[m.buffer.Offset:], items)
		return nil
	}
	items = slices.Clone(items) // the two may overlap
	for i, size := 0, m.buffer.ItemSize; i < m.count; i++ {
		copy(data[m.buffer.Offset+i*m.stride:], items[i*size:][:size])
	}
	return nil
}
