package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Frame is the state of a call. It belongs to the thread that runs it; other
// threads reach it through its FrameObject. Between calls, the fields from
// draining on are zero.
type Frame struct {
	fn   *object.Function
	unit *unit
	pc   *instr // the last instruction to leave the dispatch loop
	back *Frame
	regs registers
	// resume is the address at which the frame goes on in machine code, or 0 if it is interpreted.
	resume uintptr
	// calledAt is the last instruction, other than a call, to run Python code.
	calledAt uintptr
	// observedAt is the last bytecode instruction that the observed lowering has reached.
	observedAt int32

	draining bool // whether a generator may yield into the thread's sink
	// seeksLoop is set while the frame is interpreted although its loops have machine code. A later call may inherit it, to no harm.
	seeksLoop    bool
	knowsHandled bool // see Handled
	// exit is the top byte of its word, which therefore cannot pass for a pointer; see generate.
	exit    exit
	locals  object.Value // the namespace of a module or class body
	handled *object.Exception
	kept    object.Value // the instance being initialized, the class being instantiated, or a method's name
	object  *FrameObject
}

// exit says what becomes of a frame's result.
type exit uint8

const (
	exitToCaller exit = iota // the calling instruction's a gets it
	exitToGo                 // run returns
	exitInit                 // the calling instruction's a gets the instance
	exitNew                  // it may need its __init__ run
	exitOperator             // it may be NotImplemented
	exitSpecial              // it is that of the special method that kept names
	exitForIter              // the frame is a generator's, resumed by OpForIter
	exitSend                 // ... by OpSend
	exitResumed              // ... by Go

	// exitSeen is added once the frame has a FrameObject, a namespace or knowsHandled, or is observed.
	exitSeen exit = 0x80
)

func (f *Frame) isGenerator() bool { return f.exit&^exitSeen >= exitForIter }

// plainResult returns what the caller of f gets when f returns v, or Nil if that takes more work.
func (f *Frame) plainResult(v object.Value) object.Value {
	switch {
	case f.exit == exitInit && v.IsNone():
		return f.kept
	case f.exit == exitOperator && v != object.NotImplemented, f.exit == exitNew && v.Type().Value() == f.kept:
		return v
	}
	return object.Nil
}

// jump makes the instruction's target the next to run.
func (t *thread) jump(f *Frame, in *instr) {
	unseen(&f.pc, in.target().prev())
	t.fuel--
}

// room reports whether t can push a frame for u with no further checks.
func (t *thread) room(u *unit) bool {
	return t.Top+u.frameBytes < t.Limit && int64(t.depth) < t.depthLimit.Load() && !t.Requested()
}

// prepare polls, and makes sure that t can go one frame deeper.
func (t *thread) prepare() error {
	if err := t.SwitchPoint(); err != nil {
		return err
	}
	for int64(t.depth) >= t.depthLimit.Load() {
		limit := t.Runtime.RecursionLimit.Load()
		if int64(t.depth) >= limit {
			return object.RecursionError.Errorf("maximum recursion depth exceeded")
		}
		t.growFrames()
		t.depthLimit.Store(min(limit, int64(len(t.frames))))
		if t.Runtime.RecursionLimit.Load() != limit { // another thread has just set it
			t.depthLimit.Store(0)
		}
	}
	return nil
}

func (t *thread) growFrames() {
	for t.depth >= len(t.frames) {
		more := make([]Frame, min(max(len(t.frames), 8), 1024))
		for i := range more {
			t.frames = append(t.frames, &more[i])
		}
	}
}

// start takes a frame for fn, whose arguments are above the stack's top. There
// must be room, and the caller's registers must keep fn alive.
func (t *thread) start(fn *object.Function, u *unit) *Frame {
	f := t.frames[t.depth]
	unseen(&f.fn, fn)
	unseen(&f.unit, u)
	*(*uintptr)(unsafe.Pointer(&f.regs)) = t.Top
	t.Top, f.resume = t.Top+u.frameBytes, uintptr(u.nativeEntry.Load())
	return f
}

// launch starts a frame for any fn, and makes it the top one.
func (t *thread) launch(fn *object.Function, u *unit, exit exit) {
	f := t.start(fn, u)
	f.fn, f.exit = fn, exit
	t.fuel--
	unseen(&f.pc, u.entry)
	t.enter(f)
}

func (t *thread) enter(f *Frame) {
	unseen(&f.back, t.frame)
	unseen(&t.frame, f)
	t.depth++
}

// noteCall records that the running instruction, which is no call, runs Python code.
func (t *thread) noteCall() {
	if f := t.frame; f != nil {
		f.calledAt = uintptr(unsafe.Pointer(f.pc))
	}
}

// release frees the registers of the top frame, f, which has no FrameObject and
// is no generator's. Its result must have been stored already.
func (t *thread) release(f *Frame) {
	for i := range f.unit.size {
		f.regs.setWord(reg(i), 0)
	}
	t.Top = uintptr(f.regs.p)
	unseen(&t.frame, f.back)
	t.depth--
}

// unlink follows release. The collector may never have seen these links, so none
// can outlast what kept its target alive. As one function, the two would not be inlined.
func (f *Frame) unlink() {
	unseen(&f.fn, nil)
	unseen(&f.unit, nil)
	unseen(&f.pc, nil)
	unseen(&f.back, nil)
}

// pop ends the top frame, f, of any kind.
func (t *thread) pop(f *Frame) {
	if f.object != nil {
		f.object.detach(t, f)
	}
	if f.isGenerator() {
		unseen(&t.frame, f.back)
		t.depth--
		f.generator().finish()
		return
	}
	if f.knowsHandled {
		f.knowsHandled = false
		delete(t.handledBeneath, f)
	}
	f.exit, f.locals, f.handled, f.kept, f.object = exitToCaller, object.Nil, nil, object.Nil, nil
	t.release(f)
	f.unlink()
	if t.Top == t.Base {
		t.Shrink()
	}
}

// isLive reports whether a register may still be read.
func (f *Frame) isLive(register int) bool {
	temp := register - f.unit.firstTemp
	return temp < 0 || temp >= 64 || f.unit.originOf(f.pc).live&(1<<temp) != 0
}

func (f *Frame) clearDeadRegisters() {
	for i := f.unit.firstTemp; i < f.unit.size; i++ {
		if !f.isLive(i) {
			f.regs.set(reg(i), object.Nil)
		}
	}
}

// Code returns the code that f runs.
func (f *Frame) Code() *object.Code { return f.unit.code }

// Function returns the function that f is a call of.
func (f *Frame) Function() *object.Function { return f.fn }

// Globals returns f's globals.
func (f *Frame) Globals() *object.Dict { return f.fn.Globals }

// Builtins returns f's built-ins.
func (f *Frame) Builtins() object.Value { return f.fn.Builtins }

// Back returns f's caller, or nil.
func (f *Frame) Back() *Frame { return f.back }

// Lasti returns the offset of the bytecode instruction that f is running.
func (f *Frame) Lasti() int { return int(f.unit.originOf(f.pc).offset) }

// Line returns the line that f is running, or -1.
func (f *Frame) Line() int { return f.LineAt(f.Lasti()) }

// variable returns the register of a local, and its cell if it lives in one.
func (f *Frame) variable(i int) (object.Value, *object.Cell) {
	v := f.regs.get(reg(i))
	if v.IsNil() || f.Code().LocalsPlusKinds[i]&(bytecode.KindCell|bytecode.KindFree) == 0 {
		return v, nil
	}
	if cell, ok := object.AsCell(v); ok {
		return cell.Content.Load(), cell
	}
	return v, nil
}

// hasHiddenLocals reports whether a comprehension is running in a module or class body.
func (f *Frame) hasHiddenLocals() bool {
	for i, kind := range f.Code().LocalsPlusKinds {
		if v, _ := f.variable(i); kind&bytecode.KindHidden != 0 && !v.IsNil() {
			return true
		}
	}
	return false
}

// Locals is locals() in f, one of t's frames.
func (f *Frame) Locals(t *object.Thread) (object.Value, error) {
	if needsNamespace(f.Code()) && !f.hasHiddenLocals() {
		return f.namespace()
	}
	snapshot := object.NewDict(t)
	for i, name := range f.unit.localNames {
		if v, _ := f.variable(i); !v.IsNil() {
			snapshot.SetStr(t, name, v)
		}
	}
	if f.object != nil && f.object.extra.Load() != nil {
		return snapshot.Value(), snapshot.Merge(t, f.object.extra.Load().Value())
	}
	return snapshot.Value(), nil
}

// SuperArgs returns the arguments that super() without any means in the calling frame.
func SuperArgs(t *object.Thread) (class *object.Type, self object.Value, err error) {
	fail := func(format string, args ...any) (*object.Type, object.Value, error) {
		return nil, object.Nil, object.RuntimeError.Errorf("super(): "+format, args...)
	}
	f := own(t).frame
	if f == nil {
		return fail("no current frame")
	} else if f.Code().ArgCount == 0 {
		return fail("no arguments")
	}
	if self, _ = f.variable(0); self.IsNil() {
		return fail("arg[0] deleted")
	}
	for i, name := range f.unit.localNames {
		if name.String() != "__class__" || f.Code().LocalsPlusKinds[i]&bytecode.KindFree == 0 {
			continue
		}
		v, _ := f.variable(i)
		if v.IsNil() {
			return fail("empty __class__ cell")
		}
		if class, ok := object.AsType(v); ok {
			return class, self, nil
		}
		return fail("__class__ is not a type (%s)", v.TypeName())
	}
	return fail("__class__ cell not found")
}
