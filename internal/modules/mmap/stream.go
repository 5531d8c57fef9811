package mmap

import (
	"bytes"
	"cmp"
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func streamMethods() []object.Member {
	return []object.Member{
		bind.F2("read($self, n=None, /)", read),
		bind.F1("readline($self, /)", readLine),
		bind.F1("read_byte($self, /)", readByte),
		bind.F2("write($self, bytes, /)", write),
		bind.F2("write_byte($self, byte, /)", writeByte),
		bind.F3("seek($self, pos, whence=0, /)", seek),
		bind.F1("seekable($self, /)", func(*object.Thread, *memoryMap) (object.Value, error) { return object.True, nil }),
		bind.F1("tell($self, /)", func(_ *object.Thread, m *memoryMap) (object.Value, error) {
			_, err := m.memory()
			return object.Int(m.position.Load()), err
		}),
	}
}

// advance moves past as many of the remaining bytes as measure says, and returns
// them. Threads that share the map each get bytes of their own.
func (m *memoryMap) advance(t *object.Thread, measure func(rest []byte) (int, error)) ([]byte, error) {
	m.mutex.Lock(&t.Thread)
	defer m.mutex.Unlock()
	data, err := m.memory()
	if err != nil {
		return nil, err
	}
	position := m.position.Load()
	rest := data[min(position, len(data)):]
	n, err := measure(rest)
	if err != nil {
		return nil, err
	}
	m.position.Store(position + n)
	return rest[:n], nil
}

func read(t *object.Thread, m *memoryMap, limit object.Value) (object.Value, error) {
	if !limit.IsNone() && !object.HasIndex(limit) {
		return object.Nil, object.TypeError.Errorf("argument should be integer or None, not '%s'", limit.TypeName())
	}
	n, err := optionalSize(t, limit, -1)
	if err != nil {
		return object.Nil, err
	}
	data, err := m.advance(t, func(rest []byte) (int, error) {
		if n < 0 || n > len(rest) {
			n = len(rest)
		}
		return n, object.CheckAlloc(n, 1)
	})
	return object.NewBytes(data).Value(), err
}

func readLine(t *object.Thread, m *memoryMap) (object.Value, error) {
	data, err := m.advance(t, func(rest []byte) (int, error) {
		n := cmp.Or(bytes.IndexByte(rest, '\n')+1, len(rest))
		return n, object.CheckAlloc(n, 1)
	})
	return object.NewBytes(data).Value(), err
}

// exactly measures n bytes, or fails with a ValueError.
func exactly(n int, complaint string) func([]byte) (int, error) {
	return func(rest []byte) (int, error) {
		if n > len(rest) {
			return 0, object.ValueError.Errorf("%s out of range", complaint)
		}
		return n, nil
	}
}

func readByte(t *object.Thread, m *memoryMap) (object.Value, error) {
	data, err := m.advance(t, exactly(1, "read byte"))
	if err != nil {
		return object.Nil, err
	}
	return object.Int(int(data[0])), nil
}

func (m *memoryMap) put(t *object.Thread, source []byte, complaint string) error {
	if _, err := m.writableMemory(); err != nil {
		return err
	}
	data, err := m.advance(t, exactly(len(source), complaint))
	copy(data, source)
	return err
}

func write(t *object.Thread, m *memoryMap, source []byte) (object.Value, error) {
	return object.Int(len(source)), m.put(t, source, "data")
}

func writeByte(t *object.Thread, m *memoryMap, b int) (object.Value, error) {
	switch {
	case b < 0:
		return object.Nil, object.OverflowError.Errorf("unsigned byte integer is less than minimum")
	case b > math.MaxUint8:
		return object.Nil, object.OverflowError.Errorf("unsigned byte integer is greater than maximum")
	}
	return object.None, m.put(t, []byte{byte(b)}, "write byte")
}

func seek(t *object.Thread, m *memoryMap, distance int, whence int32) (object.Value, error) {
	m.mutex.Lock(&t.Thread)
	defer m.mutex.Unlock()
	data, err := m.memory()
	if err != nil {
		return object.Nil, err
	}
	origins := [...]int{0, m.position.Load(), len(data)}
	if uint(whence) >= uint(len(origins)) {
		return object.Nil, object.ValueError.Errorf("unknown seek type")
	}
	position := origins[whence] + distance
	if position < 0 || position > len(data) {
		return object.Nil, object.ValueError.Errorf("seek out of range")
	}
	m.position.Store(position)
	return object.Int(position), nil
}
