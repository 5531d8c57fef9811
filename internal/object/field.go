package object

import (
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// The types in this file are the one-word fields that threads may read while
// another writes. Loads have acquire order and stores release order; on amd64
// both are plain moves.

// Field holds a Value.
type Field struct{ p unsafe.Pointer }

// FieldOf returns a Field holding v, for composite literals.
func FieldOf(v Value) Field { return Field(v) }

// Load returns the value.
func (f *Field) Load() Value { return Value{atomic.LoadPointer(&f.p)} }

// Store sets the value.
func (f *Field) Store(v Value) { sched.StorePointer(&f.p, v.p) }

// CompareAndSwap sets the value if it is old.
func (f *Field) CompareAndSwap(old, v Value) bool {
	return atomic.CompareAndSwapPointer(&f.p, old.p, v.p)
}

// Ref holds a pointer.
type Ref[T any] struct {
	_ [0]*T
	p unsafe.Pointer
}

// RefOf returns a Ref holding p, for composite literals.
func RefOf[T any](p *T) Ref[T] { return Ref[T]{p: unsafe.Pointer(p)} }

// Load returns the pointer.
func (r *Ref[T]) Load() *T { return (*T)(atomic.LoadPointer(&r.p)) }

// Store sets the pointer.
func (r *Ref[T]) Store(p *T) { sched.StorePointer(&r.p, unsafe.Pointer(p)) }

// CompareAndSwap sets the pointer if it is old.
func (r *Ref[T]) CompareAndSwap(old, p *T) bool {
	return atomic.CompareAndSwapPointer(&r.p, unsafe.Pointer(old), unsafe.Pointer(p))
}

// Word holds an int.
type Word struct{ n uint64 }

// WordOf returns a Word holding n, for composite literals.
func WordOf(n int) Word { return Word{uint64(n)} }

// Load returns the int.
func (w *Word) Load() int { return int(atomic.LoadUint64(&w.n)) }

// Store sets the int.
func (w *Word) Store(n int) { sched.StoreWord(&w.n, uint64(n)) }

// Lock is the one-word lock in a mutable object; see sched.Lock for its rules.
type Lock = sched.Lock

// count is a length in memory that was allocated as Values. Its top bits are an
// int's tag, so that the collector passes over it.
type count struct{ w uint64 }

const countTag = 1 << 62

// MaxItems is the most that a list, tuple or dict can hold.
const MaxItems = 1<<31 - 1

func (c *count) load() int   { return int(uint32(atomic.LoadUint64(&c.w))) }
func (c *count) store(n int) { sched.StoreWord(&c.w, uint64(n)|countTag) }

const wordSize = unsafe.Sizeof(Value{})

// allocWords returns n zeroed words that the collector scans.
func allocWords(n int) unsafe.Pointer { return blocks.Words(n) }

// allocBytes returns size zeroed bytes, word-aligned, that it does not scan.
func allocBytes(size int) unsafe.Pointer { return blocks.Bytes(size) }

func fieldAt(p unsafe.Pointer, i int) *Field { return (*Field)(unsafe.Add(p, i*int(wordSize))) }

// valuesAt is unsafe.Slice without its checks for overflow, which cost as much as a short copy.
func valuesAt(p unsafe.Pointer, n int) []Value { return (*[1 << 32]Value)(p)[:uint32(n):uint32(n)] }

// copyFields is copy for slices that other threads may be reading.
func copyFields(dst, src []Value) {
	if sched.PlainStores || len(dst) == 0 || len(src) == 0 {
		copy(dst, src)
		return
	}
	n := min(len(dst), len(src))
	forward := uintptr(unsafe.Pointer(&dst[0])) < uintptr(unsafe.Pointer(&src[0]))
	for i := range n {
		if !forward {
			i = n - 1 - i
		}
		(*Field)(&dst[i]).Store(src[i])
	}
}

// clearFields is clear for a slice that other threads may be reading.
func clearFields(s []Value) {
	if sched.PlainStores {
		clear(s)
		return
	}
	for i := range s {
		(*Field)(&s[i]).Store(Nil)
	}
}
