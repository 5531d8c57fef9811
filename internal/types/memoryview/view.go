// Package memoryview implements memoryview, and connects the buffer protocol's
// Python methods to it.
//
// A view never stops its owner from being resized. It asks for the owner's
// memory on each access, and raises BufferError if that has become too short.
package memoryview

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

// view is immutable, apart from its state.
type view struct {
	object.Header
	buffer object.Buffer
	item   binfmt.Item // zero if the format is not one that a view can unpack
	// count and stride describe the first dimension.
	count, stride int
	export        *export // nil if the owner need not hear of the release
	// state is released, or else how many operations forbid a release.
	state atomic.Int64
	hash  object.Word
}

const released = -1

// export counts the unreleased views that share one export of the owner.
type export struct {
	views atomic.Int64
	end   func(*object.Thread)
}

var viewType = object.NewType[view]("memoryview", object.ObjectType, object.WeakRefable|object.MatchSequence)

func viewOf(v object.Value) *view { return object.Unchecked[view](v) }

func newView(b *object.Buffer, shared *export) *view {
	m := object.NewPlain[view](viewType)
	m.buffer, m.item, m.export = *b, itemOf(b.Format), shared
	m.buffer.Release = nil
	if int(m.item.Size) != b.ItemSize {
		m.item = binfmt.Item{}
	}
	if b.Shape == nil {
		m.count, m.stride = b.Size/b.ItemSize, b.ItemSize
	} else if len(b.Shape) > 0 {
		m.count, m.stride = b.Shape[0], b.Strides[0]
	}
	if shared != nil {
		shared.views.Add(1)
	}
	return m
}

func itemOf(format string) binfmt.Item {
	if format = strings.TrimPrefix(format, "@"); len(format) == 1 {
		if item, ok := binfmt.Native(format[0]); ok && (format == "B" || !strings.ContainsAny(format, "FDspx")) {
			return item
		}
	}
	return binfmt.Item{}
}

// adopt returns the first view of an export.
func adopt(b *object.Buffer) *view {
	if b.Release == nil {
		return newView(b, nil)
	}
	return newView(b, &export{end: b.Release})
}

func (m *view) checkLive() error {
	if m.state.Load() == released {
		return object.ValueError.Errorf("operation forbidden on released memoryview object")
	}
	return nil
}

func (m *view) release(t *object.Thread) error {
	if !m.state.CompareAndSwap(0, released) {
		if pins := m.state.Load(); pins > 0 {
			return object.BufferError.Errorf("memoryview has %d exported buffer%s", pins, object.Plural(int(pins)))
		}
		return nil
	}
	if m.export != nil && m.export.views.Add(-1) == 0 {
		m.export.end(t)
	}
	return nil
}

// pinned runs Python code that must not release the view.
func (m *view) pinned(run func() error) error {
	for {
		if pins := m.state.Load(); pins == released {
			return m.checkLive()
		} else if m.state.CompareAndSwap(pins, pins+1) {
			defer m.state.Add(-1)
			return run()
		}
	}
}

func (m *view) ndim() int {
	if m.buffer.Shape == nil {
		return 1
	}
	return len(m.buffer.Shape)
}

func (m *view) dimensions() (shape, strides []int) {
	if m.buffer.Shape == nil {
		return []int{m.count}, []int{m.stride}
	}
	return m.buffer.Shape, m.buffer.Strides
}

// axes returns the dimensions from the slowest to the fastest, in C's or Fortran's order.
func (m *view) axes(fortran bool) (shape, strides []int) {
	shape, strides = m.dimensions()
	if fortran {
		shape, strides = slices.Clone(shape), slices.Clone(strides)
		slices.Reverse(shape)
		slices.Reverse(strides)
	}
	return shape, strides
}

func (m *view) isContiguous(fortran bool) bool {
	if m.buffer.Shape == nil || m.buffer.Size == 0 && m.ndim() > 1 {
		return true
	}
	shape, strides := m.axes(fortran)
	size := m.buffer.ItemSize
	for i, n := range slices.Backward(shape) {
		if n != 1 && strides[i] != size {
			return false
		}
		size *= n
	}
	return true
}

// memory returns the owner's memory, having checked that every item lies within it.
func (m *view) memory() ([]byte, error) {
	if err := m.checkLive(); err != nil {
		return nil, err
	}
	b := &m.buffer
	data, end := b.Memory.Bytes(), b.Offset+b.Size
	if b.Shape != nil {
		end = b.Offset + b.ItemSize
		for i, n := range b.Shape {
			end += (n - 1) * max(b.Strides[i], 0)
		}
	}
	if b.Size > 0 && end > len(data) {
		return nil, object.BufferError.Errorf("memoryview: the underlying buffer has shrunk")
	}
	return data, nil
}

// eachOffset visits the offset of every item. There are at most maxDimensions levels.
func eachOffset(offset int, shape, strides []int, visit func(offset int)) {
	if len(shape) == 0 {
		visit(offset)
		return
	}
	for i := range shape[0] {
		eachOffset(offset+i*strides[0], shape[1:], strides[1:], visit)
	}
}

// flat returns the items in order. The result may be the owner's own memory.
func (m *view) flat(fortran bool) ([]byte, error) {
	data, err := m.memory()
	b := &m.buffer
	if err != nil || b.Size == 0 {
		return nil, err
	}
	if m.isContiguous(fortran) {
		return data[b.Offset:][:b.Size], nil
	}
	out := make([]byte, 0, b.Size)
	shape, strides := m.axes(fortran)
	eachOffset(b.Offset, shape, strides, func(offset int) { out = append(out, data[offset:][:b.ItemSize]...) })
	return out, nil
}
