// Package bytecode defines CPython 3.14's unspecialized instructions and code
// objects as plain data, with their location and exception tables, a decoder
// and a checker.
package bytecode

import "strconv"

// Op is an instruction's number.
type Op uint16

// NumOps is one more than the highest instruction number.
const NumOps = StoreFastMaybeNull + 1

// Trait is a set of facts about an instruction.
type Trait uint16

// The traits.
const (
	HasArg     Trait = 1 << iota // uses its argument
	HasConst                     // the argument indexes Consts
	HasName                      // the argument indexes Names; see NameIndex
	HasJump                      // the argument is a distance in code units
	HasFree                      // the argument is a cell's slot
	HasLocal                     // the argument is a slot, or two of them
	HasHandler                   // opens a protected region
	Backward                     // the distance is measured backwards
	Stops                        // never continues with the next instruction
	Internal                     // has a number, but is not valid in a code object
)

// variation is the way that an argument changes an instruction's stack effect.
type variation uint8

const (
	fixed variation = iota
	popsArg
	popsPairs
	popsLowBit
	peeksArg
	pushesArg
	pushesLowBit
	pushesBytes
)

type opInfo struct {
	name                 string
	caches, pops, pushes uint8
	varies               variation
	traits               Trait
}

// Defined reports whether op is an instruction or a pseudo-instruction.
func (op Op) Defined() bool { return op < NumOps && table[op].name != "" }

// String returns the name that dis prints.
func (op Op) String() string {
	if !op.Defined() {
		return "<" + strconv.Itoa(int(op)) + ">"
	}
	return table[op].name
}

// Is reports whether op has any of the traits.
func (op Op) Is(traits Trait) bool { return table[op].traits&traits != 0 }

// Caches returns the number of two-byte cache entries that follow op.
func (op Op) Caches() int { return int(table[op].caches) }

// Jumps reports whether op can transfer control to its target. EndAsyncFor has
// a target too, but it only names the loop's EndSend for monitoring.
func (op Op) Jumps() bool { return op.Is(HasJump) && op != EndAsyncFor }

// Stack returns how many values op takes from the stack and how many it leaves
// there, whether it jumps or not. A value that is only inspected counts as both.
func (op Op) Stack(arg int) (pops, pushes int) {
	info := &table[op]
	pops, pushes = int(info.pops), int(info.pushes)
	switch info.varies {
	case popsArg:
		pops += arg
	case popsPairs:
		pops += 2 * arg
	case popsLowBit:
		pops += arg & 1
	case peeksArg:
		pops += arg
		pushes += arg
	case pushesArg:
		pushes += arg
	case pushesLowBit:
		pushes += arg & 1
	case pushesBytes:
		pushes += arg&0xff + arg>>8
	}
	return pops, pushes
}

// Effect returns the change in stack depth. For an instruction that opens a
// protected region, jump selects the depth on entry to the handler.
func (op Op) Effect(arg int, jump bool) int {
	if jump && op.Is(HasHandler) {
		if op == SetupCleanup {
			return 2
		}
		return 1
	}
	pops, pushes := op.Stack(arg)
	return pushes - pops
}

// NameIndex returns the index into Names of an instruction that HasName.
func (op Op) NameIndex(arg int) int {
	switch op {
	case LoadAttr, LoadGlobal:
		return arg >> 1
	case LoadSuperAttr:
		return arg >> 2
	}
	return arg
}

// HasTwoSlots reports whether op's argument holds two slots, arg>>4 and arg&15,
// which it uses in that order.
func (op Op) HasTwoSlots() bool {
	switch op {
	case LoadFastLoadFast, LoadFastBorrowLoadFastBorrow, StoreFastLoadFast, StoreFastStoreFast:
		return true
	}
	return false
}
