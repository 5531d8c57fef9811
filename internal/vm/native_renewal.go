package vm

import (
	"slices"
	"time"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// Code that runs again with new globals or classes fails its guards, but is no less regular for that.
// So its history is forgotten, and it warms up afresh.

const (
	// repayment is how many times as long as its compilations a unit's last life must have lasted.
	repayment = 8
	// maxKept bounds the compilations of all its lives together. Eager ones need not repay themselves, so they get less.
	maxKept, maxKeptEagerly = 128, 36
)

// life is the part of a unit's history since it was last renewed. The claim on the next compilation guards it.
type life struct {
	began    time.Time
	spent    time.Duration
	compiled int
	globals  uintptr // keeps nothing alive
}

func globalsOf(fn *object.Function) uintptr { return uintptr(unsafe.Pointer(fn.Globals)) }

func (tier *Tier) hasRoomForLife(c *compilations) bool {
	return len(c.all)+maxCompilations <= pick(tier.Eager, maxKeptEagerly, maxKept)
}

// renew starts a new life for root's unit, and those inlined into native, if that is due. The caller has the claim.
func (tier *Tier) renew(native *Native, root *Frame) bool {
	c := &root.unit.compilations
	if !tier.hasRoomForLife(c) || !tier.Eager && time.Since(c.life.began) < repayment*c.life.spent {
		return false
	}
	units := []*unit{root.unit}
	for _, e := range native.Exits {
		for _, f := range e.Frames {
			if !slices.Contains(units, f.Unit) {
				units = append(units, f.Unit)
			}
		}
	}
	if c.life.globals == globalsOf(root.fn) && !slices.ContainsFunc(units, (*unit).hasMetRedefinition) {
		return false
	}
	root.unit.forget()
	for _, u := range units[1:] {
		if other := &u.compilations; !other.busy.Swap(true) {
			if tier.hasRoomForLife(other) {
				u.forget()
			}
			other.busy.Store(false)
		}
	}
	return true
}

func (u *unit) hasMetRedefinition() bool {
	for i := range u.instrs {
		if holdsRedefinition(u.describe(i)) {
			return true
		}
	}
	return false
}

// holdsRedefinition reports whether an instruction has seen two classes of one name.
func holdsRedefinition(in Instr) bool {
	shapes := slices.Clip(in.Shapes)
	for c := in.Attrs; c != nil && c != ops.NoAttrs; c = c.Next {
		shapes = append(shapes, c.Shape)
	}
	for i, a := range shapes {
		for _, b := range shapes[:i] {
			if a.Type != b.Type && a.Type.QualName().String() == b.Type.QualName().String() {
				return true
			}
		}
	}
	return false
}

// forget drops u's machine code, and what it has learnt of particular classes and functions.
func (u *unit) forget() {
	u.install(nil)
	for i := range u.instrs {
		if in := u.describe(i); in.Attrs != nil && holdsRedefinition(in) {
			setCache(&u.instrs[i], ops.NoAttrs)
		}
		noted := u.feedbackAt(i)
		noted.failures.Store(0)
		noted.loopFailures.Store(0)
		noted.shapes.Store(nil)
		noted.callees.Store(nil)
		noted.functions.Store(nil)
		noted.methods.Store(nil)
	}
	c := &u.compilations
	c.life = nil
	c.heat.Store(0)
	c.tried.Store(false)
}
