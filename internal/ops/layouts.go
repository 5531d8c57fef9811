package ops

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Iterators says where machine code finds the fields of the iterators that it
// advances itself. The packages that define them fill it in init functions.
var Iterators iteratorLayouts

type iteratorLayouts struct {
	// ASCII is the SeqIterator of a str of ASCII, and Text that of any other.
	ASCII, Text *object.Type
	// Bytes is that of bytes.
	Bytes     *object.Type
	Enumerate struct {
		Type                *object.Type
		Source, Lock, Count uintptr
	}
	// Zip's Sources is a slice.
	Zip struct {
		Type            *object.Type
		Sources, Strict uintptr
	}
	// Set's Cursor is an object.SetCursor. Length is what the set's must stay.
	Set struct {
		Type                           *object.Type
		Set, Cursor, Remaining, Length uintptr
	}
	// Dict's types go forwards, by object.DictPart. Length is what the dict's must stay.
	Dict struct {
		Types                             [3]*object.Type
		Dict, Position, Remaining, Length uintptr
		New                               func(_ *object.Thread, d *object.Dict, part object.DictPart) object.Value
	}
}

// NumSources is the length of Sources.
const NumSources = 10

// Sources lists the iterators whose steps machine code can take for an enumerate or a zip.
func (l *iteratorLayouts) Sources() [NumSources]*object.Type {
	return [...]*object.Type{
		object.ListIteratorType, object.TupleIteratorType, l.ASCII, l.Bytes, object.ListReverseIteratorType, object.RangeIteratorType,
		l.Dict.Types[0], l.Dict.Types[1], l.Dict.Types[2], l.Zip.Type,
	}
}

// ZipSources returns the iterators of a zip.
func ZipSources(zip object.Value) []object.Value {
	return *(*[]object.Value)(unsafe.Add(zip.Pointer(), Iterators.Zip.Sources))
}

// Lengths says where the exact instances of some types keep their len(), in one word.
var Lengths = map[*object.Type]uintptr{
	object.StrType: object.StrLengthOffset, object.DictType: object.DictLengthOffset,
	object.BytesType: object.BytesSizeOffset, object.SetType: object.SetLengthOffset, object.FrozenSetType: object.SetLengthOffset,
}
