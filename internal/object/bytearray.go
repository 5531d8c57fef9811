package object

import "unsafe"

// ByteArray is a bytearray. Writers hold Lock, and so do readers that need the
// content as it was at one moment. Any other reader still stays in bounds.
type ByteArray struct {
	Header
	Lock  Lock
	store Ref[byteStore] // nil until there is content
}

type byteStore struct {
	room   []byte // never reassigned
	length Word
}

// Where machine code finds a bytearray's content.
const (
	ByteArrayStoreOffset  = unsafe.Offsetof(ByteArray{}.store)
	ByteStoreDataOffset   = unsafe.Offsetof(byteStore{}.room)
	ByteStoreLengthOffset = unsafe.Offsetof(byteStore{}.length)
)

// ByteArrayType is bytearray.
var ByteArrayType = NewType[ByteArray]("bytearray", ObjectType, Subclassable|MatchSelf)

// MakeByteArray returns a bytearray of size zeros, and its memory.
func MakeByteArray(t *Thread, size int) (*ByteArray, []byte) {
	s := newByteStore(size, size)
	return &ByteArray{ByteArrayType.ObjectHeader(), t.NewLock(), RefOf(s)}, s.room[:size]
}

// newByteStore makes one allocation that the collector does not scan, as it points only into itself.
func newByteStore(length, capacity int) *byteStore {
	const header = int(unsafe.Sizeof(byteStore{}))
	capacity = (capacity + 16) &^ 15
	p := allocBytes(header + capacity)
	s := (*byteStore)(p)
	*s = byteStore{unsafe.Slice((*byte)(unsafe.Add(p, header)), capacity), WordOf(length)}
	return s
}

// NewByteArray returns a bytearray holding a copy of data.
func NewByteArray(t *Thread, data []byte) *ByteArray {
	a, room := MakeByteArray(t, len(data))
	copy(room, data)
	return a
}

// AsByteArray returns v if it is a bytearray or an instance of a subclass.
func AsByteArray(v Value) (*ByteArray, bool) { return Cast[ByteArray](v, ByteArrayType) }

// Bytes returns the content as it is now.
func (a *ByteArray) Bytes() []byte {
	s := a.store.Load()
	if s == nil {
		return nil
	}
	n := s.length.Load()
	return s.room[:n:n]
}

// Capacity returns the size that the content can reach without moving.
func (a *ByteArray) Capacity() int {
	if s := a.store.Load(); s != nil {
		return len(s.room)
	}
	return 0
}

// Peek returns the byte with index i, which may count from the end, or -1.
// A byte cannot tear, so the race with writers is harmless.
//
//go:norace
func (a *ByteArray) Peek(i int) int {
	data := a.Bytes()
	if i < 0 {
		i += len(data)
	}
	if uint(i) >= uint(len(data)) {
		return -1
	}
	return int(data[i])
}

// LockedResize changes the length and returns the content, whose new bytes are
// arbitrary. The caller holds Lock and has checked the size.
func (a *ByteArray) LockedResize(size int) []byte {
	const smallRoom = 256
	s := a.store.Load()
	if s != nil && size <= len(s.room) && (size >= len(s.room)/4 || len(s.room) <= smallRoom) {
		s.length.Store(size)
		return s.room[:size]
	}
	old, capacity := a.Bytes(), size
	if size > len(old) {
		capacity = max(size, len(old)+len(old)/2+16)
	}
	s = newByteStore(size, capacity)
	copy(s.room[:size], old)
	a.store.Store(s)
	return s.room[:size]
}

// LockedExtend is LockedResize by n more bytes, and returns only those.
func (a *ByteArray) LockedExtend(n int) []byte {
	s := a.store.Load()
	if s == nil {
		return a.LockedResize(n)
	}
	end := s.length.Load()
	if n > len(s.room)-end {
		return a.LockedResize(end + n)[end:]
	}
	s.length.Store(end + n)
	return s.room[end : end+n]
}

// LockedSplice replaces the bytes from start to stop with data, which must not
// be the array's own memory. The caller holds Lock and has checked the size.
func (a *ByteArray) LockedSplice(start, stop int, data []byte) {
	old := a.Bytes()
	growth := len(data) - (stop - start)
	switch {
	case growth > 0:
		content := a.LockedResize(len(old) + growth)
		copy(content[stop+growth:], content[stop:])
	case growth < 0 && start == 0 && stop < len(old):
		// Consuming a buffer from the front moves nothing.
		a.store.Store(&byteStore{a.store.Load().room[-growth:], WordOf(len(old) + growth)})
	case growth < 0:
		copy(old[stop+growth:], old[stop:])
		a.LockedResize(len(old) + growth)
	}
	copy(a.Bytes()[start:], data)
}
