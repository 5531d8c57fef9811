package io

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

var (
	rawBaseType      = object.NewType[stream]("_io._RawIOBase", baseType, object.Subclassable)
	bufferedBaseType = object.NewType[stream]("_io._BufferedIOBase", baseType, object.Subclassable)
	textBaseType     = object.NewType[stream]("_io._TextIOBase", baseType, object.Subclassable)
)

func init() {
	rawBaseType.Define(object.Spec{Doc: "Base class for raw binary I/O.", Members: func() []object.Member {
		missing := func(*object.Thread, []object.Value, *object.Tuple) (object.Value, error) {
			return object.Nil, object.NewException(object.NotImplementedError)
		}
		return []object.Member{
			bind.F2("read($self, size=-1, /)", rawBaseRead),
			bind.F1("readall($self, /)", rawBaseReadAll),
			bind.Raw("readinto($self, /, *args)", missing),
			bind.Raw("write($self, /, *args)", missing),
		}
	}})
	bufferedBaseType.Define(object.Spec{Doc: "Base class for buffered IO objects.", Members: func() []object.Member {
		return []object.Member{
			unsupported("detach($self, /)"), unsupported("write($self, b, /)"),
			unsupported("read($self, size=-1, /)"), unsupported("read1($self, size=-1, /)"),
			bind.F2("readinto($self, buffer, /)", readIntoBy(nameRead)),
			bind.F2("readinto1($self, buffer, /)", readIntoBy(nameRead1)),
		}
	}})
	textBaseType.Define(object.Spec{Doc: "Base class for text I/O.", Members: func() []object.Member {
		none := func(*object.Thread, object.Value) (object.Value, error) { return object.None, nil }
		return []object.Member{
			unsupported("detach($self, /)"), unsupported("write($self, s, /)"),
			unsupported("read($self, size=-1, /)"), unsupported("readline($self, size=-1, /)"),
			bind.Getter("encoding", none), bind.Getter("errors", none), bind.Getter("newlines", none),
		}
	}})
}

func rawBaseRead(t *object.Thread, self object.Value, size int) (object.Value, error) {
	if size < 0 {
		return object.CallMethod(t, self, nameReadAll)
	}
	buffer, err := object.Call(t, object.ByteArrayType.Value(), object.Int(size))
	if err != nil {
		return object.Nil, err
	}
	result, err := object.CallMethod(t, self, nameReadInto, buffer)
	if err != nil || result.IsNone() {
		return result, err
	}
	n, err := object.Size(t, result, object.ValueError)
	if err != nil {
		return object.Nil, err
	}
	data, err := object.BytesOf(t, buffer)
	if err != nil {
		return object.Nil, err
	}
	if n < 0 || n > len(data) {
		return object.Nil, object.ValueError.Errorf("readinto returned %d outside buffer size %d", n, len(data))
	}
	return object.NewBytes(data[:n]).Value(), nil
}

func rawBaseReadAll(t *object.Thread, self object.Value) (object.Value, error) {
	return readToEnd(t, self, nil, object.Int(defaultBufferSize))
}

// readToEnd appends to data what raw.read(*args) gives until it is empty or
// would block. It returns None if that leaves no data.
func readToEnd(t *object.Thread, raw object.Value, data []byte, args ...object.Value) (object.Value, error) {
	for {
		result, err := callPatiently(t, raw, nameRead, args...)
		if err != nil || result.IsNone() && len(data) == 0 {
			return result, err
		}
		piece, ok := object.AsBytes(result)
		if !ok && !result.IsNone() {
			return object.Nil, object.TypeError.Errorf("read() should return bytes")
		}
		if !ok || piece.Len() == 0 {
			return oscall.Shrunk(data, len(data)), nil
		}
		if err := object.CheckAlloc(len(data)+piece.Len(), 1); err != nil {
			return object.Nil, err
		}
		data = append(data, piece.String()...)
	}
}

func readIntoBy(read *object.Str) func(*object.Thread, object.Value, oscall.Writable) (object.Value, error) {
	return func(t *object.Thread, self object.Value, buffer oscall.Writable) (object.Value, error) {
		result, err := object.CallMethod(t, self, read, object.Int(len(buffer)))
		if err != nil {
			return object.Nil, err
		}
		data, ok := object.AsBytes(result)
		if !ok {
			return object.Nil, object.TypeError.Errorf("read() should return bytes")
		}
		if data.Len() > len(buffer) {
			return object.Nil, object.ValueError.Errorf("read() returned too much data: %d bytes requested, %d returned", len(buffer), data.Len())
		}
		return object.Int(copy(buffer, data.String())), nil
	}
}
