package itertools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type count struct {
	object.Header
	collection.Counter
}

type cycle struct {
	object.Header
	source object.Source
	saved  *object.List
	index  object.Word
}

type repeat struct {
	object.Header
	item      object.Value
	lock      object.Lock
	remaining object.Word // negative for no end
}

var (
	countType  = declare[count]("count")
	cycleType  = declare[cycle]("cycle")
	repeatType = declare[repeat]("repeat")
)

func init() {
	defineFill(countType, (*count).Fill)
	defineFill(cycleType, (*cycle).fill)
	defineFill(repeatType, (*repeat).fill)
	define(countType, nextCount, bind.F3("count($type, /, start=0, step=1)", newCount), "Count from start by step, without end.")
	countType.Define(object.Spec{Slots: object.Slots{Repr: countRepr}})
	define(cycleType, nextCycle, byPosition(cycleType, "iterable, /", 1, 1, newCycle), "Give the items of an iterable again and again.")
	define(repeatType, nextRepeat, bind.F3("repeat($type, /, object, times=?)", newRepeat), "Give an object so many times, or without end.",
		bind.F1("__length_hint__($self, /)", repeatLength))
	repeatType.Define(object.Spec{Slots: object.Slots{Repr: repeatRepr}})
}

func isNumber(v object.Value) bool {
	slots := v.Type().Slots()
	return slots.Index != nil || slots.Int != nil || slots.Float != nil || v.IsA(object.ComplexType)
}

func isOne(v object.Value) bool {
	n, ok := object.AsInt64(v)
	return ok && n == 1
}

func newCount(t *object.Thread, cls *object.Type, start, step object.Value) (object.Value, error) {
	if !isNumber(start) || !isNumber(step) {
		return object.Nil, object.TypeError.Errorf("a number is required")
	}
	if object.IsInt(start) && isOne(step) {
		start, step = object.ExactInt(start), object.Int(1)
	}
	c := create[count](t, cls)
	c.Init(t, start, step)
	return c.Value(), nil
}

func nextCount(t *object.Thread, v object.Value) (object.Value, error) {
	return object.Unchecked[count](v).Next(t)
}

func countRepr(t *object.Thread, v object.Value) (object.Value, error) {
	c, name := object.Unchecked[count](v), v.Type().ShortName().String()
	if isOne(c.Step) {
		return object.Sprintf(t, "%s(%v)", name, c.Peek())
	}
	return object.Sprintf(t, "%s(%v, %v)", name, c.Peek(), c.Step)
}

func newCycle(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
	c := create[cycle](t, cls)
	c.saved = object.NewList(t)
	return c.Value(), c.source.Open(t, args[0])
}

func (c *cycle) fill(t *object.Thread, into []object.Value) int {
	if c.source.IsOpen() {
		n := c.source.Fill(t, into)
		t.Acquire(&c.saved.Lock)
		defer t.Release(&c.saved.Lock)
		c.saved.LockedSplice(c.saved.Len(), c.saved.Len(), into[:n])
		return n
	}
	i, length := c.index.Load(), c.saved.Len()
	if length == 0 {
		return 0
	}
	for n := range into {
		if i >= length {
			i = 0
		}
		into[n] = c.saved.Get(i)
		i++
	}
	c.index.Store(i)
	return len(into)
}

func nextCycle(t *object.Thread, v object.Value) (object.Value, error) {
	c := object.Unchecked[cycle](v)
	if c.source.IsOpen() {
		if item, err := c.source.Next(t); err != nil {
			return object.Nil, err
		} else if !item.IsNil() {
			c.saved.Append(t, item)
			return item, nil
		}
		c.source.Drop()
	}
	i := c.index.Load()
	if i >= c.saved.Len() {
		i = 0
	}
	c.index.Store(i + 1)
	return c.saved.Get(i), nil
}

func newRepeat(t *object.Thread, cls *object.Type, item, times object.Value) (object.Value, error) {
	remaining := -1
	if !times.IsNil() {
		n, err := object.Size(t, times, object.OverflowError)
		if err != nil {
			return object.Nil, err
		}
		remaining = max(n, 0)
	}
	r := object.New[repeat](t, cls)
	r.item, r.lock, r.remaining = item, t.NewLock(), object.WordOf(remaining)
	return r.Value(), nil
}

func nextRepeat(t *object.Thread, v object.Value) (item object.Value, _ error) {
	r := object.Unchecked[repeat](v)
	if r.remaining.Load() < 0 {
		return r.item, nil
	}
	t.Acquire(&r.lock)
	if n := r.remaining.Load(); n > 0 {
		r.remaining.Store(n - 1)
		item = r.item
	}
	t.Release(&r.lock)
	return item, nil
}

func (r *repeat) fill(t *object.Thread, into []object.Value) int {
	t.Acquire(&r.lock)
	if n := r.remaining.Load(); n >= 0 {
		into = into[:min(len(into), n)]
		r.remaining.Store(n - len(into))
	}
	t.Release(&r.lock)
	for i := range into {
		into[i] = r.item
	}
	return len(into)
}

func repeatLength(_ *object.Thread, r *repeat) (object.Value, error) {
	if n := r.remaining.Load(); n >= 0 {
		return object.Int(n), nil
	}
	return object.Nil, object.TypeError.Errorf("len() of unsized object")
}

func repeatRepr(t *object.Thread, v object.Value) (object.Value, error) {
	r, name := object.Unchecked[repeat](v), v.Type().ShortName().String()
	if n := r.remaining.Load(); n >= 0 {
		return object.Sprintf(t, "%s(%v, %d)", name, r.item, n)
	}
	return object.Sprintf(t, "%s(%v)", name, r.item)
}
