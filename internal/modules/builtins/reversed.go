package builtins

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// A reverser subscripts a sequence from its last index down.
type reverser struct {
	object.Header
	seq   object.Field // Nil once exhausted
	index object.Word
}

var (
	reversedType    = object.NewType[reverser]("reversed", object.ObjectType, object.Subclassable)
	reversedSpecial = object.Intern("__reversed__")
)

func init() {
	ops.AddQuickCall("reversed", 1, func(_ *object.Thread, seq, _, _, _ object.Value) (object.Value, error) {
		if list, ok := object.ExactList(seq); ok {
			return object.NewReverseIterator(list), nil
		}
		return object.Nil, nil
	})
	reversedType.Define(object.Spec{
		Doc:   "An iterator over a sequence from its end.",
		Slots: object.Slots{Iter: object.Self, Next: nextReversed, Fill: fillReversed},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("reversed($type, sequence, /)", newReverser)),
				bind.F1("__length_hint__($self, /)", reverserLengthHint),
				bind.F1("__reduce__($self, /)", reduceReverser),
				bind.F2("__setstate__($self, state, /)", setReverserState),
			}
		},
	})
}

func newReverser(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls, args, err := collection.NewArgs(reversedType, args, kw, 1, 1)
	if err != nil {
		return object.Nil, err
	}
	seq := args[0]
	method := seq.Type().Lookup(reversedSpecial)
	if !method.IsNilOrNone() {
		return object.CallFound(t, method, seq)
	} else if method.IsNone() || !object.IsSequence(seq) {
		return object.Nil, object.TypeError.Errorf("'%s' object is not reversible", seq.TypeName())
	}
	n, err := object.Len(t, seq)
	if err != nil {
		return object.Nil, err
	}
	r := object.New[reverser](t, cls)
	r.seq, r.index = object.FieldOf(seq), object.WordOf(n-1)
	return r.Value(), nil
}

func fillReversed(_ *object.Thread, v object.Value, into []object.Value) int {
	r := object.Unchecked[reverser](v)
	seq, i := r.seq.Load().OrNone(), r.index.Load()
	into = into[:max(min(len(into), i+1), 0)]
	if s, ok := object.ExactStr(seq); ok {
		for k := range into {
			into[k] = object.Char(s.At(i - k)).Value()
		}
	} else if tuple, ok := object.ExactTuple(seq); ok {
		for k := range into {
			into[k] = tuple.At(i - k)
		}
	} else {
		return 0
	}
	r.index.Store(i - len(into))
	return len(into)
}

func nextReversed(t *object.Thread, v object.Value) (item object.Value, err error) {
	r := object.Unchecked[reverser](v)
	if seq, i := r.seq.Load(), r.index.Load(); i >= 0 && !seq.IsNil() {
		if item, err = object.GetItem(t, seq, object.Int(i)); err == nil {
			r.index.Store(i - 1)
			return item, nil
		} else if object.ErrorIs(err, object.IndexError) || object.ErrorIs(err, object.StopIteration) {
			err = nil
		}
	}
	r.seq.Store(object.Nil)
	return object.Nil, err
}

func reverserLengthHint(t *object.Thread, r *reverser) (object.Value, error) {
	seq, remaining := r.seq.Load(), r.index.Load()+1
	if seq.IsNil() {
		return object.Int(0), nil
	}
	n, err := object.Len(t, seq)
	if n < remaining {
		remaining = 0
	}
	return object.Int(remaining), err
}

func reduceReverser(_ *object.Thread, r *reverser) (object.Value, error) {
	if seq := r.seq.Load(); !seq.IsNil() {
		return collection.Tuple(r.Type().Value(), collection.Tuple(seq), object.Int(r.index.Load())), nil
	}
	return collection.Tuple(r.Type().Value(), collection.Tuple(collection.Tuple())), nil
}

func setReverserState(t *object.Thread, r *reverser, state object.Value) (object.Value, error) {
	i, err := collection.StateIndex(state)
	if seq := r.seq.Load(); err == nil && !seq.IsNil() {
		var n int
		if n, err = object.Len(t, seq); err == nil {
			r.index.Store(min(max(i, -1), n-1))
		}
	}
	return object.None, err
}
