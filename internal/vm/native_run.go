package vm

import (
	"math"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// Request is what machine code returns to Go for. A larger number is the address of an Exit.
type Request uint64

// The helpers take their pointers from the pins and their numbers from the
// scratch words. They run no Python code and never wait, so machine code's
// frames need not be up to date, or exist. Those that can decline return Nil.
const (
	// RunHandler runs the handler of the top frame's instruction.
	RunHandler Request = iota
	// CallDirect runs the call in the top frame, given the words for its DirectFunc and its CallCache.
	CallDirect
	// Interpret leaves the top frame to the interpreter.
	Interpret
	// Returned says that the frame that Go entered has left its result.
	Returned

	HelpPreempt  // does nothing: Go takes its turn on the way back
	HelpBoxInt   // n
	HelpBoxFloat // f
	HelpRefill   // words: fills that pool, and returns its first block
	HelpAppend   // list, item: the thread owns the list
	HelpLookup   // dict, key: returns the value, or Absent
	HelpStore    // dict, key, value
	HelpEqualStr // a, b: returns True or False
	HelpConcat   // a, b: two strs
	numRequests
)

// Absent is what HelpLookup returns for a missing key. No Python code can hold it.
var Absent = object.Alloc(nil, object.ObjectType)

// MaxPooledWords is the size of the largest object that machine code can allocate.
const MaxPooledWords = 24

// divert runs whatever the top frame should run as, until that is the interpreter or there is an error.
func (t *thread) divert() error {
	for {
		switch f := t.frame; {
		case t.observing.Load() != 0:
			f.resume, t.fuel = 0, fullFuel
			t.adopt(f)
			return nil
		case f.resume != 0:
			if err := t.runNative(); err != nil {
				return err
			}
		case t.fuel < 0:
			t.warm(f)
		default:
			return nil
		}
	}
}

// runNative runs machine code for as long as the top frame has some to resume in.
func (t *thread) runNative() error {
	var pins execmem.Pins
	var result object.Value
	args := (*[execmem.NumPins]object.Value)(unsafe.Pointer(&pins))
	for address := t.frame.resume; ; {
		request := Request(execmem.Enter(address, unsafe.Pointer(t), t.frame.regs.p, &t.scratch, &pins, result.Pointer()))
		switch f := t.frame; {
		case request == RunHandler:
			if err := handlers[f.pc.opcode()](t, f, f.pc); err != nil {
				return err
			}
			if address, result = t.frame.resume, object.Nil; address == 0 || t.observing.Load() != 0 {
				return nil
			}
		case request == CallDirect:
			a, b, c, d := args[0], args[1], args[2], args[3]
			args[0], args[1], args[2], args[3] = object.Nil, object.Nil, object.Nil, object.Nil
			v, err := (*(**ops.CallCache)(unsafe.Pointer(&t.scratch.Words[0]))).Direct(&t.Thread, a, b, c, d)
			if err == nil && v.IsNil() {
				err = t.callGeneric(f, f.pc, f.regs.get(f.pc.b), nil)
			} else if err == nil {
				err = t.finishCall(f, f.pc, v)
			}
			if address, result = f.resume, object.Nil; err != nil || address == 0 || t.observing.Load() != 0 {
				return err
			}
		case request == Returned:
			return toGo{}
		case request == Interpret:
			t.fuel--
			return nil
		case request < numRequests:
			address, result = t.scratch.Resume, t.help(request, args)
		default:
			t.takeExit(*(**Exit)(unsafe.Pointer(&request)), args)
			return nil
		}
	}
}

func (t *thread) help(request Request, args *[execmem.NumPins]object.Value) object.Value {
	switch word := t.scratch.Words[0]; request {
	case HelpBoxInt:
		return object.Int(int(word))
	case HelpBoxFloat:
		return object.Float(math.Float64frombits(word))
	case HelpRefill:
		return t.refill(int(word))
	case HelpAppend:
		object.Unchecked[object.List](args[0]).Append(&t.Thread, args[1])
	case HelpLookup:
		v, sure := object.Unchecked[object.Dict](args[0]).GetSimple(&t.Thread, args[1])
		return pick(sure && v.IsNil(), Absent, v)
	case HelpStore:
		return pick(object.Unchecked[object.Dict](args[0]).SetSimple(&t.Thread, args[1], args[2]), object.None, object.Nil)
	case HelpEqualStr:
		return object.Bool(object.Unchecked[object.Str](args[0]).String() == object.Unchecked[object.Str](args[1]).String())
	case HelpConcat:
		a, b := object.Unchecked[object.Str](args[0]), object.Unchecked[object.Str](args[1])
		if len(a.String())+len(b.String()) < object.MaxAlloc/2 {
			return a.Concat(b).Value()
		}
	}
	return object.Nil
}

const poolBatch = 48

// refill gives a pool more zeroed blocks, each of which starts with the address of the next.
func (t *thread) refill(words int) object.Value {
	var first unsafe.Pointer
	link := &first
	for range poolBatch {
		*link = unsafe.Pointer(unsafe.SliceData(make([]unsafe.Pointer, words)))
		link = (*unsafe.Pointer)(*link)
	}
	t.pools[words] = first
	return *(*object.Value)(unsafe.Pointer(&first))
}
