package ops

import "github.com/gorgon-py/gorgon/internal/object"

// Iterators says where machine code finds the fields of the iterators that it
// advances itself. The packages that define them fill it in init functions.
var Iterators struct {
	Enumerate struct {
		Type                *object.Type
		Source, Lock, Count uintptr
	}
	// Zip's Sources is a slice.
	Zip struct {
		Type    *object.Type
		Sources uintptr
	}
	// Dict's types go forwards, by object.DictPart. Length is what the dict's must stay.
	Dict struct {
		Types                             [3]*object.Type
		Dict, Position, Remaining, Length uintptr
	}
}
