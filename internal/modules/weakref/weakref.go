// Package weakref is the module _weakref.
package weakref

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

var nameName = object.Intern("__name__")

func init() {
	object.RegisterModule("_weakref", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			object.WeakRefType, proxyType, callableProxyType,
			bind.Const("ref", object.WeakRefType),
			bind.F2("proxy(object, callback=None, /)", newProxy).Doc("Return an object that acts as another without keeping it alive."),
			bind.F1("getweakrefcount(object, /)", count).Doc("Return the number of weak references to an object."),
			bind.F1("getweakrefs(object, /)", list).Doc("Return a list of the weak references to an object."),
			bind.F2("_remove_dead_weakref(dct, key, /)", removeDead),
		)
		return nil
	})
	ops.AddQuickCall(object.WeakRefType.Name(), 1, func(t *object.Thread, v, _, _, _ object.Value) (object.Value, error) {
		return refer(t, object.WeakRefType, v, object.Nil, object.SharedRef)
	})
	ops.AddQuickCall(object.WeakRefType.Name(), 2, func(t *object.Thread, v, callback, _, _ object.Value) (object.Value, error) {
		return refer(t, object.WeakRefType, v, callback, object.SharedRef)
	})
	object.WeakRefType.Define(object.Spec{
		Slots: object.Slots{Repr: refRepr, Hash: refHash, QuickHash: knownHash, Call: callRef, Compare: compareRefs, QuickEqual: quicklyEqualRefs},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("ref($type, *args, **kwargs)", newRef)),
				bind.Init(bind.Raw("ref($self, /, *args, **kwargs)", initRef)),
				bind.ClassGetItem(),
				bind.ReadOnly("__callback__", func(r *object.WeakRef) object.Value { return r.Callback.Load() }),
			}
		},
	})
}

func asRef(v object.Value) *object.WeakRef { return object.Unchecked[object.WeakRef](v) }

func refer(t *object.Thread, cls *object.Type, v, callback object.Value, sharing object.Sharing) (object.Value, error) {
	if !v.Type().Has(object.WeakRefable) {
		return object.Nil, object.TypeError.Errorf("cannot create weak reference to '%s' object", v.TypeName())
	}
	if callback.IsNilOrNone() {
		callback = object.Nil
	} else {
		sharing = object.Unshared
	}
	return object.NewWeakRef(t, cls, v, callback, sharing).Value(), nil
}

// newRef ignores keywords, which are for a subclass's __init__.
func newRef(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls := object.Unchecked[object.Type](args[0])
	args, _ = object.SplitArgs(args[1:], kw)
	if err := object.CheckArgCount("__new__", len(args), 1, 2); err != nil {
		return object.Nil, err
	}
	callback, sharing := object.Nil, object.Unshared
	if len(args) == 2 {
		callback = args[1]
	}
	if cls == object.WeakRefType {
		sharing = object.SharedRef
	}
	return refer(t, cls, args[0], callback, sharing)
}

func initRef(_ *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil {
		return object.Nil, object.TypeError.Errorf("ref() takes no keyword arguments")
	}
	return object.None, object.CheckArgCount("__init__", len(args)-1, 1, 2)
}

func callRef(_ *object.Thread, v object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil {
		return object.Nil, object.TypeError.Errorf("weakref() takes no keyword arguments")
	}
	return asRef(v).Referent().OrNone(), object.CheckArgCount("weakref", len(args), 0, 0)
}

func describe(kind string, v, referent object.Value, detail string) object.Value {
	state := "dead"
	if !referent.IsNil() {
		state = fmt.Sprintf("to '%s' at %#x%s", referent.Type().FullName(), referent.ID(), detail)
	}
	return object.NewStr(fmt.Sprintf("<%s at %#x; %s>", kind, v.ID(), state)).Value()
}

func refRepr(t *object.Thread, v object.Value) (object.Value, error) {
	referent, detail := asRef(v).Referent(), ""
	if name, err := object.LookupSpecial(t, referent.OrNone(), nameName); err == nil && object.IsStr(name.OrNone()) {
		detail = " (" + object.Unchecked[object.Str](name).String() + ")"
	}
	return describe("weakref", v, referent, detail), nil
}

func knownHash(v object.Value, _ int) (hash int64, ok bool) {
	return object.AsInt64(asRef(v).Hash.Load().OrNone())
}

func refHash(t *object.Thread, v object.Value) (int64, error) {
	r := asRef(v)
	if known, ok := knownHash(v, 0); ok {
		return known, nil
	}
	referent := r.Referent()
	if referent.IsNil() {
		return 0, object.TypeError.Errorf("weak object has gone away")
	}
	if err := t.Enter(" while hashing"); err != nil {
		return 0, err
	}
	defer t.Leave()
	hash, err := object.Hash(t, referent)
	if err == nil {
		r.Hash.Store(object.Int64(hash))
	}
	return hash, err
}

func quicklyEqualRefs(a, b object.Value, depth int) (equal, sure bool) {
	x, y := asRef(a).Referent(), asRef(b).Referent()
	if x.IsNil() || y.IsNil() {
		return a == b, true
	} else if x == y { // == asks even an object about itself
		sure = object.ComparesByIdentity(x)
		return sure, sure
	}
	return object.QuickEqualWithin(x, y, depth)
}

func compareRefs(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !op.IsEquality() || !object.WeakRefType.Accepts(b) {
		return object.NotImplemented, nil
	}
	x, y := asRef(a).Referent(), asRef(b).Referent()
	if x.IsNil() || y.IsNil() {
		return object.Bool((a == b) == (op == object.Eq)), nil
	}
	return object.Compare(t, x, y, op)
}

func count(t *object.Thread, v object.Value) (object.Value, error) {
	return object.Int(len(object.WeakRefsTo(t, v))), nil
}

func list(t *object.Thread, v object.Value) (object.Value, error) {
	refs := object.NewList(t)
	for _, r := range object.WeakRefsTo(t, v) {
		refs.Append(t, r.Value())
	}
	return refs.Value(), nil
}

// removeDead deletes d[key] if it is a dead reference, in one atomic step.
func removeDead(t *object.Thread, d *object.Dict, key object.Value) (object.Value, error) {
	v, err := d.Get(t, key)
	switch {
	case err != nil || v.IsNil():
	case !object.WeakRefType.Accepts(v) && !isProxy(v):
		err = object.TypeError.Errorf("not a weakref")
	case asRef(v).Referent().IsNil():
		err = d.DeleteIfValue(t, key, v)
	}
	return object.None, err
}
