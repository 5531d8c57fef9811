package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Request is what machine code returns to Go for. A larger number is the address of an Exit.
type Request uint64

// The requests.
const (
	// Interpret leaves the top frame to the interpreter, or raises the thread's failure there.
	Interpret Request = iota
	// Returned says that the frame that Go entered has left its result.
	Returned
)

// MaxPooledWords is the size of the largest object that machine code can allocate.
const MaxPooledWords = 64

// MaxOperands is how many values it can leave for a helper.
const MaxOperands = 16

// divert runs whatever the top frame should run as, until that is the interpreter or there is an error.
func (t *thread) divert() error {
	for {
		switch f := t.frame; {
		case t.observing.Load() != 0:
			f.resume, f.seeksLoop, t.fuel = 0, false, fullFuel
			t.adopt(f)
			return nil
		case f.resume != 0:
			if err := t.runNative(); err != nil {
				return err
			}
		case t.fuel < 0:
			t.warm(f)
		case t.hasExited || !f.seeksLoop || !t.reenter(f):
			t.hasExited = false
			return nil
		}
	}
}

// execute is run, by a shorter way if the frame has machine code.
func (t *thread) execute() error {
	f := t.frame
	if f.resume == 0 || t.observing.Load() != 0 {
		return run(t, nil)
	}
	var pins execmem.Pins
	if request := Request(execmem.Enter(f.resume, unsafe.Pointer(t), f.regs.p, &pins)); request != Returned {
		return run(t, t.serve(request, &pins))
	}
	return nil
}

// runNative runs machine code for as long as the top frame has some to resume in.
func (t *thread) runNative() error {
	var pins execmem.Pins
	return t.serve(Request(execmem.Enter(t.frame.resume, unsafe.Pointer(t), t.frame.regs.p, &pins)), &pins)
}

func (t *thread) serve(request Request, pins *execmem.Pins) error {
	switch request {
	case Returned:
		return toGo{}
	case Interpret:
		err := t.failure
		t.failure = nil
		t.fuel--
		return err
	}
	t.takeExit(*(**Exit)(unsafe.Pointer(&request)), (*[execmem.NumPins]object.Value)(unsafe.Pointer(pins)))
	clear(pins[:]) // they outlast the exit in execute
	return nil
}

// onward returns the address at which machine code goes on with the top frame, or 0 if it must request Interpret.
func (t *thread) onward(err error) uintptr {
	if err != nil {
		t.failure = err
	} else if t.observing.Load() == 0 {
		return t.frame.resume
	}
	return 0
}

// RunHandler runs the handler of the top frame's instruction for machine code, and returns where that goes on.
func RunHandler(ot *object.Thread) uintptr {
	t := own(ot)
	f := t.frame
	return t.onward(handlers[f.pc.opcode()](t, f, f.pc))
}

// Finish is RunHandler for an instruction whose work machine code has given to a function that has returned v and err.
func Finish(ot *object.Thread, v object.Value, err error) uintptr {
	t := own(ot)
	f, in := t.frame, t.frame.pc
	switch op := in.opcode(); {
	case op >= OpForIter:
		err = t.finishStep(f, in, v, object.Nil, err)
	case err != nil, op == OpSetItem, op == OpSetListItem:
	case v.IsNil():
		return RunHandler(ot)
	case op == OpCall:
		err = t.finishCall(f, in, v)
	case OpJumpTrue <= op && op <= OpJumpMixed:
		err = t.jumpIf(f, in, v == object.Bool(jumpsOn(op, in.n)), nil)
	case op == OpGetAttr:
		f.giveAttribute(in, v)
	default:
		f.regs.set(in.a, v)
	}
	return t.onward(err)
}

// Operands returns the values that machine code has left for a helper, which must clear them.
func Operands(t *object.Thread) *[MaxOperands]object.Value { return &own(t).operands }

// Refill gives a pool more zeroed blocks, each of which starts with the address of the next, and returns the first.
func Refill(t *object.Thread, words int) object.Value {
	first := blocks.Chain(words)
	own(t).pools[words] = first
	return *(*object.Value)(unsafe.Pointer(&first))
}
