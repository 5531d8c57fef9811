package object

// BufferFlags are the flags of PEP 688's __buffer__.
type BufferFlags int

// The flags that Gorgon's own exporters look at.
const (
	BufferSimple   BufferFlags = 0
	BufferWritable BufferFlags = 0x1
	BufferFullRO   BufferFlags = 0x11c
)

// Memory is storage that can be exported. It may be resized at any time, as an
// export never blocks that, so users ask again and check bounds on each access.
type Memory interface {
	// Bytes returns the storage as it is now.
	Bytes() []byte
}

// Buffer is an export of an object's memory.
type Buffer struct {
	Memory   Memory
	Owner    Value
	ReadOnly bool
	// Offset is where the first item starts, and Size is the bytes of all items.
	Offset, Size int
	Format       string
	ItemSize     int
	// Shape and Strides are nil for contiguous items in one dimension.
	Shape, Strides []int
	// Release, if set, ends the export.
	Release func(t *Thread)
}

// NewBuffer exports all of memory as unsigned bytes.
func NewBuffer(owner Value, memory Memory, readOnly bool) *Buffer {
	return &Buffer{Memory: memory, Owner: owner, ReadOnly: readOnly, Size: len(memory.Bytes()), Format: "B", ItemSize: 1}
}

// BufferHooks connect __buffer__ methods to memoryview, whose package sets them.
var BufferHooks struct {
	// Type is memoryview.
	Type *Type
	// ReleaseView releases view, which must be a memoryview of owner.
	ReleaseView func(t *Thread, owner, view Value) error
	// View returns a memoryview of an export.
	View func(t *Thread, b *Buffer) Value
	// Plain returns the memory of a view that is live and simple, without an export.
	Plain func(view Value, flags BufferFlags) (_ []byte, ok bool)
	// FromMethod exports v through the __buffer__ that its class defines.
	FromMethod func(t *Thread, v Value, flags BufferFlags) (*Buffer, error)
}

func dispatchBuffer(t *Thread, v Value, flags BufferFlags) (*Buffer, error) {
	return BufferHooks.FromMethod(t, v, flags)
}

func wrapBuffer(t *Thread, export func(*Thread, Value, BufferFlags) (*Buffer, error), a []Value) (Value, error) {
	flags, err := Size(t, a[1], OverflowError)
	if err != nil {
		return Nil, err
	}
	b, err := export(t, a[0], BufferFlags(flags))
	if err != nil {
		return Nil, err
	}
	return BufferHooks.View(t, b), nil
}

// HasBuffer reports whether v is bytes-like.
func HasBuffer(v Value) bool { return v.Type().Slots().Buffer != nil }

// GetBuffer exports v's memory. With BufferSimple or BufferWritable alone, the
// exporter must give contiguous memory or an error.
func GetBuffer(t *Thread, v Value, flags BufferFlags) (*Buffer, error) {
	export := v.Type().Slots().Buffer
	if export == nil {
		return nil, TypeError.Errorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	b, err := export(t, v, flags)
	if err == nil && b.ReadOnly && flags&BufferWritable != 0 {
		b.Close(t)
		return nil, BufferError.Errorf("Object is not writable.")
	}
	return b, err
}

// Close ends the export.
func (b *Buffer) Close(t *Thread) {
	if b.Release != nil {
		b.Release(t)
	}
}

// Contiguous returns the items of a contiguous export, cut short if the owner has shrunk.
func (b *Buffer) Contiguous() []byte {
	data := b.Memory.Bytes()
	end := min(b.Offset+b.Size, len(data))
	return data[min(b.Offset, end):end:end]
}

// BytesOf returns the memory of a bytes-like object, to be read only.
func BytesOf(t *Thread, v Value) ([]byte, error) {
	if v.hasShape(&bytesType.root) {
		return (*Bytes)(v.p).Bytes(), nil
	}
	return contiguousMemory(t, v, BufferSimple)
}

// WritableBytesOf returns the memory of a mutable bytes-like object.
func WritableBytesOf(t *Thread, v Value) ([]byte, error) {
	return contiguousMemory(t, v, BufferWritable)
}

func contiguousMemory(t *Thread, v Value, flags BufferFlags) ([]byte, error) {
	if v.Is(ByteArrayType) {
		return (*ByteArray)(v.p).Bytes(), nil
	} else if v.Type() == BufferHooks.Type {
		if data, ok := BufferHooks.Plain(v, flags); ok {
			return data, nil
		}
	}
	b, err := GetBuffer(t, v, flags)
	if err != nil {
		return nil, err
	}
	defer b.Close(t)
	return b.Contiguous(), nil
}
