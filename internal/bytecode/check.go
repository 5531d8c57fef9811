package bytecode

import (
	"errors"
	"fmt"
	"slices"
)

// Listing is code that has passed Check.
type Listing struct {
	Instrs []Instr
	// Depth is the stack depth before each instruction, or -1 if it is unreachable.
	Depth []int
	// Covering is each instruction's index into Handlers, or -1.
	Covering []int
	Handlers []Handler
	// Entry is the index of each handler's first instruction.
	Entry []int
	// MaxDepth is the greatest depth reached. It is at most StackSize.
	MaxDepth int

	verifier verifier
}

// Check decodes c and proves that its arguments are in range, that control stays
// on its instructions, and that every path reaches an instruction with the same
// stack depth. It proves that operands are present, but nothing of their types.
// It does not read c.Consts, whose length is numConsts.
func Check(c *Code, numConsts int) (*Listing, error) {
	l := new(Listing)
	if err := l.Check(c, numConsts); err != nil {
		return nil, err
	}
	return l, nil
}

// Check makes l the listing of c, using its memory again.
func (l *Listing) Check(c *Code, numConsts int) (err error) {
	if err := c.Validate(); err != nil {
		return err
	}
	if l.Instrs, err = decodeInto(l.Instrs, c.Code); err != nil {
		return err
	}
	for i := 0; i < len(l.Instrs) && !c.Trusted; i++ {
		if in := &l.Instrs[i]; !c.validArg(in, numConsts) {
			return in.errorf("argument %d is out of range", in.Arg)
		}
	}
	l.Depth, l.Covering, l.MaxDepth = Filled(l.Depth, len(l.Instrs), -1), Filled(l.Covering, len(l.Instrs), -1), 0
	if err := l.mapHandlers(c.ExceptionTable); err != nil {
		return err
	}
	if err := l.measureStack(); err != nil {
		return err
	}
	if l.MaxDepth > c.StackSize {
		return fmt.Errorf("stack needs %d slots, but co_stacksize is %d", l.MaxDepth, c.StackSize)
	}
	if len(c.LocalsPlusKinds)+l.MaxDepth > maxFrame {
		return errors.New("frame is too large")
	}
	if c.Trusted {
		return nil
	}
	if err := l.verifyShape(c); err != nil {
		return err
	}
	return l.verifyValues(c)
}

// Filled returns n copies of v, in old's memory if they fit.
func Filled[S ~[]T, T any](old S, n int, v T) S {
	s := slices.Grow(old[:0], n)[:n]
	for i := range s {
		s[i] = v
	}
	return s
}

func (c *Code) validArg(in *Instr, numConsts int) bool {
	op, arg, slots := in.Op, in.Arg, len(c.LocalsPlusKinds)
	switch {
	case op.Is(HasConst):
		return arg < numConsts
	case op.Is(HasName):
		return op.NameIndex(arg) < len(c.Names)
	case op.HasTwoSlots():
		return arg>>4 < slots && arg&15 < slots
	case op.Is(HasFree) || op == LoadDeref:
		return arg < slots && c.LocalsPlusKinds[arg]&(KindCell|KindFree) != 0
	case op.Is(HasLocal):
		return arg < slots
	}
	switch op {
	case BinaryOp:
		return arg <= NbSubscr
	case BuildInterpolation:
		return arg>>2 <= ConvertASCII
	case BuildSlice:
		return arg == 2 || arg == 3
	case CallIntrinsic1:
		return IntrinsicPrint <= arg && arg <= IntrinsicTypeAlias
	case CallIntrinsic2:
		return IntrinsicPrepReraiseStar <= arg && arg <= IntrinsicSetTypeParamDefault
	case CompareOp:
		return arg>>CompareShift <= CmpGe
	case ContainsOp, IsOp:
		return arg <= 1
	case ConvertValue:
		return ConvertStr <= arg && arg <= ConvertASCII
	case Copy, Swap, DictMerge, DictUpdate, ListAppend, ListExtend, MapAdd, SetAdd, SetUpdate:
		return arg > 0
	case CopyFreeVars:
		return arg == c.CountSlots(KindFree)
	case LoadCommonConstant:
		return arg <= CommonAny
	case LoadSpecial:
		return arg < len(SpecialNames)
	case RaiseVarargs, Reraise, GetAwaitable:
		return arg <= 2
	case SetFunctionAttribute:
		return 0 < arg && arg <= FuncAnnotate && arg&(arg-1) == 0
	}
	return true
}

func (l *Listing) mapHandlers(table []byte) (err error) {
	if l.Handlers, err = DecodeHandlers(table); err != nil {
		return err
	}
	l.Entry = make([]int, len(l.Handlers))
	end := 0
	for n, h := range l.Handlers {
		l.Entry[n] = startingAt(l.Instrs, h.Target)
		if l.Entry[n] < 0 || h.Start < end {
			return fmt.Errorf("exception handler for offset %d is misplaced", h.Start)
		}
		end = h.End
		for i := IndexAt(l.Instrs, h.Start); i < len(l.Instrs) && l.Instrs[i].Offset < end; i++ {
			l.Covering[i] = n
		}
	}
	return nil
}

// edge is a transfer of control to an instruction.
type edge struct{ to, depth int }

func (l *Listing) measureStack() error {
	work := append(make([]edge, 0, 16), edge{})
	for len(work) > 0 {
		e := work[len(work)-1]
		work = work[:len(work)-1]
		if e.to == len(l.Instrs) {
			return errors.New("control runs past the last instruction")
		}
		in := &l.Instrs[e.to]
		if known := l.Depth[e.to]; known == e.depth {
			continue
		} else if known >= 0 {
			return in.errorf("stack depth is both %d and %d", known, e.depth)
		}
		l.Depth[e.to] = e.depth
		pops, pushes := in.Op.Stack(in.Arg)
		if pops > e.depth {
			return in.errorf("stack underflow")
		}
		after := e.depth - pops + pushes
		l.MaxDepth = max(l.MaxDepth, e.depth, after)
		if n := l.Covering[e.to]; n >= 0 {
			if l.Handlers[n].Depth > e.depth {
				return in.errorf("stack is shallower than its exception handler's")
			}
			work = append(work, edge{l.Entry[n], l.Handlers[n].EntryDepth()})
		}
		if in.Op.Jumps() {
			work = append(work, edge{in.Target, after})
		}
		if !in.Op.Is(Stops) {
			work = append(work, edge{e.to + 1, after})
		}
	}
	return nil
}
