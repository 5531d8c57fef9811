package jit

import (
	"maps"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// source is register code, with the shape of its control flow.
type source struct {
	*vm.Listing
	headers map[int]bool // the instructions that loops go back to
	// loopEnds holds the last instruction of each loop by its first, for when s is inlined.
	loopEnds    map[int]int
	hasOwnLoops bool
	// resumable holds the instructions where the interpreter may hand a running frame over.
	resumable map[int]bool
	constants map[vm.Reg]object.Value // the registers that always hold one
	// first is the first instruction to compile. Of very long code, that is the start of the hot loop.
	first int
	// hasManyClosures is set if one of its cells has not held what was expected.
	hasManyClosures bool
	inputs, outputs [][]vm.Reg // by instruction
}

func (c *compilation) sourceOf(code *object.Code) *source {
	if s := c.sources[code]; s != nil {
		return s
	}
	if listing := vm.List(code); listing != nil {
		return c.adopt(listing)
	}
	return nil
}

func (c *compilation) adopt(listing *vm.Listing) *source {
	s := &source{Listing: listing, headers: map[int]bool{}, resumable: map[int]bool{}, constants: map[vm.Reg]object.Value{}}
	s.hasManyClosures = slices.ContainsFunc(s.Instrs, func(in vm.Instr) bool { return in.Op == vm.OpGetCell && in.Failures > 0 })
	s.inputs, s.outputs = make([][]vm.Reg, 0, len(s.Instrs)), make([][]vm.Reg, 0, len(s.Instrs))
	for at := range s.Instrs {
		s.inputs, s.outputs = append(s.inputs, s.inputsOf(at)), append(s.outputs, outputs(&s.Instrs[at]))
	}
	for i, v := range s.Instrs[1].Consts {
		s.constants[s.Instrs[1].A+vm.Reg(i)] = v
	}
	s.findLoops(max(s.Focus, 1)) // it may lie in a handler that has not caught since anything was recorded
	for at := range s.Instrs {
		if s.Instrs[at].Catches {
			s.resumable[at] = true
			s.findLoops(at)
		}
	}
	if s.first = 1; len(s.Instrs) > maxInstrs && len(s.headers) > 0 {
		s.first = slices.Min(slices.Collect(maps.Keys(s.resumable)))
	} else if s.findLoops(1); s.start() != 0 {
		s.resumable[s.start()+1] = true
	}
	s.findInnerLoops()
	c.sources[listing.Code] = s
	return s
}

// goesOn reports whether the next instruction can follow one.
func (s *source) goesOn(at int) bool {
	op := s.Instrs[at].Op
	return op != vm.OpReturn && op != vm.OpRaise && op != vm.OpReraise && op != vm.OpJump && op != vm.OpLoop && at < len(s.Instrs)-1
}

// walk visits each instruction that can be reached from start, exceptions aside, unless visit stops it on the way.
func (s *source) walk(start int, visit func(at int) (goOn bool)) {
	seen := make([]bool, len(s.Instrs))
	for work := append(make([]int, 0, 16), start); len(work) > 0; {
		at := work[len(work)-1]
		if work = work[:len(work)-1]; seen[at] {
			continue
		} else if seen[at] = true; !visit(at) {
			continue
		}
		if s.goesOn(at) {
			work = append(work, at+1)
		}
		if target := s.Instrs[at].Target; target != 0 {
			work = append(work, target)
		}
	}
}

func (s *source) findLoops(start int) {
	s.walk(start, func(at int) bool {
		in := &s.Instrs[at]
		if in.Target == 0 || in.Target > at {
			return true
		}
		header := in.Target
		if s.unpacksPair(in) {
			header++
		}
		s.headers[header], s.resumable[header], s.resumable[in.Target] = true, true, true
		if in.Op >= vm.OpForIter { // the copy at the loop's head runs too seldom to learn much
			head := &s.Instrs[in.Target-2]
			if loopClasses(in) == 0 {
				in.Seen[0], in.Sources, in.Shapes = head.Seen[0], head.Sources, head.Shapes
			}
			if head.Op, head.Seen[0], head.Sources = in.Op, head.Seen[0]|in.Seen[0], head.Sources|in.Sources; len(in.Shapes) > len(head.Shapes) {
				head.Shapes = in.Shapes
			}
		}
		return true
	})
}

// takes reports whether operand, of the instruction at an index, is the temporary r that the one before has just made.
func (s *source) takes(at int, operand, r vm.Reg) bool {
	return operand == r && int(r) >= s.FirstTemp && !s.headers[at]
}

// outlives reports whether the temporary r keeps a value that is needed after an instruction that does not jump.
func (s *source) outlives(r vm.Reg, at int) bool {
	return r != s.Instrs[at].A && s.Instrs[at+1].Live&(1<<(int(r)-s.FirstTemp)) != 0
}

// isBytecode reports whether an instruction is OpBytecode for op, with first as its first operand.
func (s *source) isBytecode(at int, op bytecode.Op, first vm.Reg) bool {
	in := &s.Instrs[at]
	return in.Op == vm.OpBytecode && bytecode.Op(in.B) == op && len(in.List) > 0 && in.List[0] == first
}

// following returns the next instruction if it is op on the temporary r, or nil.
func (f *frame) following(op bytecode.Op, r vm.Reg) *vm.Instr {
	if f.isBytecode(f.at+1, op, r) && f.takes(f.at+1, r, r) {
		return &f.Instrs[f.at+1]
	}
	return nil
}

// unpacksPair reports whether in is a loop's step whose item goes straight into two variables.
func (s *source) unpacksPair(in *vm.Instr) bool {
	first := &s.Instrs[in.Target]
	return in.Op >= vm.OpForIter && first.Op == vm.OpUnpackTwo && first.B == in.A && int(in.A) >= s.FirstTemp
}

// isRead reports whether a register's value on reaching an instruction may be read.
func (s *source) isRead(r vm.Reg, from int) (read bool) {
	s.walk(from, func(at int) bool {
		read = read || slices.Contains(s.inputs[at], r)
		return !read && !slices.Contains(s.outputs[at], r)
	})
	return read
}

// growsInLoop reports whether a later loop appends to the list that an instruction has put in a register.
func (s *source) growsInLoop(list vm.Reg, at int) bool {
	looping := false
	for at++; at < len(s.Instrs) && !slices.Contains(s.outputs[at], list); at++ {
		in := &s.Instrs[at]
		if looping = looping || s.headers[at]; looping && in.Op == vm.OpGetAttr && in.B == list && in.Name.String() == "append" {
			return true
		}
	}
	return false
}

// inputsOf returns the registers that an instruction reads. NoReg may be among them.
func (s *source) inputsOf(at int) []vm.Reg {
	in := &s.Instrs[at]
	var regs []vm.Reg
	switch in.Op {
	case vm.OpEntry, vm.OpConst, vm.OpConsts, vm.OpCopyFree, vm.OpJump, vm.OpLoop, vm.OpGetGlobal, vm.OpGetName, vm.OpGenerate:
		return nil
	case vm.OpBytecode, vm.OpTuple, vm.OpList:
		return in.List
	case vm.OpCall:
		return append([]vm.Reg{in.B}, in.List...)
	case vm.OpMove, vm.OpCheck, vm.OpDelete, vm.OpUnpack, vm.OpUnpackTwo, vm.OpJumpTrue, vm.OpJumpFalse, vm.OpJumpNone, vm.OpJumpNotNone, vm.OpJumpBound, vm.OpJumpOther,
		vm.OpGetCell, vm.OpGetAttr, vm.OpReturn, vm.OpYield, vm.OpGetIter:
		return []vm.Reg{in.B}
	case vm.OpSetGlobal, vm.OpSetName:
		regs = []vm.Reg{in.A}
	case vm.OpSetCell, vm.OpSetAttr:
		regs = []vm.Reg{in.A, in.B}
	case vm.OpSetItem, vm.OpSetListItem:
		regs = []vm.Reg{in.A, in.B, in.C}
	default:
		return []vm.Reg{in.B, in.C}
	}
	if in.N > 0 { // the end of an update may compute it again
		regs = append(regs, s.inputs[at-1]...)
	}
	return regs
}

// outputs returns the registers that an instruction writes. NoReg may be among them.
func outputs(in *vm.Instr) []vm.Reg {
	switch op := in.Op; {
	case op == vm.OpDelete:
		return []vm.Reg{in.B}
	case op == vm.OpUnpack:
		return in.List
	case op == vm.OpLeaveLoop:
		return []vm.Reg{in.C}
	case op == vm.OpUnpackTwo, op == vm.OpGetIter, op >= vm.OpForIter, op == vm.OpGetAttr && in.N != 0, op == vm.OpBytecode && hasTwoResults(in):
		return []vm.Reg{in.A, in.C}
	case op == vm.OpMove, op == vm.OpConst, op == vm.OpBytecode, op == vm.OpTuple, op == vm.OpList, op == vm.OpRoomFor, vm.OpBinary <= op && op <= vm.OpGetTupleItem,
		op == vm.OpGetGlobal, op == vm.OpGetName, op == vm.OpGetCell, op == vm.OpGetAttr, op == vm.OpCall, op == vm.OpGenerate, op == vm.OpYield, op == vm.OpSend:
		return []vm.Reg{in.A}
	}
	return nil
}

func hasTwoResults(in *vm.Instr) bool { return vm.Results(bytecode.Op(in.B), in.K) == 2 }
