package vm

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Exit says how to go on in the interpreter from one place in machine code.
type Exit struct {
	Native *Native
	Cause  Cause
	// Frames holds the frame that is running, then those that were inlined into it.
	Frames []ExitFrame
	// Objects holds the objects that had not been allocated yet.
	Objects []ExitObject

	taken atomic.Int64
}

// Cause is why an exit is taken.
type Cause uint8

// The causes.
const (
	// Guard means that an instruction's operands were not as expected.
	Guard Cause = iota
	// LoopEntry means that a loop's variables were not.
	LoopEntry
	// Unreached means that the instruction had never run.
	Unreached
	// Interrupted means that the thread has a request to answer. It is no failure.
	Interrupted
)

// ExitFrame is a frame at an exit.
type ExitFrame struct {
	Unit *unit
	// Function and Kept are for the inlined frames.
	Function, Kept Source
	// At is the instruction to run next or, in a caller, the one that is under way.
	At     int
	Return Return
	// Regs holds the registers that are not up to date.
	Regs []Assignment
}

// ExitObject is an object as words of memory, of which Prefix precede its header.
type ExitObject struct {
	Words, Prefix int
	Fields        []Assignment
	// IsComplex is set if the words after the header are the bits of floats.
	IsComplex bool
	// Keys is set if they are the values of a dict.
	Keys *object.KeyTemplate
}

// Assignment gives a value to the register or word with an index.
type Assignment struct {
	Index int
	Source
}

// Source says where an exit finds a value.
type Source struct {
	Kind  SourceKind
	At    int
	Const object.Value
}

// SourceKind is a kind of Source.
type SourceKind uint8

// The kinds. All but the first and the last use At.
const (
	FromConst SourceKind = iota
	FromPin
	FromInt
	FromUnsigned
	FromFloat
	FromObject
	FromLock // the lock of a new object
)

// takeExit brings t's frames up to date, and leaves them to the interpreter.
func (t *thread) takeExit(e *Exit, pins *[execmem.NumPins]object.Value) {
	blocks := make([][]object.Value, len(e.Objects))
	for i, o := range e.Objects {
		if o.IsComplex {
			re, im := t.scratch.Words[o.Fields[1].At], t.scratch.Words[o.Fields[2].At]
			z := object.NewComplex(complex(math.Float64frombits(re), math.Float64frombits(im)))
			blocks[i] = unsafe.Slice(object.Unchecked[object.Value](z), 1)
		} else if o.Keys != nil {
			d := o.Keys.NewDict(&t.Thread, make([]object.Value, o.Words))
			blocks[i] = unsafe.Slice(object.Unchecked[object.Value](d.Value()), 1)
		} else {
			blocks[i] = make([]object.Value, o.Words)
		}
	}
	fetch := func(s Source) object.Value {
		switch s.Kind {
		case FromPin:
			return pins[s.At]
		case FromInt:
			return object.Int(int(t.scratch.Words[s.At]))
		case FromUnsigned:
			return object.Uint64(t.scratch.Words[s.At])
		case FromFloat:
			return object.Float(math.Float64frombits(t.scratch.Words[s.At]))
		case FromObject:
			return (*object.Header)(unsafe.Pointer(&blocks[s.At][e.Objects[s.At].Prefix])).Value()
		case FromLock:
			lock := t.NewLock()
			return *(*object.Value)(unsafe.Pointer(&lock))
		}
		return s.Const
	}
	for i, o := range e.Objects {
		for _, field := range o.Fields {
			if o.Keys != nil && field.Index > 0 {
				(*object.Dict)(unsafe.Pointer(&blocks[i][0])).Table().Entry(field.Index - 1).Value.Store(fetch(field.Source))
			} else if o.Keys == nil && !o.IsComplex {
				blocks[i][field.Index] = fetch(field.Source)
			}
		}
	}
	root := t.frame
	for i := range e.Frames {
		described := &e.Frames[i]
		u := described.Unit
		if i > 0 {
			t.noteCall()
			t.growFrames()
			t.Push(u.capacity)
			t.Top -= u.frameBytes
			t.launch(object.Unchecked[object.Function](fetch(described.Function)), u, described.Return)
			t.frame.kept = fetch(described.Kept)
		}
		f := t.frame
		for _, r := range described.Regs {
			f.regs.set(reg(r.Index), fetch(r.Source))
		}
		f.pc, f.resume = &u.instrs[described.At], 0
	}
	t.frame.pc, t.fuel = t.frame.pc.prev(), max(t.fuel, 0)
	root.seeksLoop, t.hasExited = true, true
	t.noteExit(e, root)
}
