package memoryview

import (
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

const maxDimensions = 64

func cast(t *object.Thread, m *view, format *object.Str, shapeValue object.Value) (object.Value, error) {
	if err := m.checkCastable(shapeValue); err != nil {
		return object.Nil, err
	}
	b, item := m.buffer, itemOf(format.String())
	switch {
	case item.Kind == 0:
		return object.Nil, object.ValueError.Errorf("memoryview: destination format must be a native single character format prefixed with an optional '@'")
	case !isByteItem(item) && !isByteItem(m.item):
		return object.Nil, object.TypeError.Errorf("memoryview: cannot cast between two non-byte formats")
	case b.Size%int(item.Size) != 0:
		return object.Nil, object.TypeError.Errorf("memoryview: length is not a multiple of itemsize")
	}
	b.Format, b.ItemSize, b.Shape, b.Strides = format.String(), int(item.Size), nil, nil
	if !shapeValue.IsNil() {
		if err := m.reshape(t, &b, shapeValue); err != nil {
			return object.Nil, err
		}
	}
	return newView(&b, m.export).Value(), nil
}

func (m *view) checkCastable(shape object.Value) error {
	switch {
	case m.state.Load() == released:
		return m.checkLive()
	case !m.isContiguous(false):
		return object.TypeError.Errorf("memoryview: casts are restricted to C-contiguous views")
	case (!shape.IsNil() || m.ndim() != 1) && m.buffer.Size == 0:
		return object.TypeError.Errorf("memoryview: cannot cast view with zeros in shape or strides")
	case !shape.IsNil() && !shape.IsA(object.ListType) && !shape.IsA(object.TupleType):
		return object.TypeError.Errorf("shape must be a list or a tuple")
	}
	return nil
}

func (m *view) reshape(t *object.Thread, b *object.Buffer, shapeValue object.Value) error {
	extents, err := object.Collect(t, shapeValue)
	switch {
	case err != nil:
		return err
	case len(extents) > maxDimensions:
		return object.ValueError.Errorf("memoryview: number of dimensions must not exceed %d", maxDimensions)
	case len(extents) != 1 && m.ndim() != 1:
		return object.TypeError.Errorf("memoryview: cast must be 1D -> ND or ND -> 1D")
	}
	b.Shape, b.Strides = make([]int, len(extents)), make([]int, len(extents))
	size := b.ItemSize
	for i, extent := range slices.Backward(extents) {
		n, err := castExtent(t, extent, size)
		if err != nil {
			return err
		}
		b.Shape[i], b.Strides[i], size = n, size, size*n
	}
	if size != b.Size {
		return object.TypeError.Errorf("memoryview: product(shape) * itemsize != buffer size")
	}
	return nil
}

func castExtent(t *object.Thread, extent object.Value, stride int) (int, error) {
	if !object.IsInt(extent) {
		return 0, object.TypeError.Errorf("memoryview.cast(): elements of shape must be integers")
	}
	n, err := object.Size(t, extent, object.OverflowError)
	switch {
	case err != nil:
		return 0, err
	case n <= 0:
		return 0, object.ValueError.Errorf("memoryview.cast(): elements of shape must be integers > 0")
	case n > math.MaxInt/stride:
		return 0, object.ValueError.Errorf("memoryview.cast(): product(shape) > SSIZE_MAX")
	}
	return n, nil
}
