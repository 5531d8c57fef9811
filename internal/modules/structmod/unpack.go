package structmod

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/binfmt"
	"github.com/gorgon-py/gorgon/internal/object"
)

func unpack(t *object.Thread, f *format, buffer object.Value) (object.Value, error) {
	data, err := object.BytesOf(t, buffer)
	if err != nil {
		return object.Nil, err
	}
	if len(data) != f.Size {
		return object.Nil, structError.Errorf("unpack requires a buffer of %d bytes", f.Size)
	}
	return f.read(data)
}

func unpackFrom(t *object.Thread, f *format, buffer object.Value, offset int) (object.Value, error) {
	data, err := object.BytesOf(t, buffer)
	if err == nil {
		data, err = f.window(data, offset, "unpack_from", "not enough data to unpack", "unpacking")
	}
	if err != nil {
		return object.Nil, err
	}
	return f.read(data)
}

func (f *format) read(data []byte) (object.Value, error) {
	if f.Values > object.MaxItems {
		return object.Nil, object.NoMemory()
	}
	tuple := object.MakeTuple(f.Values)
	values, next := tuple.Items(), 0
	for n := range f.Fields {
		field, count := &f.Fields[n], 1
		switch item := data[field.Offset:]; {
		case field.Kind == binfmt.String:
			values[next] = unpackString(item[:field.Count], field.Code)
		case field.Count > 1:
			count = field.Count
			object.UnpackItems(values[next:][:count], field.Item, item, 0, int(field.Size))
		case field.Kind == binfmt.Unsigned && field.Size < 8:
			values[next] = object.SmallInt(int(field.Uint(item)))
		default:
			values[next] = object.UnpackItem(field.Item, item)
		}
		next += count
	}
	return tuple.Value(), nil
}

func unpackString(text []byte, code byte) object.Value {
	if code == 'p' && len(text) > 0 {
		text = text[1:min(1+int(text[0]), len(text))]
	}
	return object.NewBytes(text).Value()
}

type unpackIterator struct {
	object.Header
	format *format
	buffer object.Ref[object.Buffer] // nil once exhausted
	offset object.Word
}

var unpackIteratorType = object.NewType[unpackIterator]("_struct.unpack_iterator", object.ObjectType, 0)

func init() {
	unpackIteratorType.Define(object.Spec{
		Slots:   object.Slots{Iter: object.Self, Next: nextRecord},
		Members: func() []object.Member { return []object.Member{bind.F1("__length_hint__($self, /)", recordsLeft)} },
	})
}

func iterUnpack(t *object.Thread, f *format, buffer object.Value) (object.Value, error) {
	if f.Size == 0 {
		return object.Nil, structError.Errorf("cannot iteratively unpack with a struct of length 0")
	}
	b, err := object.GetBuffer(t, buffer, object.BufferSimple)
	if err != nil {
		return object.Nil, err
	}
	if b.Size%f.Size != 0 {
		b.Close(t)
		return object.Nil, structError.Errorf("iterative unpacking requires a buffer of a multiple of %d bytes", f.Size)
	}
	return (&unpackIterator{Header: unpackIteratorType.ObjectHeader(), format: f, buffer: object.RefOf(b)}).Value(), nil
}

func nextRecord(t *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[unpackIterator](v)
	b, offset := it.buffer.Load(), it.offset.Load()
	if b == nil {
		return object.Nil, nil
	}
	if data := b.Contiguous(); len(data)-offset >= it.format.Size {
		it.offset.Store(offset + it.format.Size)
		return it.format.read(data[offset:])
	}
	if it.buffer.CompareAndSwap(b, nil) {
		b.Close(t)
	}
	return object.Nil, nil
}

func recordsLeft(_ *object.Thread, it *unpackIterator) (object.Value, error) {
	b := it.buffer.Load()
	if b == nil {
		return object.Int(0), nil
	}
	return object.Int((b.Size - it.offset.Load()) / it.format.Size), nil
}
