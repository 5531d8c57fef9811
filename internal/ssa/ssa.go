// Package ssa is the machine-code tier's intermediate form: words, floats,
// memory and guards, with no knowledge of Python or of any processor.
//
// Blocks take parameters in place of phis, and come in an order where only the
// jumps of loops go backwards. Control can also arrive from outside, at a root.
// Nothing but parameters is live on entry to a root, or to a loop's header that has no Dominator.
package ssa

import "slices"

// Class says what sort of register a value needs.
type Class uint8

// The classes.
const (
	Void Class = iota
	// Ref is a word that may point into Go's heap.
	Ref
	Int
	Float
)

// Op is an operation.
type Op uint8

// In the pseudocode, a to d are the arguments.
const (
	Const     Op = iota // Aux, as the bits of its class; in no block
	Thread              // the address of the running thread; in no block
	Registers           // the address of the top frame's registers; in no block
	Param               // a parameter of its block
	Address             // of the root Target

	Add // a + b
	Sub
	Mul
	And
	Or
	Xor
	Shl // b is below 64
	Sar
	Shr
	Rotate    // a, left by the constant b
	MulHigh   // the upper word of the unsigned product
	LowestBit // the index of the lowest 1 in a, which is not 0
	HighestBit
	Div    // signed; b is positive
	Select // c if `a Cond b`, else d: words, and not by FEq
	Cast   // the bits of a, in another class

	AddChecked // a + b, or Exit if that overflows
	SubChecked
	MulChecked

	FAdd
	FSub
	FMul
	FDiv
	FSqrt
	IntToFloat
	FloatToInt // truncates; the least int if out of range

	Load  // Width bytes, zero-extended, at a + b*Scale + Aux; b is optional
	Store // a, in Width bytes at b + c*Scale + Aux; c is optional
	// StoreSeen is a Store of a word that Go's collector must be told of.
	StoreSeen
	Guard // Exit unless `a Cond b`
	// Helper calls the constant Go function a with the thread and the other arguments. It must not enter machine code.
	// If its results are Aux words, and more than one, the second and third are left in the thread.
	Helper
	Call // a Helper that may enter machine code; nothing is live across it

	Jump     // to Succs[0], with the arguments as its parameters
	Branch   // to Succs[0] if `a Cond b`, else to Succs[1]
	SideExit // Exit
	Leave    // return Aux to Go
	Transfer // to the machine code at a, with b as Registers
	Deliver  // Transfer to the Address of a block with a Receiver, which gets c
)

// Cond is a comparison. Each is followed or preceded by its negation.
type Cond uint8

// The comparisons. Those that start with F are false of a NaN, and their negations true.
const (
	Eq Cond = iota
	Ne
	Lt
	Ge
	Le
	Gt
	Below // unsigned
	NotBelow
	Bit // of a, with the constant index b
	NotBit
	FEq
	NotFEq
	FLt
	NotFLt
	FLe
	NotFLe
	// Preempted holds if Go's scheduler wants the goroutine back, or if a, which has 15 bits, is not zero.
	Preempted
	NotPreempted
)

// Not returns the negation of c.
func (c Cond) Not() Cond { return c ^ 1 }

// A Box marks a Helper that may be pruned, and need not be called for an argument that is Below a limit. The result is then that Plus a number.
type Box struct{ Below, Plus int64 }

// Value is an operation and its result.
type Value struct {
	ID           int
	Op           Op
	Class        Class
	Cond         Cond
	Width, Scale uint8
	Box          *Box // of a Helper that only boxes its argument
	Aux          int64
	Args         []*Value
	Exit         *Exit
	Target       *Block
	Block        *Block

	// Allocate sets these: how many Uses it has, its Place and, for a Helper, what is Live across it.
	Uses  int
	Place Place
	Live  []*Value
}

// Exit is a way out to the interpreter, which needs Values to rebuild its frames.
type Exit struct {
	ID     int
	Values []*Value
}

// Block is a basic block. Its last value is a jump of some kind.
type Block struct {
	ID           int
	Params       []*Value
	Values       []*Value
	Preds, Succs []*Block
	// Cold blocks are placed after the others.
	Cold bool
	// Dominator is a block that every path from a root passes first, or nil.
	Dominator *Block

	// Receiver is nil unless a Deliver may come here.
	Receiver *Receiver

	edges [4]*Block // room for the usual Preds and Succs
}

// Receiver says what becomes of a delivered word: it is stored at Offset from Registers, and the
// code goes on at the root Then, or else at the block itself.
type Receiver struct {
	Offset int
	Then   *Block
}

// Func is a graph of blocks.
type Func struct {
	Blocks    []*Block
	NumValues int

	values Arena[Value]
	lists  Arena[*Value]
	blocks Arena[Block]
}

// Reset empties f. Its old values and blocks must not be used again.
func (f *Func) Reset() {
	clear(f.Blocks)
	f.Blocks, f.NumValues = f.Blocks[:0], 0
	f.values.Reset()
	f.lists.Reset()
	f.blocks.Reset()
}

// Unplaced is the ID of a block that is not in a Func's order yet.
const Unplaced = -1

// NewBlock returns a block that is not placed yet.
func (f *Func) NewBlock(cold bool) *Block {
	b := f.blocks.New(Block{ID: Unplaced, Cold: cold, Values: f.lists.Take(4)[:0]})
	b.Preds, b.Succs = b.edges[:0:2], b.edges[2:2]
	return b
}

// NewValue returns a value that is in no block yet.
func (f *Func) NewValue(op Op, class Class, args ...*Value) *Value {
	f.NumValues++
	return f.values.New(Value{ID: f.NumValues - 1, Op: op, Class: class, Args: f.lists.Copy(args)})
}

// Place appends a block to f's order. Its forward predecessors must be complete.
func (f *Func) Place(b *Block) *Block {
	b.ID = len(f.Blocks)
	f.Blocks = append(f.Blocks, b)
	for i, pred := range b.Preds {
		if i == 0 {
			b.Dominator = pred
		}
		for b.Dominator != nil && !b.Dominator.Dominates(pred) {
			b.Dominator = b.Dominator.Dominator
		}
	}
	return b
}

// Dominates reports whether the values of b are available in other.
func (b *Block) Dominates(other *Block) bool {
	for other != nil && other.ID > b.ID {
		other = other.Dominator
	}
	return other == b
}

// Append adds v to the end of b.
func (b *Block) Append(v *Value) *Value {
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// Remove takes v, which nothing uses, out of b.
func (b *Block) Remove(v *Value) {
	b.Values = slices.DeleteFunc(b.Values, func(other *Value) bool { return other == v })
}

// AddParam gives b another parameter.
func (f *Func) AddParam(b *Block, class Class) *Value {
	v := f.NewValue(Param, class)
	v.Block, b.Params = b, append(b.Params, v)
	return v
}

// End adds the jump v to b.
func (b *Block) End(v *Value, succs ...*Block) {
	b.Append(v)
	b.Succs = append(b.Succs[:0], succs...)
	for _, succ := range succs {
		succ.Preds = append(succ.Preds, b)
	}
}

func (b *Block) last() *Value { return b.Values[len(b.Values)-1] }

// uses visits the values in blocks that v reads, its exit's included.
func (v *Value) uses(visit func(*Value)) {
	for _, arg := range v.Args {
		if arg.Block != nil {
			visit(arg)
		}
	}
	if v.Exit != nil {
		for _, needed := range v.Exit.Values {
			if needed.Block != nil {
				visit(needed)
			}
		}
	}
}
