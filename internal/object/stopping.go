package object

import (
	"math/big"

	"github.com/gorgon-py/gorgon/internal/longmath"
)

// CheckStop is the part of Poll that is safe anywhere, even under a Lock or
// while blocked: it fails if an embedding program has told the thread to stop.
func (t *Thread) CheckStop() error {
	if t.Caller != nil && t.Requested() {
		return Hooks.CheckStop(t)
	}
	return nil
}

// InSteps returns an int that takes long to compute. The thread of an embedded runtime can stop meanwhile.
func InSteps(t *Thread, compute func(*longmath.Job) *big.Int) (Value, error) {
	job := longmath.Job{Stop: t.CheckStop}
	result := compute(&job)
	if job.Err != nil {
		return Nil, job.Err
	}
	return Big(result), nil
}

// NeedsSteps reports whether to use InSteps to multiply or divide ints of so many bits.
func (t *Thread) NeedsSteps(xBits, yBits int) bool {
	return t.Caller != nil && longmath.IsLong(xBits, yBits)
}

// A Tally shows a memory limit the items that a built-in is gathering in Go's variables.
type Tally struct {
	list *List
	held []Value
}

// BeginTally costs nothing unless the runtime has a memory limit. End must follow, in stack order.
func (t *Thread) BeginTally() Tally {
	if t.Runtime.MaxAlloc == MaxAlloc {
		return Tally{}
	}
	list := NewList(t)
	return Tally{list, t.Hold(list.Value())}
}

// Add counts items.
func (tally *Tally) Add(t *Thread, items ...Value) {
	for i := 0; tally.list != nil && i < len(items); i++ {
		tally.list.Append(t, items[i])
	}
}

// End undoes BeginTally.
func (tally *Tally) End(t *Thread) {
	if tally.list != nil {
		t.Pop(tally.held)
	}
}
