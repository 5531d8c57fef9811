package integer

import (
	"encoding/binary"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
)

func isLittleEndian(order *object.Str) (bool, error) {
	if name := order.String(); name == "little" || name == "big" {
		return name == "little", nil
	}
	return false, object.ValueError.Errorf("byteorder must be either 'little' or 'big'")
}

func toBytes(t *object.Thread, v object.Value, length int, order *object.Str, signed bool) (object.Value, error) {
	little, err := isLittleEndian(order)
	switch {
	case err != nil:
		return object.Nil, err
	case length < 0:
		return object.Nil, object.ValueError.Errorf("length argument must be non-negative")
	case length > t.Runtime.MaxAlloc:
		return object.Nil, object.NoMemory()
	case !signed && object.Sign(v) < 0:
		return object.Nil, object.OverflowError.Errorf("can't convert negative int to unsigned")
	}
	result, data := object.MakeBytes(length)
	if n := v.Small(); v.IsSmall() && n >= 0 && !signed && (length >= 8 || n>>(8*length) == 0) {
		putUnsigned(data, uint64(n), little)
	} else if !arith.ToBytes(data, widen(v, &workspaces.Get(t).x), little, signed) {
		return object.Nil, object.OverflowError.Errorf("int too big to convert")
	}
	return result.Value(), nil
}

// putUnsigned writes n, which fits, over zeros.
func putUnsigned(data []byte, n uint64, little bool) {
	at, step := len(data)-1, -1
	if little {
		at, step = 0, 1
	}
	for ; n != 0; at, n = at+step, n>>8 {
		data[at] = byte(n)
	}
}

func fromBytes(t *object.Thread, cls *object.Type, source object.Value, order *object.Str, signed bool) (object.Value, error) {
	little, err := isLittleEndian(order)
	if err != nil {
		return object.Nil, err
	}
	data, err := bytesFrom(t, source)
	if err != nil {
		return object.Nil, err
	}
	if len(data) <= 16 && !signed && cls == object.IntType {
		return unsignedFrom(data, little), nil
	}
	w := workspaces.Get(t)
	arith.FromBytes(&w.result, data, little, signed)
	if cls == object.IntType {
		return w.take(), nil
	}
	return object.Call(t, cls.Value(), w.take())
}

// unsignedFrom takes up to 16 bytes.
func unsignedFrom(data []byte, little bool) object.Value {
	var padded [16]byte
	if little {
		copy(padded[:], data)
		return object.Uint128(binary.LittleEndian.Uint64(padded[8:]), binary.LittleEndian.Uint64(padded[:]))
	}
	copy(padded[len(padded)-len(data):], data)
	return object.Uint128(binary.BigEndian.Uint64(padded[:]), binary.BigEndian.Uint64(padded[8:]))
}

var nameBytes = object.Intern("__bytes__")

// bytesFrom is bytes(source), except that an int is no length.
func bytesFrom(t *object.Thread, source object.Value) (data []byte, err error) {
	if source.Is(object.BytesType) {
		return object.BytesOf(t, source)
	}
	if source.Type().Lookup(nameBytes).IsNil() && !object.HasBuffer(source) {
		if object.IsStr(source) || !object.IsIterable(source) {
			return nil, object.TypeError.Errorf("cannot convert '%s' object to bytes", source.TypeName())
		}
		if source, err = object.Iter(t, source); err != nil {
			return nil, err
		}
	}
	if source, err = object.Call(t, object.BytesType.Value(), source); err != nil {
		return nil, err
	}
	return object.BytesOf(t, source)
}
