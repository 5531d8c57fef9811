package vm

import (
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// unit is a code object lowered to register code.
type unit struct {
	// simpleArgs is the number of parameters if all are positional, or else -1.
	simpleArgs int
	size       int // registers
	// capacity is the size of either lowering, and frameBytes what Stack.Push takes for it.
	capacity   int
	frameBytes uintptr
	entry      *instr
	// nativeEntry is the address of its machine code, or 0, and nativeStart that of Native.Start.
	nativeEntry, nativeStart object.Word

	code         *object.Code
	instrs       []instr
	origins      []origin // one for each instruction
	catchers     []catcher
	names        []*object.Str
	localNames   []*object.Str
	keywords     []*object.Tuple
	closingLoops []closingLoop
	firstTemp    int
	resumeOffset int // of the first RESUME, before which nothing is traced

	observed     object.Ref[observedForm] // of an ordinary unit, once needed
	feedback     object.Ref[feedback]     // the first of one for each instruction, once any is recorded
	compilations compilations
	drained      atomic.Bool
	yields       atomic.Uint32 // Classes
	observation  *observation  // of an observed unit
	probing      *Probing
}

// origin ties an instruction to the bytecode that it came from.
type origin struct {
	offset  int32
	catcher int32 // or -1
	// live has a bit for each of the first temporaries that holds something needed.
	live uint64
}

// catcher is an exception handler.
type catcher struct {
	start int // the first instruction
	slot  reg // where the offset, if it is wanted, and then the exception go
	lasti bool
	// discards is set if its first clause does not name the exception.
	discards bool
}

func lowered(code *object.Code) *unit { return (*unit)(unsafe.Pointer(code.Lowered.Load())) }

// unitOf lowers code if it has not been. Threads may race to; one result wins.
func (t *thread) unitOf(code *object.Code) (*unit, error) { return unitFor(&t.Thread, code) }

// LowerAhead saves the first call of code some work. t need not be running.
func LowerAhead(t *object.Thread, code *object.Code) {
	// That call reports any failure.
	defer func() { _ = recover() }()
	_, _ = unitFor(t, code)
}

func unitFor(t *object.Thread, code *object.Code) (*unit, error) {
	if u := lowered(code); u != nil {
		return u, nil
	}
	w := takeWorkshop()
	u, err := w.lowerOrdinarily(code, Probes.Get(t))
	if w.giveBack(); err != nil {
		return nil, err
	}
	code.Lowered.CompareAndSwap(nil, (*struct{})(unsafe.Pointer(u)))
	return lowered(code), nil
}

func (u *unit) indexOf(in *instr) int {
	return int(uintptr(unsafe.Pointer(in))-uintptr(unsafe.Pointer(u.entry))) / instrSize
}

func (u *unit) originOf(in *instr) *origin { return &u.origins[u.indexOf(in)] }

func internAll(names []string) []*object.Str {
	strs := make([]*object.Str, len(names))
	for i, name := range names {
		strs[i] = object.Intern(name)
	}
	return strs
}
