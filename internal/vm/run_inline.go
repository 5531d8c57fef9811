package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// The pieces of the dispatch loop's fast paths. Each must inline.

// No word has the tag 11, so two words have a tag just if their conjunction has.

func (r registers) ints(in *instr) (x, y uint64, ok bool) {
	x, y = r.word(in.b), r.word(in.c)
	return x, y, object.IsIntWord(x & y)
}

func (r registers) floats(in *instr) (x, y uint64, ok bool) {
	x, y = r.word(in.b), r.word(in.c)
	return x, y, object.IsFloatWord(x & y)
}

// setInt, setFloat and setFound store the instruction's result if it is one, and report whether it was.
func (r registers) setInt(in *instr, w uint64) bool {
	if !object.IsIntWord(w) {
		return false
	}
	r.setWord(in.a, w)
	return true
}

func (r registers) setFloat(in *instr, f float64) bool {
	w := object.FloatWord(f)
	if !object.IsFloatWord(w) {
		return false
	}
	r.setWord(in.a, w)
	return true
}

func (r registers) setFound(in *instr, v object.Value) bool {
	if v.IsNil() {
		return false
	}
	r.set(in.a, v)
	return true
}

// multiply returns the word of the product of two ints' words, or 0 if it may overflow.
func multiply(x, y uint64) uint64 {
	a, b := int64(x-object.IntBias), int64(y-object.IntBias)
	if a != int64(int32(a)) || b != int64(int32(b)) {
		return 0
	}
	return uint64(a*b) + object.IntBias
}

// floatArithmetic applies BINARY_OP's +, -, * or /. Division by zero gives a float that is not immediate.
func floatArithmetic(op uint16, x, y float64) float64 {
	switch op % bytecode.NbInplace {
	case bytecode.NbAdd:
		return x + y
	case bytecode.NbSubtract:
		return x - y
	case bytecode.NbMultiply:
		return x * y
	}
	if y == 0 {
		return 1e100
	}
	return x / y
}

func isPlainlyTrue(v object.Value) bool {
	return v == object.True || v.IsSmall() && v.Word() != object.IntBias
}

func isPlainlyFalse(v object.Value) bool {
	return v == object.False || v.IsNone() || v.Word() == object.IntBias
}

// seqIterator returns v and its sequence if it is an iterator of the type that has not ended.
func seqIterator(v object.Value, typ *object.Type) (*object.SeqIterator, unsafe.Pointer) {
	if !v.Is(typ) {
		return nil, nil
	}
	it := (*object.SeqIterator)(v.Pointer())
	return it, it.Seq.Load().Pointer()
}

// firstArgument returns 1 if a call's list starts with the Nil that stands for no receiver.
func (r registers) firstArgument(in *instr) int {
	if in.c != 0 && r.word(in.operand(0)) == 0 {
		return 1
	}
	return 0
}
