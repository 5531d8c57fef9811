package bytecode

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sort"
)

// Instr is a decoded instruction, with its ExtendedArg prefixes and its cache
// entries folded in.
type Instr struct {
	Op     Op
	Arg    int
	Start  int // offset of the first prefix, where jumps land
	Offset int // offset of the instruction itself, which f_lasti reports
	Target int // index of the instruction that a jump names, or -1
}

// End returns the offset of the next instruction.
func (in *Instr) End() int { return in.Offset + 2 + 2*in.Op.Caches() }

func (in *Instr) errorf(format string, args ...any) error {
	return fmt.Errorf("%s at offset %d: %s", in.Op, in.Offset, fmt.Sprintf(format, args...))
}

// Decode splits code into instructions and resolves their jumps.
func Decode(code []byte) ([]Instr, error) { return decodeInto(nil, code) }

func decodeInto(instrs []Instr, code []byte) ([]Instr, error) {
	if len(code)%2 != 0 {
		return nil, errors.New("bytecode has an odd length")
	}
	instrs = slices.Grow(instrs[:0], len(code)/3) // enough for most code
	start, arg := 0, 0
	for offset := 0; offset < len(code); {
		arg = arg<<8 | int(code[offset+1])
		in := Instr{Op: Op(code[offset]), Arg: arg, Start: start, Offset: offset, Target: -1}
		switch {
		case !in.Op.Defined() || in.Op.Is(Internal):
			return nil, fmt.Errorf("unknown opcode %d at offset %d", code[offset], offset)
		case arg > math.MaxInt32:
			return nil, in.errorf("argument is too large")
		}
		offset = in.End()
		if in.Op != ExtendedArg {
			instrs = append(instrs, in)
			start, arg = offset, 0
		}
	}
	if start != len(code) {
		return nil, errors.New("bytecode ends inside an instruction")
	}
	return instrs, resolveJumps(instrs)
}

func resolveJumps(instrs []Instr) error {
	for i := range instrs {
		in := &instrs[i]
		if !in.Op.Is(HasJump) {
			continue
		}
		distance := 2 * in.Arg
		if in.Op.Is(Backward) {
			distance = -distance
		}
		in.Target = startingAt(instrs, in.End()+distance)
		if in.Target < 0 && in.Op.Jumps() {
			return in.errorf("target is not an instruction")
		}
	}
	return nil
}

// MainPath yields the instructions and arguments on one way through code, which need not
// be valid: the way that takes every forward jump and raises nothing.
func MainPath(code []byte) iter.Seq2[Op, int] {
	return func(yield func(Op, int) bool) {
		for offset, arg := 0, 0; offset+1 < len(code) && arg <= math.MaxInt32>>8; {
			op := Op(code[offset])
			arg = arg<<8 | int(code[offset+1])
			if offset += 2 + 2*op.Caches(); op == ExtendedArg {
				continue
			}
			if !yield(op, arg) || op.Is(Stops) && !op.Jumps() {
				return
			}
			if op.Jumps() && !op.Is(Backward) {
				offset += 2 * arg
			}
			arg = 0
		}
	}
}

// IndexAt returns the index of the first instruction whose Offset is at least
// offset, or len(instrs).
func IndexAt(instrs []Instr, offset int) int {
	return sort.Search(len(instrs), func(i int) bool { return instrs[i].Offset >= offset })
}

// startingAt returns the index of the instruction that starts at offset, or -1.
func startingAt(instrs []Instr, offset int) int {
	if i := IndexAt(instrs, offset); i < len(instrs) && instrs[i].Start == offset {
		return i
	}
	return -1
}

// Size returns the number of two-byte code units that Append writes.
func Size(op Op, arg int) int {
	size := 1 + op.Caches()
	for ; arg > 0xff; arg >>= 8 {
		size++
	}
	return size
}

// Append encodes an instruction with its prefixes and empty cache entries.
func Append(code []byte, op Op, arg int) []byte {
	for shift := 24; shift > 0; shift -= 8 {
		if arg>>shift != 0 {
			code = append(code, byte(ExtendedArg), byte(arg>>shift))
		}
	}
	code = append(code, byte(op), byte(arg))
	return append(code, make([]byte, 2*op.Caches())...)
}
