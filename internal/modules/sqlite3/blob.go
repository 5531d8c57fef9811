package sqlite3

import (
	"io"
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sqlite"
)

type blob struct {
	object.Header
	connection *connection
	session    *session
	value      *sqlite.Blob
	size       int
	position   int // under the session's lock
}

var blobType = object.NewType[blob]("sqlite3.Blob", object.ObjectType, object.WeakRefable|object.MappingOnly|object.WatchesItself)

func init() {
	blobType.Define(object.Spec{
		Slots: object.Slots{
			Len: blobLen, GetItem: blobItem, SetItem: setBlobItem, Finalize: finalizeBlob,
			Traverse: func(v object.Value, visit func(object.Value)) { visit(object.Unchecked[blob](v).connection.Value()) },
		},
		Members: func() []object.Member {
			return []object.Member{
				bind.F1("close($self, /)", closeBlob),
				bind.F2("read($self, length=-1, /)", readBlob),
				bind.F2("write($self, data, /)", writeBlob),
				bind.F3("seek($self, offset, origin=0, /)", seekBlob),
				bind.F1("tell($self, /)", func(t *object.Thread, b *blob) (object.Value, error) {
					return b.use(t, func() (object.Value, error) { return object.Int(b.position), nil })
				}),
				bind.F1("__enter__($self, /)", func(t *object.Thread, b *blob) (object.Value, error) {
					return b.use(t, func() (object.Value, error) { return b.Value(), nil })
				}),
				bind.F4("__exit__($self, type, val, tb, /)", func(t *object.Thread, b *blob, _, _, _ object.Value) (object.Value, error) {
					return b.use(t, func() (object.Value, error) { return object.False, b.close(t) })
				}),
			}
		},
	})
}

func openBlob(t *object.Thread, c *connection, table, column cText, rowID object.Value, readOnly bool, schema cText) (object.Value, error) {
	id, err := object.Size(t, rowID, object.OverflowError)
	if err != nil {
		return object.Nil, err
	}
	s, err := c.enter(t)
	if err != nil {
		return object.Nil, err
	}
	defer s.leave(t)
	var value *sqlite.Blob
	if err := s.try(t, func() (err error) {
		value, err = s.db.OpenBlob(string(schema), string(table), string(column), int64(id), !readOnly)
		return err
	}); err != nil {
		return object.Nil, err
	}
	b := object.New[blob](t, blobType)
	b.connection, b.session, b.value, b.size = c, s, value, value.Len()
	t.WatchLifetime(b.Value())
	return b.Value(), nil
}

func (b *blob) use(t *object.Thread, operation func() (object.Value, error)) (object.Value, error) {
	if err := b.session.enter(t); err != nil {
		return object.Nil, err
	}
	defer b.session.leave(t)
	if b.value.Closed() {
		return object.Nil, programmingError.Errorf("Cannot operate on a closed blob.")
	}
	return operation()
}

func (b *blob) close(t *object.Thread) (err error) {
	t.UnwatchLifetime(b.Value())
	b.session.wait(t, func() { err = b.value.Close() })
	return raise(t, err)
}

func closeBlob(t *object.Thread, b *blob) (object.Value, error) {
	if err := b.session.enter(t); err != nil {
		return object.Nil, err
	}
	defer b.session.leave(t)
	return object.None, b.close(t)
}

func finalizeBlob(t *object.Thread, v object.Value) error {
	b := object.Unchecked[blob](v)
	b.session.adopt(t, &orphan{blob: b.value})
	return nil
}

// transfer reads or writes. No other code runs meanwhile, which could close the blob.
func (b *blob) transfer(t *object.Thread, move func([]byte, int) error, data []byte, offset int) (err error) {
	b.session.wait(t, func() { err = move(data, offset) })
	return raise(t, err)
}

func readBlob(t *object.Thread, b *blob, length int32) (object.Value, error) {
	return b.use(t, func() (object.Value, error) {
		size := b.size - b.position
		if length >= 0 {
			size = min(size, int(length))
		}
		result, data := object.MakeBytes(size)
		if err := b.transfer(t, b.value.Read, data, b.position); err != nil {
			return object.Nil, err
		}
		b.position += size
		return result.Value(), nil
	})
}

func writeBlob(t *object.Thread, b *blob, data []byte) (object.Value, error) {
	return b.use(t, func() (object.Value, error) {
		if len(data) > b.size-b.position {
			return object.Nil, object.ValueError.Errorf("data longer than blob length")
		} else if err := b.transfer(t, b.value.Write, data, b.position); err != nil {
			return object.Nil, err
		}
		b.position += len(data)
		return object.None, nil
	})
}

func seekBlob(t *object.Thread, b *blob, offset, origin int32) (object.Value, error) {
	return b.use(t, func() (object.Value, error) {
		if origin < io.SeekStart || origin > io.SeekEnd {
			return object.Nil, object.ValueError.Errorf("'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END")
		}
		position := [...]int{0, b.position, b.size}[origin] + int(offset)
		if position > math.MaxInt32 {
			return object.Nil, object.OverflowError.Errorf("seek offset results in overflow")
		} else if position < 0 || position > b.size {
			return object.Nil, object.ValueError.Errorf("offset out of blob range")
		}
		b.position = position
		return object.None, nil
	})
}

func blobLen(t *object.Thread, v object.Value) (int, error) {
	b := object.Unchecked[blob](v)
	_, err := b.use(t, func() (object.Value, error) { return object.None, nil })
	return b.size, err
}

// A selection is the bytes that a subscript names.
type selection struct {
	object.Span
	count   int
	isSlice bool
}

func (b *blob) selection(t *object.Thread, key object.Value) (s selection, err error) {
	if _, err := blobLen(t, b.Value()); err != nil {
		return s, err
	} else if slice, ok := object.AsSlice(key); ok {
		if s.Span, err = slice.Unpack(t); err == nil {
			s.count, s.isSlice = s.Clip(b.size), true
		}
		return s, err
	} else if !object.HasIndex(key) {
		return s, object.TypeError.Errorf("Blob indices must be integers")
	}
	i, err := object.Size(t, key, object.IndexError)
	if i < 0 {
		i += b.size
	}
	if err == nil && (i < 0 || i >= b.size) {
		err = object.IndexError.Errorf("Blob index out of range")
	}
	return selection{Span: object.Span{Start: i, Step: 1}, count: 1}, err
}

// cover reads the shortest range that holds s.
func (b *blob) cover(t *object.Thread, s selection) (data []byte, offset int, err error) {
	if s.count == 0 {
		return nil, 0, nil
	}
	last := s.Start + (s.count-1)*s.Step
	offset = min(s.Start, last)
	data = make([]byte, max(s.Start, last)+1-offset)
	return data, offset, b.transfer(t, b.value.Read, data, offset)
}

func blobItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	b := object.Unchecked[blob](v)
	s, err := b.selection(t, key)
	if err != nil {
		return object.Nil, err
	}
	return b.use(t, func() (object.Value, error) {
		data, offset, err := b.cover(t, s)
		if err != nil {
			return object.Nil, err
		} else if !s.isSlice {
			return object.Int(int(data[0])), nil
		}
		result, picked := object.MakeBytes(s.count)
		for i := range picked {
			picked[i] = data[s.Start-offset+i*s.Step]
		}
		return result.Value(), nil
	})
}

func replacementBytes(t *object.Thread, s selection, x object.Value) ([]byte, error) {
	switch {
	case x.IsNil() && s.isSlice:
		return nil, object.TypeError.Errorf("Blob doesn't support slice deletion")
	case x.IsNil():
		return nil, object.TypeError.Errorf("Blob doesn't support item deletion")
	case s.isSlice:
		data, err := object.BytesOf(t, x)
		if err == nil && len(data) != s.count {
			err = object.IndexError.Errorf("Blob slice assignment is wrong size")
		}
		return data, err
	}
	n, err := object.Size(t, x, nil)
	if err == nil && (n < 0 || n > math.MaxUint8) {
		err = object.ValueError.Errorf("byte must be in range(0, 256)")
	}
	return []byte{byte(n)}, err
}

func setBlobItem(t *object.Thread, v, key, x object.Value) error {
	b := object.Unchecked[blob](v)
	s, err := b.selection(t, key)
	if err != nil {
		return err
	}
	replacement, err := replacementBytes(t, s, x)
	if err != nil || s.count == 0 {
		return err
	}
	_, err = b.use(t, func() (object.Value, error) {
		data, offset, err := b.cover(t, s)
		if err != nil {
			return object.Nil, err
		}
		for i, c := range replacement {
			data[s.Start-offset+i*s.Step] = c
		}
		return object.None, b.transfer(t, b.value.Write, data, offset)
	})
	return err
}
