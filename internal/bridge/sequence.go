package bridge

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/goroutine"
	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

// isSequence reports whether a function type has the form of iter.Seq or iter.Seq2.
func isSequence(typ reflect.Type) bool {
	return typ.CanSeq2() || typ.CanSeq() && typ.In(0).NumIn() == 1
}

// itemSignature describes what a sequence yields as if a function returned it, so that a second value of type error is a failure.
func itemSignature(sequence reflect.Type) *signature {
	return signatureOf(reflect.FuncOf(nil, slices.Collect(sequence.In(0).Ins()), false))
}

type sequence struct{ wrapper }

// A puller is an iterator over a Go sequence.
type puller struct {
	object.Header
	running sync.Mutex
	// The three are closures, which no search for garbage follows.
	next    func() ([]reflect.Value, bool)
	stop    func()
	convert func(*interp.Caller, string, []reflect.Value) (object.Value, error)
}

var (
	sequenceType = object.NewType[sequence]("gorgon.Sequence", object.ObjectType, 0)
	pullerType   = object.NewType[puller]("gorgon.Iterator", object.ObjectType, 0)
)

func init() {
	sequenceType.Define(object.Spec{Doc: "A Go iter.Seq or iter.Seq2.", Slots: object.Slots{Iter: pull}})
	pullerType.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: pullerNext, Finalize: pullerStop}})
}

func newSequence(v reflect.Value) object.Value { return wrap(sequenceType, v) }

func pull(t *object.Thread, self object.Value) (object.Value, error) {
	source := object.Unchecked[sequence](self).value
	p := object.New[puller](t, pullerType)
	p.convert = itemSignature(source.Type()).resultsToPython
	yieldType := source.Type().In(0)
	p.next, p.stop = goroutine.Pull(func(yield func([]reflect.Value) bool) {
		source.Call([]reflect.Value{reflect.MakeFunc(yieldType, func(item []reflect.Value) []reflect.Value {
			return []reflect.Value{reflect.ValueOf(yield(slices.Clone(item))).Convert(yieldType.Out(0))}
		})})
	})
	return p.Value(), nil
}

func pullerNext(t *object.Thread, self object.Value) (object.Value, error) {
	p, c := object.Unchecked[puller](self), interp.CallerOf(t)
	if !p.running.TryLock() {
		return object.Nil, object.ValueError.Errorf("iterator already executing")
	}
	defer p.running.Unlock()
	var item []reflect.Value
	var more bool
	if err := callGo(c, func() { item, more = p.next() }); err != nil || !more {
		return object.Nil, err
	}
	return p.convert(c, "next", item)
}

// pullerStop runs even on a thread that is stopping, or the sequence's goroutine would never end.
func pullerStop(t *object.Thread, self object.Value) error {
	p := object.Unchecked[puller](self)
	if !p.running.TryLock() {
		return nil
	}
	defer p.running.Unlock()
	t.Park()
	return runParked(interp.CallerOf(t), p.stop)
}

// sequence returns a Go sequence of a type that iterates over h, afresh each time.
func (h *Handle) sequence(ctx context.Context, typ reflect.Type) reflect.Value {
	s := itemSignature(typ)
	return reflect.MakeFunc(typ, func(in []reflect.Value) []reflect.Value {
		h.iterate(ctx, s, func(item []reflect.Value) bool { return in[0].Call(item)[0].Bool() })
		return nil
	})
}

func (h *Handle) iterate(ctx context.Context, s *signature, yield func([]reflect.Value) bool) {
	var iterator *Handle
	err := h.do(ctx, func(c *interp.Caller) (err error) {
		v := h.value
		if len(s.results) == 2 && isMapping(v) {
			v, err = object.CallMethod(c.T, v, object.Intern("items"))
		}
		if err == nil {
			defer c.T.Pop(c.T.Hold(v))
			v, err = object.Iter(c.T, v)
			iterator = newHandle(c, v)
		}
		return err
	})
	for index := 0; err == nil; index++ {
		var item []reflect.Value
		var more bool
		if item, more, err = iterator.advance(ctx, s, index); err == nil && (!more || !yield(s.finish(item, nil))) {
			return
		}
	}
	yield(s.finish(nil, err))
}

func (h *Handle) advance(ctx context.Context, s *signature, index int) (item []reflect.Value, more bool, err error) {
	err = h.do(ctx, func(c *interp.Caller) error {
		v, err := object.Next(c.T, h.value)
		if more = err == nil && !v.IsNil(); more {
			if item, err = unpack(c, v, s.results); err != nil {
				return explain(within(err, "[%d]", index), "items")
			}
		}
		return err
	})
	return item, more, err
}
