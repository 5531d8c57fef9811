package bytecode

import (
	"errors"
	"slices"
)

// A debugger may move a frame to another line if the stack there needs nothing
// that the frame lacks.

// Role is what a slot of the stack is for.
type Role uint8

// The roles.
const (
	RoleValue     Role = iota
	RoleOptional       // may be NULL
	RoleIterator       // of a loop
	RoleException      // being handled, or handled before that
	RoleOffset         // where an exception was raised
)

func (r Role) serves(need Role) bool {
	return r == need || need == RoleOptional || need == RoleValue && r != RoleOptional
}

// Roles returns the roles on the stack before each instruction that can be reached.
func (l *Listing) Roles() [][]Role {
	roles := make([][]Role, len(l.Instrs))
	roles[0] = []Role{}
	work := []int{0}
	reach := func(i int, stack []Role) {
		if roles[i] == nil {
			roles[i], work = stack, append(work, i)
		}
	}
	for len(work) > 0 {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		in := &l.Instrs[i]
		if n := l.Covering[i]; n >= 0 {
			stack := slices.Clone(roles[i][:l.Handlers[n].Depth])
			if l.Handlers[n].Lasti {
				stack = append(stack, RoleOffset)
			}
			reach(l.Entry[n], append(stack, RoleException))
		}
		after := in.rolesAfter(roles[i])
		if in.Op.Jumps() {
			reach(in.Target, after)
		}
		if !in.Op.Is(Stops) {
			reach(i+1, after)
		}
	}
	return roles
}

func (in *Instr) rolesAfter(before []Role) []Role {
	pops, pushes := in.Op.Stack(in.Arg)
	after := make([]Role, len(before)-pops+pushes)
	copy(after, before)
	switch top := len(after) - 1; in.Op {
	case GetIter, GetAIter:
		after[top] = RoleIterator
	case PushExcInfo:
		after[top] = RoleException
	case PushNull, LoadSpecial, LoadFastAndClear:
		after[top] = RoleOptional
	case LoadGlobal, LoadAttr, LoadSuperAttr:
		if in.Arg&1 != 0 {
			after[top] = RoleOptional
		}
	case Copy:
		after[top] = after[top-in.Arg]
	case Swap:
		after[top], after[top+1-in.Arg] = after[top+1-in.Arg], after[top]
	}
	return after
}

// CheckJump says why a frame whose stack has some roles cannot go on where others are needed.
func CheckJump(has, needs []Role) error {
	if len(needs) <= len(has) && slices.EqualFunc(has[:len(needs)], needs, Role.serves) {
		return nil
	}
	switch needs[len(needs)-1] {
	case RoleIterator:
		return errors.New("can't jump into the body of a for loop")
	case RoleException:
		return errors.New("can't jump into an 'except' block as there's no exception")
	case RoleOffset:
		return errors.New("can't jump into a re-raising block as there's no location")
	}
	return errors.New("incompatible stacks")
}
