package vm

import (
	"errors"
	"fmt"
	"math"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// JumpToLine makes f go on from the first line of its code that is not before
// line. f must be t's, and be reporting an event between two instructions.
func (f *Frame) JumpToLine(t *object.Thread, line int) error {
	o := f.unit.observation
	roles := o.listing.Roles()
	has := roles[f.observedAt]
	stack := f.regs.slice(f.unit.firstTemp + len(has))[f.unit.firstTemp:]
	for depth, v := range stack {
		if v.IsNil() {
			has[depth] = bytecode.RoleOptional
		}
	}
	target, err := f.jumpTarget(line, has, roles)
	if err != nil {
		return object.ValueError.Errorf("%s", err)
	}
	if err := f.bindLocals(t); err != nil {
		return err
	}
	kept := len(roles[target])
	own(t).leaveLoops(f, kept)
	for depth := len(has) - 1; depth >= kept; depth-- {
		if has[depth] == bytecode.RoleException {
			f.handled, _ = object.AsException(stack[depth])
		}
	}
	f.observedAt, f.pc = int32(target), &f.unit.instrs[o.places[target].observe-1]
	return nil
}

// jumpTarget picks, of the instructions that begin the line, the one that keeps most of the stack.
func (f *Frame) jumpTarget(line int, has []bytecode.Role, roles [][]bytecode.Role) (int, error) {
	if line < f.Code().FirstLine {
		return 0, fmt.Errorf("line %d comes before the current code block", line)
	}
	starts := f.lineStarts(line)
	if len(starts) == 0 {
		return 0, fmt.Errorf("line %d comes after the current code block", line)
	}
	best, err := -1, errors.New("code may be unreachable.") //nolint:staticcheck // Python's wording
	for _, i := range starts {
		if roles[i] == nil {
			continue
		}
		if why := bytecode.CheckJump(has, roles[i]); why != nil {
			err = why
		} else if best < 0 || len(roles[i]) > len(roles[best]) {
			best = i
		}
	}
	if best < 0 {
		return 0, err
	}
	return best, nil
}

// lineStarts returns the instructions that begin the first line that is not before line.
func (f *Frame) lineStarts(line int) (starts []int) {
	o := f.unit.observation
	found, last := math.MaxInt, -1
	for i, p := range o.places {
		if p.line < 0 || p.line == last || o.listing.Instrs[i].Offset < f.unit.resumeOffset {
			continue
		}
		if last = p.line; line <= p.line && p.line < found {
			found, starts = p.line, nil
		}
		if p.line == found {
			starts = append(starts, i)
		}
	}
	return starts
}

// bindLocals gives every variable a value, as the compiler has proved of some that they have one.
func (f *Frame) bindLocals(t *object.Thread) error {
	unbound := 0
	for _, v := range f.regs.slice(len(f.unit.localNames)) {
		unbound += pick(v.IsNil(), 1, 0)
	}
	if unbound == 0 {
		return nil
	}
	if err := object.Warn(t, object.RuntimeWarning, "assigning None to %d unbound local%s", unbound, pick(unbound == 1, "", "s")); err != nil {
		return err
	}
	for i := range reg(len(f.unit.localNames)) {
		f.regs.set(i, f.regs.get(i).OrNone())
	}
	return nil
}
