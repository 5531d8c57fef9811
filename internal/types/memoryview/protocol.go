package memoryview

import "github.com/gorgon-py/gorgon/internal/object"

// The requests of the buffer protocol that constrain an export's layout.
const (
	wantsFormat        object.BufferFlags = 0x4
	wantsShape         object.BufferFlags = 0x8
	wantsStrides       object.BufferFlags = 0x10
	wantsCContiguous   object.BufferFlags = 0x20
	wantsFContiguous   object.BufferFlags = 0x40
	wantsAnyContiguous object.BufferFlags = 0x80
)

var nameBuffer, nameReleaseBuffer = object.Intern("__buffer__"), object.Intern("__release_buffer__")

func init() {
	object.BufferHooks.Plain = plainMemory
	object.BufferHooks.Type = viewType
	object.BufferHooks.View = func(_ *object.Thread, b *object.Buffer) object.Value { return adopt(b).Value() }
	object.BufferHooks.FromMethod = exportFromMethod
	object.BufferHooks.ReleaseView = releaseViewOf
}

// fromObject returns a view of any bytes-like object.
func fromObject(t *object.Thread, v object.Value, flags object.BufferFlags) (*view, error) {
	if b, ok := object.AsBytes(v); ok && v.Is(object.BytesType) && flags&object.BufferWritable == 0 {
		return newView(object.NewBuffer(v, b, true), nil), nil
	} else if v.Is(object.ByteArrayType) {
		return newView(object.NewBuffer(v, object.Unchecked[object.ByteArray](v), false), nil), nil
	}
	if m, ok := object.Cast[view](v, viewType); ok {
		if err := m.checkLive(); err != nil {
			return nil, err
		}
		return newView(&m.buffer, m.export), nil
	}
	b, err := object.GetBuffer(t, v, flags)
	if err != nil {
		return nil, err
	}
	return adopt(b), nil
}

func exportView(_ *object.Thread, v object.Value, flags object.BufferFlags) (*object.Buffer, error) {
	m := viewOf(v)
	if _, err := m.memory(); err != nil {
		return nil, err
	}
	if problem := m.refusal(flags); problem != "" {
		return nil, object.BufferError.Errorf("memoryview: %s", problem)
	}
	b := m.buffer
	b.Owner = v
	if flags&wantsShape == 0 {
		b.Shape, b.Strides = nil, nil
	}
	return &b, nil
}

func plainMemory(v object.Value, flags object.BufferFlags) ([]byte, bool) {
	m := viewOf(v)
	if m.buffer.Shape != nil || m.state.Load() == released || flags&object.BufferWritable != 0 && m.buffer.ReadOnly {
		return nil, false
	}
	data := m.buffer.Contiguous()
	return data, len(data) == m.buffer.Size
}

// refusal says why the view cannot be exported as flags ask, or is empty.
func (m *view) refusal(flags object.BufferFlags) string {
	switch {
	case flags&object.BufferWritable != 0 && m.buffer.ReadOnly:
		return "underlying buffer is not writable"
	case (flags&wantsCContiguous != 0 || flags&wantsStrides == 0) && !m.isContiguous(false):
		return "underlying buffer is not C-contiguous"
	case flags&wantsFContiguous != 0 && !m.isContiguous(true):
		return "underlying buffer is not Fortran contiguous"
	case flags&wantsAnyContiguous != 0 && !m.isContiguous(false) && !m.isContiguous(true):
		return "underlying buffer is not contiguous"
	case flags&wantsShape == 0 && flags&wantsFormat != 0:
		return "cannot cast to unsigned bytes if the format flag is present"
	}
	return ""
}

func exportFromMethod(t *object.Thread, v object.Value, flags object.BufferFlags) (*object.Buffer, error) {
	result, err := object.CallSpecial(t, v, nameBuffer, object.Int(int(flags)))
	if err != nil {
		return nil, err
	}
	if result.IsNil() || !result.Is(viewType) {
		return nil, object.TypeError.Errorf("__buffer__ returned non-memoryview object")
	}
	b, err := exportView(t, result, flags)
	if err != nil {
		return nil, err
	}
	b.Owner = v
	b.Release = func(t *object.Thread) {
		if err := endMethodExport(t, v, viewOf(result)); err != nil {
			object.Hooks.Unraisable(t, err, "Exception ignored in __release_buffer__ of "+v.TypeName(), object.Nil)
		}
	}
	return b, nil
}

// endMethodExport hands back the view that the owner's __buffer__ returned.
func endMethodExport(t *object.Thread, owner object.Value, m *view) error {
	var err error
	if method := owner.Type().Lookup(nameReleaseBuffer); !method.IsNil() && !method.Is(object.MethodDescriptorType) {
		_, err = object.CallFound(t, method, owner, m.Value())
	}
	if err == nil && m.buffer.Owner == owner {
		err = m.release(t)
	}
	return err
}

func releaseViewOf(t *object.Thread, owner, v object.Value) error {
	m, ok := object.Cast[view](v, viewType)
	switch {
	case !ok:
		return object.TypeError.Errorf("expected a memoryview object")
	case m.state.Load() == released:
		return object.ValueError.Errorf("memoryview's buffer has already been released")
	case m.buffer.Owner != owner:
		return object.ValueError.Errorf("memoryview's buffer does not point to this object")
	}
	return m.release(t)
}
