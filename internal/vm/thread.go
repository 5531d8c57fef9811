package vm

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
)

// thread is a Thread with its Python frames.
type thread struct {
	object.Thread
	frame *Frame
	depth int
	// depthLimit is at most the recursion limit and the length of frames. A call that reaches it looks at those.
	depthLimit atomic.Int64
	// frames holds a Frame for each depth reached so far, for reuse.
	frames []*Frame
	// result carries a value from a frame to the Go code that entered it.
	result  object.Value
	yielded bool // whether a generator yielded result, or returned it
	// freshGenerator is the word of a generator on its way from its creation to the loop that alone has it.
	freshGenerator uint64
	untraced       untraced
	sink           sink
	// handledBeneath holds the results for the frames with knowsHandled, unless they are nil.
	handledBeneath map[*Frame]*object.Exception
	// misses counts down to the next miss that respecializes its instruction.
	misses int

	// observing holds the events that anybody wants, and is not zero if frames must run observed.
	observing   object.Word
	ownEvents   EventSet // guarded by the runtime's interests
	notifying   bool     // whether an Observer is running
	nativeCalls []nativeCall
	access      Access // see probe

	tier *Tier
	fuel int
	// recordingFuel and rareFuel are the constants of those names while the thread records, and otherwise 0.
	recordingFuel, rareFuel int
	// hasExited keeps a frame from going back to machine code before it has run the instruction that it left at.
	hasExited bool
	leader    leader
	// chaos counts down to the next guard that fails on purpose, in code compiled for that.
	chaos int
	pools [MaxPooledWords + 1]unsafe.Pointer // by size
	// operands holds values on their way from machine code to a helper.
	operands [MaxOperands]object.Value
	failure  error // on its way out of machine code
	scratch  execmem.Scratch

	// The padding keeps the next allocation off this thread's cache lines.
	_ [64]byte
}

// NewThread returns a running thread of r. Its Detach method ends it.
func NewThread(r *object.Runtime) *object.Thread {
	t := &thread{tier: Tiers.Of(r), chaos: 1}
	r.Attach(&t.Thread)
	WatchThread(&t.Thread, 0)
	return &t.Thread
}

func own(t *object.Thread) *thread { return (*thread)(unsafe.Pointer(t)) }

// respecializeEvery is prime, so that every instruction that keeps missing gets its turn.
const respecializeEvery = 127

// sampled reports whether this miss should change the instruction. Doing so for
// only a sample, counted per thread, keeps threads from writing to shared code
// all the time, yet follows a change of types however long the code has run.
func (t *thread) sampled() bool {
	if t.misses--; t.misses > 0 {
		return false
	}
	t.misses = respecializeEvery
	return true
}

// Depth returns the number of t's Python frames.
func Depth(t *object.Thread) int { return own(t).depth }

// SetRecursionLimit sets the most frames that each thread of r may have.
func SetRecursionLimit(r *object.Runtime, limit int) {
	r.RecursionLimit.Store(int64(limit))
	for _, t := range r.Threads() {
		own(t).depthLimit.Store(0)
	}
}

// Caller returns the Python frame that is running, or the one depth levels further out, or nil.
func Caller(t *object.Thread, depth int) *Frame {
	f := own(t).frame
	for ; f != nil && depth > 0; depth-- {
		f = f.back
	}
	return f
}

// Handled returns the exception being handled, or nil. A long search leaves its result in some of the frames
// that it passes, as those beneath a frame cannot change. Otherwise raising would take as long as the stack is deep.
func Handled(ot *object.Thread) (found *object.Exception) {
	const spacing = 64
	t := own(ot)
	t.catchUp()
	var marks []*Frame
	for f, passed := t.frame, 0; f != nil; f, passed = f.back, passed+1 {
		if found = f.handled; found != nil {
			break
		} else if f.knowsHandled {
			found = t.handledBeneath[f]
			break
		} else if passed >= spacing && !f.isGenerator() {
			marks, passed = append(marks, f), 0
		}
	}
	for _, f := range marks {
		if f.knowsHandled, f.exit = true, f.exit|exitSeen; found != nil {
			if t.handledBeneath == nil {
				t.handledBeneath = map[*Frame]*object.Exception{}
			}
			t.handledBeneath[f] = found
		}
	}
	return found
}

// Recover, deferred where a thread starts to run Python code, turns a panic into
// an exception in *err, and abandons the frames that it interrupted.
func Recover(t *object.Thread, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	own(t).untraced = untraced{}
	own(t).depthLimit.Store(0)
	own(t).frame, own(t).depth, own(t).frames, t.Stack = nil, 0, nil, object.Stack{}
	if e, ok := cause.(*object.Exception); ok {
		*err = e
		return
	}
	*err = object.SystemError.Errorf("internal error in Gorgon: %s\n%s", fmt.Sprint(cause), debug.Stack())
}
