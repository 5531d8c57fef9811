package io

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// What machine code can do with no frame to a stream in memory that its thread owns.

func init() {
	ops.AddFrameless("_io.StringIO.write", 2, ops.Frameless{Advances: true, Func: func(t *object.Thread, self, text, _, _ object.Value) object.Value {
		s := object.Unchecked[stringIO](self)
		if self.Type() != stringIOType || !text.Is(object.StrType) || !s.takesQuietly(t, len(object.Unchecked[object.Str](text).String())) {
			return object.Nil
		}
		return ops.UnlessFailed(stringIOWrite(t, s, text))
	}})
	ops.AddFrameless("_io.BytesIO.write", 2, ops.Frameless{Advances: true, Func: func(t *object.Thread, self, data, _, _ object.Value) object.Value {
		b := object.Unchecked[bytesIO](self)
		if self.Type() != bytesIOType || !data.Is(object.BytesType) || !b.takesQuietly(t, object.Unchecked[object.Bytes](data).Len()) {
			return object.Nil
		}
		return ops.UnlessFailed(bytesIOWrite(t, b, object.Unchecked[object.Bytes](data).Bytes()))
	}})
	ops.AddFrameless("_io.BytesIO.read", 2, ops.Frameless{Advances: true, Returns: object.BytesType, Func: func(t *object.Thread, self, size, _, _ object.Value) object.Value {
		b := object.Unchecked[bytesIO](self)
		if self.Type() != bytesIOType || !size.IsSmall() || !t.MayWrite(&b.lock) {
			return object.Nil
		}
		return ops.UnlessFailed(bytesIORead(t, b, limit(size.Small())))
	}})
}

// takesQuietly reports whether t can write so many bytes without waiting, or asking a memory limit.
func (m *memoryStream) takesQuietly(t *object.Thread, size int) bool {
	const mostGrowth = 8 // by line endings, and as code points
	return t.MayWrite(&m.lock) && max(m.position, size) < object.LargeAlloc/(2*mostGrowth)
}
