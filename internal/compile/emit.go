package compile

import (
	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// Two spans stand for no source of an instruction's own.
var (
	// nowhere takes the position of whatever runs before, if that is unique.
	nowhere = syntax.Span{Line: -1, Col: -1, EndLine: -1, EndCol: -1}
	// withNext takes the position of the next instruction.
	withNext = syntax.Span{Line: -2, Col: -2, EndLine: -2, EndCol: -2}
)

// maxOperands is the most values that a display or call puts on the stack at once.
const maxOperands = 30

var none constant.Value = constant.None{}

// label names a place in a unit's instructions.
type label int

func (u *unit) newLabel() label {
	u.labels = append(u.labels, -1)
	return label(len(u.labels) - 1)
}

// place puts a label before the next instruction.
func (u *unit) place(l label) { u.labels[l] = len(u.instrs) }

func (u *unit) here() label {
	l := u.newLabel()
	u.place(l)
	return l
}

// emitter appends instructions that share a position. Its methods chain.
type emitter struct {
	u    *unit
	span syntax.Span
}

func (u *unit) at(span syntax.Span) emitter { return emitter{u, span} }

// glue emits instructions that have no source of their own.
func (u *unit) glue() emitter { return emitter{u, nowhere} }

func (e emitter) arg(op bc.Op, arg int) emitter {
	e.u.instrs = append(e.u.instrs, instr{op: op, arg: int32(arg), span: e.span})
	return e
}

func (e emitter) op(ops ...bc.Op) emitter {
	for _, op := range ops {
		e.arg(op, 0)
	}
	return e
}

func (e emitter) jump(op bc.Op, to label) emitter { return e.arg(op, int(to)) }

// skipTo jumps forwards.
func (e emitter) skipTo(to label) emitter { return e.jump(bc.JumpNoInterrupt, to) }

func (e emitter) constant(v constant.Value) emitter { return e.arg(bc.LoadConst, e.u.consts.add(v)) }

func (e emitter) int(n int) emitter { return e.constant(int64(n)) }

func (e emitter) strings(list []string) emitter {
	tuple := make(constant.Tuple, len(list))
	for i, s := range list {
		tuple[i] = s
	}
	return e.constant(tuple)
}

func (u *unit) nameIndex(name string) int { return u.names.add(u.scope.Mangle(name)) }

// named emits an instruction whose whole argument is a name's index.
func (e emitter) named(op bc.Op, name string) emitter { return e.arg(op, e.u.nameIndex(name)) }

func (e emitter) attribute(name string) emitter { return e.arg(bc.LoadAttr, e.u.nameIndex(name)<<1) }

func (e emitter) method(name string) emitter { return e.arg(bc.LoadAttr, e.u.nameIndex(name)<<1|1) }

func (e emitter) compare(cmp int) emitter { return e.arg(bc.CompareOp, bc.CompareArg(cmp)) }

func (e emitter) returnNone() { e.constant(none).op(bc.ReturnValue) }

// yield suspends with the top of the stack, and replaces it with what is sent.
func (e emitter) yield() emitter {
	if e.u.scope.Coroutine {
		e.arg(bc.CallIntrinsic1, bc.IntrinsicAsyncGenWrap)
	}
	return e.op(bc.YieldValue).arg(bc.Resume, bc.ResumeAfterYield)
}

// delegate runs the iterator on top of the stack and replaces it with its
// result. It returns the label of its Send.
func (e emitter) delegate(resume int) label {
	u := e.u
	e.constant(none)
	send, thrown, done := u.here(), u.newLabel(), u.newLabel()
	e.jump(bc.Send, done).jump(bc.SetupFinally, thrown).arg(bc.YieldValue, 1)
	u.glue().op(bc.PopBlock)
	e.arg(bc.Resume, resume).jump(bc.JumpNoInterrupt, send)
	u.place(thrown)
	e.op(bc.CleanupThrow)
	u.place(done)
	e.op(bc.EndSend)
	return send
}

func (e emitter) await(kind int) emitter {
	e.arg(bc.GetAwaitable, kind).delegate(bc.ResumeAfterAwait)
	return e
}
