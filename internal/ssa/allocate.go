package ssa

import (
	"errors"
	"fmt"
	"slices"
)

// ErrTooManyLive means that the values in hand at some point have no room.
var ErrTooManyLive = errors.New("too many values are live at once")

// Place is where a value is for all of its life.
type Place struct {
	Kind  PlaceKind
	Index int
}

// PlaceKind is a bank of places.
type PlaceKind uint8

// The banks.
const (
	Nowhere PlaceKind = iota
	WordRegister
	FloatRegister
	Slot
)

// allocator gives out places greedily, in the blocks' order. That is enough in
// SSA form: whatever is live where a value is made has been placed already.
type allocator struct {
	*Func
	liveIn [][]*Value // by block
	dying  [][]*Value // by value: the values whose last use it is
	worth  []int      // by value: how much it wants a register
	feeds  []*Value   // by value: a parameter that it is passed as
}

// ErrMalformed is the error for a graph that breaks the package's rules.
var ErrMalformed = errors.New("the graph is malformed")

// Allocate places f's values, given how many places each bank has.
func (f *Func) Allocate(words, floats, slots int) error {
	a := &allocator{
		Func: f, liveIn: make([][]*Value, len(f.Blocks)), dying: make([][]*Value, f.NumValues),
		worth: make([]int, f.NumValues), feeds: make([]*Value, f.NumValues),
	}
	if err := a.findLiveness(); err != nil {
		return err
	}
	a.assign(WordRegister, words, func(v *Value) bool { return v.Class == Ref || v.Class == Int })
	a.assign(FloatRegister, floats, func(v *Value) bool { return v.Class == Float })
	if !a.assign(Slot, slots, func(v *Value) bool { return v.Class != Void && (v.Place.Kind == Nowhere || v.Place.Kind == Slot) }) {
		return ErrTooManyLive
	}
	return nil
}

// findLiveness goes backwards through the blocks, and again if more has proved to be live round a loop.
func (a *allocator) findLiveness() error {
	for {
		if grew, err := a.passBackwards(); !grew || err != nil {
			return err
		}
		clear(a.dying)
		clear(a.worth)
		for _, b := range a.Blocks {
			for _, v := range slices.Concat(b.Params, b.Values) {
				v.Uses = 0
			}
		}
	}
}

func (a *allocator) passBackwards() (grew bool, _ error) {
	liveAt := make([]int, a.NumValues) // the block, plus 1, whose list holds the value
	for _, b := range slices.Backward(a.Blocks) {
		var live []*Value
		enliven := func(v *Value) (fresh bool) {
			if fresh = liveAt[v.ID] != b.ID+1; fresh {
				liveAt[v.ID], live = b.ID+1, append(live, v)
			}
			return fresh
		}
		kill := func(v *Value) {
			if i := slices.Index(live, v); i >= 0 {
				live = slices.Delete(live, i, i+1)
			} else {
				a.dying[v.ID] = append(a.dying[v.ID], v)
			}
		}
		for _, succ := range b.Succs {
			for _, v := range a.liveIn[succ.ID] {
				enliven(v)
			}
		}
		for _, v := range slices.Backward(b.Values) {
			if kill(v); v.Op == Helper {
				v.Live = slices.Clone(live)
			} else if v.Op == Call && len(live) > 0 {
				return false, fmt.Errorf("%w: v%d is live across the call v%d", ErrMalformed, live[0].ID, v.ID)
			}
			v.uses(func(used *Value) {
				if used.Uses++; enliven(used) {
					a.dying[v.ID] = append(a.dying[v.ID], used)
				}
			})
			a.weigh(v)
		}
		for _, param := range b.Params {
			kill(param)
		}
		isHeader := len(b.Preds) > 0 && b.Preds[len(b.Preds)-1].ID >= b.ID
		if len(live) > 0 && (len(b.Preds) == 0 || isHeader && b.Dominator == nil) {
			return false, fmt.Errorf("%w: v%d is live on entry to b%d", ErrMalformed, live[0].ID, b.ID)
		}
		grew = grew || isHeader && len(live) > len(a.liveIn[b.ID])
		a.liveIn[b.ID] = live
	}
	return grew, nil
}

func (a *allocator) weigh(v *Value) {
	for i, arg := range v.Args {
		if !v.Block.Cold {
			a.worth[arg.ID]++
		}
		if v.Op == Jump {
			a.feeds[arg.ID] = v.Block.Succs[0].Params[i]
		}
	}
}

// assign gives the chosen values places in a bank. It takes a place away from
// the least worthy when there are too few, and reports whether there were enough.
func (a *allocator) assign(bank PlaceKind, size int, chosen func(*Value) bool) (enough bool) {
	enough = true
	holders := make([]*Value, size)
	isFree := func(liked *Value) bool {
		return liked != nil && liked.Place.Kind == bank && holders[liked.Place.Index] == nil
	}
	// A value likes the place of the parameter that it feeds, and then those of its sources.
	define := func(v *Value, sources ...*Value) {
		if !chosen(v) {
			return
		}
		i := slices.Index(holders, nil)
		if fed := a.feeds[v.ID]; isFree(fed) {
			i = fed.Place.Index
		} else if at := slices.IndexFunc(sources, isFree); at >= 0 {
			i = sources[at].Place.Index
		}
		if i < 0 {
			enough, i = false, a.leastWorthy(holders, v)
			holders[i].Place = Place{}
		}
		holders[i], v.Place = v, Place{bank, i}
	}
	release := func(v *Value) {
		if v.Place.Kind == bank && holders[v.Place.Index] == v {
			holders[v.Place.Index] = nil
		}
	}
	for _, b := range a.Blocks {
		clear(holders)
		for _, v := range a.liveIn[b.ID] {
			if v.Place.Kind == bank {
				holders[v.Place.Index] = v
			}
		}
		for i, param := range b.Params {
			define(param, b.Preds[0].last().Args[i])
		}
		for _, v := range b.Values {
			for _, dead := range a.dying[v.ID] {
				release(dead)
			}
			if define(v, v.Args...); slices.Contains(a.dying[v.ID], v) {
				release(v)
			}
		}
	}
	return enough
}

// leastWorthy returns the place to take for v: that of the value with the fewest uses for its age.
func (a *allocator) leastWorthy(holders []*Value, v *Value) (least int) {
	density := func(held *Value) float64 { return float64(a.worth[held.ID]) / float64(1+max(v.ID-held.ID, 0)) }
	for i, held := range holders {
		if density(held) < density(holders[least]) {
			least = i
		}
	}
	return least
}
