package archive

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wire"
)

var singletons = [...]struct {
	tag   byte
	value object.Value
}{
	{wire.TagNone, object.None}, {wire.TagFalse, object.False}, {wire.TagTrue, object.True},
	{wire.TagEllipsis, object.Ellipsis}, {wire.TagStopIteration, object.StopIteration.Value()},
}

// Singleton returns the value that a tag alone stands for, or Nil.
func Singleton(tag byte) object.Value {
	for _, s := range singletons {
		if s.tag == tag {
			return s.value
		}
	}
	return object.Nil
}

// SingletonTag is the inverse of Singleton.
func SingletonTag(v object.Value) (tag byte, ok bool) {
	for _, s := range singletons {
		if s.value == v {
			return s.tag, true
		}
	}
	return 0, false
}

// Scalar reads a number in binary or a singleton, and returns Nil for any other tag.
func Scalar(r *wire.Reader, tag byte) object.Value {
	switch tag {
	case wire.TagInt:
		return object.Int(r.Int32())
	case wire.TagInt64:
		return object.Int64(r.Int64())
	case wire.TagLong:
		return object.Big(r.BigInt())
	case wire.TagFloat:
		return object.Float(r.Float())
	case wire.TagComplex:
		return object.NewComplex(complex(r.Float(), r.Float()))
	}
	return Singleton(tag)
}
