// Package mmap implements the mmap module.
//
// Another thread, or a built-in that was given the buffer, may still be using the
// memory when a map is closed or resized. So that only detaches the memory from
// its file; the addresses are given back once the object is unreachable.
package mmap

import (
	"bytes"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// The values of the access argument.
const (
	accessDefault = iota
	accessRead
	accessWrite
	accessCopy
)

type memoryMap struct {
	object.Header
	region   object.Ref[region] // nil once closed
	position object.Word
	// mutex orders closing and resizing, and guards the use of fd.
	mutex sched.Mutex

	*claim
	trackFD                   bool
	offset                    int64
	access, protection, flags int
}

// region is one mapping, and immutable.
type region struct{ data []byte }

var mapType = object.NewType[memoryMap]("mmap.mmap", object.ObjectType, object.Subclassable|object.WeakRefable)

func init() {
	mapType.Define(object.Spec{
		Doc: "mmap(fileno, length[, flags[, prot[, access[, offset[, trackfd]]]]])\n\n" +
			"A file, or with a fileno of -1 anonymous memory, that is both a mutable sequence of bytes and a stream.",
		Slots: object.Slots{Repr: repr, Len: length, GetItem: getItem, SetItem: setItem, Iter: iterate, Buffer: export, Finalize: finalize},
		Members: func() []object.Member {
			return append(streamMethods(),
				bind.New(bind.F8("mmap($type, /, fileno, length, flags=1, prot=3, access=0, offset=0, *, trackfd=True)", newMap)),
				bind.F1("close($self, /)", closeMap),
				bind.F2("resize($self, newsize, /)", resize),
				bind.F1("size($self, /)", fileSize),
				bind.F3("flush($self, offset=0, size=None, /)", flush),
				bind.F4("madvise($self, option, start=0, length=None, /)", advise),
				bind.F4("find($self, view, start=None, end=None, /)", finder(bytes.Index)),
				bind.F4("rfind($self, view, start=None, end=None, /)", finder(bytes.LastIndex)),
				bind.F4("move($self, dest, src, count, /)", move),
				bind.F1("__enter__($self, /)", func(_ *object.Thread, m *memoryMap) (object.Value, error) {
					_, err := m.memory()
					return m.Value(), err
				}),
				bind.F4("__exit__($self, exc_type, exc_value, traceback, /)",
					func(t *object.Thread, m *memoryMap, _, _, _ object.Value) (object.Value, error) {
						return closeMap(t, m)
					}),
				bind.Getter("closed", func(_ *object.Thread, m *memoryMap) (object.Value, error) {
					return object.Bool(m.region.Load() == nil), nil
				}),
				bind.ReleaseBuffer(),
			)
		},
	})
	object.RegisterModule("mmap", func(t *object.Thread, m *object.Module) error {
		m.Add(t, mapType, bind.Const("error", object.OSError),
			bind.Const("PAGESIZE", unix.Getpagesize()), bind.Const("ALLOCATIONGRANULARITY", unix.Getpagesize()),
			bind.Const("ACCESS_DEFAULT", accessDefault), bind.Const("ACCESS_READ", accessRead),
			bind.Const("ACCESS_WRITE", accessWrite), bind.Const("ACCESS_COPY", accessCopy),
		)
		m.Add(t, append(constants(), systemConstants()...)...)
		return nil
	})
}

func mapOf(v object.Value) *memoryMap { return object.Unchecked[memoryMap](v) }

// Bytes implements object.Memory. A closed map has none.
func (m *memoryMap) Bytes() []byte {
	data, _ := m.memory()
	return data
}

// memory is valid while m is reachable, as the receiver of a running method is.
func (m *memoryMap) memory() ([]byte, error) {
	if r := m.region.Load(); r != nil {
		return r.data, nil
	}
	return nil, object.ValueError.Errorf("mmap closed or invalid")
}

func (m *memoryMap) writableMemory() ([]byte, error) {
	data, err := m.memory()
	if err == nil && m.access == accessRead {
		err = object.TypeError.Errorf("mmap can't modify a readonly memory map.")
	}
	return data, err
}

func export(_ *object.Thread, v object.Value, _ object.BufferFlags) (*object.Buffer, error) {
	m := mapOf(v)
	if _, err := m.memory(); err != nil {
		return nil, err
	}
	return object.NewBuffer(v, m, m.access == accessRead), nil
}

func repr(_ *object.Thread, v object.Value) (object.Value, error) {
	m := mapOf(v)
	state := "closed=True"
	if data, err := m.memory(); err == nil {
		access := [...]string{"DEFAULT", "READ", "WRITE", "COPY"}[m.access]
		state = fmt.Sprintf("closed=False, access=ACCESS_%s, length=%d, pos=%d, offset=%d", access, len(data), m.position.Load(), m.offset)
	}
	return object.NewStr("<" + v.TypeName() + " " + state + ">").Value(), nil
}
