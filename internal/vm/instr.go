// Package vm runs Python code. It lowers a code object's bytecode to register
// code on the first call, and interprets that with inline caches and
// instructions that specialize themselves.
package vm

import (
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// reg is the index of a register: the locals, the constants that loops use, their counters, then temporaries.
type reg = uint16

// noReg in place of c means that the operand is the instruction's constant.
const noReg = ^reg(0)

// instr is an instruction of register code. All threads share it. Only op and
// cache ever change, each by one store, and every form of an instruction checks
// its own assumptions, so any mixture of old and new is correct.
type instr struct {
	op      Opcode
	k       int32 // a jump's distance in bytes, a name's index or a small operand
	a, b, c reg   // a is the result
	n       uint16
	cache   unsafe.Pointer // an immutable record
	aux     unsafe.Pointer // a constant, or the first of n operand registers
}

const instrSize = int(unsafe.Sizeof(instr{}))

func (in *instr) opcode() Opcode { return Opcode(atomic.LoadUint32((*uint32)(&in.op))) }
func (in *instr) next() *instr   { return (*instr)(unsafe.Add(unsafe.Pointer(in), instrSize)) }
func (in *instr) prev() *instr   { return (*instr)(unsafe.Add(unsafe.Pointer(in), -instrSize)) }
func (in *instr) target() *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), in.k)) }

func (in *instr) constant() object.Value { return *(*object.Value)(unsafe.Pointer(&in.aux)) }
func (in *instr) operand(i int) reg      { return *(*reg)(unsafe.Add(in.aux, 2*i)) }
func (in *instr) operands() []reg        { return unsafe.Slice((*reg)(in.aux), in.n) }

// limit is the word that the int comparisons with a constant compare with.
func (in *instr) limit() uint64 { return uint64(uintptr(in.cache)) }

func (in *instr) attrs() *ops.AttrCache    { return (*ops.AttrCache)(atomic.LoadPointer(&in.cache)) }
func (in *instr) global() *ops.GlobalCache { return (*ops.GlobalCache)(atomic.LoadPointer(&in.cache)) }
func (in *instr) callee() *ops.CallCache   { return (*ops.CallCache)(atomic.LoadPointer(&in.cache)) }

func setCache[T any](in *instr, record *T) { sched.StorePointer(&in.cache, unsafe.Pointer(record)) }

// become changes the instruction's form.
func (in *instr) become(op Opcode) {
	if in.opcode() != op {
		atomic.StoreUint32((*uint32)(&in.op), uint32(op))
	}
}

// registers points to a frame's registers.
type registers struct{ p unsafe.Pointer }

func (r registers) at(i reg) *object.Value    { return (*object.Value)(unsafe.Add(r.p, uintptr(i)*8)) }
func (r registers) get(i reg) object.Value    { return *r.at(i) }
func (r registers) set(i reg, v object.Value) { *r.at(i) = v }
func (r registers) word(i reg) uint64         { return *(*uint64)(unsafe.Add(r.p, uintptr(i)*8)) }

// setWord stores with no write barrier; see "Stores that the collector does not see" in docs/architecture.md.
func (r registers) setWord(i reg, w uint64) { *(*uint64)(unsafe.Add(r.p, uintptr(i)*8)) = w }

func (r registers) slice(n int) []object.Value { return unsafe.Slice(r.at(0), n) }

// right returns the operand c, or the constant that stands for it.
func (r registers) right(in *instr) object.Value {
	if in.c == noReg {
		return in.constant()
	}
	return r.get(in.c)
}

// unseen stores a pointer with no write barrier. Something else must keep its
// target alive for as long as it is stored.
func unseen[T any](p **T, v *T) { *(*uintptr)(unsafe.Pointer(p)) = uintptr(unsafe.Pointer(v)) }
