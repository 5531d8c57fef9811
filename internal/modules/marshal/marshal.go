// Package marshal implements the marshal module, which stores compiled code and
// the built-in values.
package marshal

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/archive"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/wire"
)

type (
	thread = object.Thread
	value  = object.Value
)

// maxDepth bounds the nesting of values.
const maxDepth = 2000

func init() {
	object.RegisterModule("marshal", func(t *thread, m *object.Module) error {
		m.Add(t,
			bind.Const("version", wire.Version),
			bind.F4("dump(value, file, version=5, /, *, allow_code=True)", dump),
			bind.F3("dumps(value, version=5, /, *, allow_code=True)", dumps),
			bind.F2("load(file, /, *, allow_code=True)", load),
			bind.F2("loads(bytes, /, *, allow_code=True)", loads),
		)
		return nil
	})
}

func dumps(t *thread, v value, version int32, allowCode bool) (value, error) {
	if err := object.Hooks.Audit(t, "marshal.dumps", v, object.Int(int(version))); err != nil {
		return object.Nil, err
	}
	w := newWriter(t, int(version), allowCode)
	defer w.release()
	if w.value(v); w.err != nil {
		return object.Nil, w.err
	}
	w.numberShared()
	return object.NewBytes(w.Buf).Value(), nil
}

func dump(t *thread, v, file value, version int32, allowCode bool) (value, error) {
	data, err := dumps(t, v, version, allowCode)
	if err != nil {
		return object.Nil, err
	}
	return object.CallMethod(t, file, object.Intern("write"), data)
}

func loads(t *thread, source value, allowCode bool) (value, error) {
	buffer, err := object.GetBuffer(t, source, object.BufferSimple)
	if err != nil {
		return object.Nil, err
	}
	defer buffer.Close(t)
	data := buffer.Contiguous()
	if _, immutable := buffer.Memory.(*object.Bytes); !immutable {
		data = slices.Clone(data)
	}
	if err := object.Hooks.Audit(t, "marshal.loads", object.AdoptBytes(data).Value()); err != nil {
		return object.Nil, err
	}
	if allowCode {
		if code := archive.Open(t, data, archive.Unknown); code != nil {
			return code.Value(), nil
		}
	}
	return read(t, wire.Reader{Data: data}, allowCode)
}

func load(t *thread, file value, allowCode bool) (value, error) {
	probe, err := object.CallMethod(t, file, object.Intern("read"), object.Int(0))
	if err != nil {
		return object.Nil, err
	}
	if !probe.IsA(object.BytesType) {
		return object.Nil, object.TypeError.Errorf("file.read() returned not bytes but %s", probe.TypeName())
	}
	if err := object.Hooks.Audit(t, "marshal.load"); err != nil {
		return object.Nil, err
	}
	return read(t, wire.Reader{Source: func(n int) ([]byte, error) { return readFile(t, file, n) }}, allowCode)
}

// maxRead bounds one read, so that a false size allocates little.
const maxRead = 1 << 20

// readFile takes no more than it needs, so that the next value can follow.
func readFile(t *thread, file value, n int) (data []byte, err error) {
	for len(data) < n {
		size := min(n-len(data), maxRead)
		buffer := object.NewByteArray(t, make([]byte, size))
		result, err := object.CallMethod(t, file, object.Intern("readinto"), buffer.Value())
		if err != nil {
			return nil, err
		}
		count, err := object.Size(t, result, object.ValueError)
		if err != nil || count <= 0 {
			return data, err
		}
		filled := buffer.Bytes()
		if count > min(size, len(filled)) {
			return nil, object.ValueError.Errorf("read() returned too much data: %d bytes requested, %d returned", size, count)
		}
		data = append(data, filled[:count]...)
	}
	return data, nil
}
