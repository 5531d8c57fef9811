package frame

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// proxy is a function's f_locals: a view that writes through to its variables (PEP 667).
type proxy struct {
	object.Header
	frame *frame
}

var proxyType = object.NewType[proxy]("FrameLocalsProxy", object.ObjectType, object.MatchMapping)

func newProxy(f *frame) object.Value { return (&proxy{proxyType.ObjectHeader(), f}).Value() }

func init() {
	slots := object.Slots{
		Repr: proxyRepr, Compare: compareProxy, GetItem: proxyItem,
		Len: func(t *object.Thread, v object.Value) (int, error) {
			d, err := object.Unchecked[proxy](v).snapshot(t)
			return d.Len(), err
		},
		SetItem: func(t *object.Thread, v, key, x object.Value) error { return object.Unchecked[proxy](v).set(t, key, x) },
		Contains: func(t *object.Thread, v, key object.Value) (bool, error) {
			x, err := object.Unchecked[proxy](v).get(t, key)
			return !x.IsNil(), err
		},
		Iter: func(t *object.Thread, v object.Value) (object.Value, error) {
			d, err := object.Unchecked[proxy](v).snapshot(t)
			if err != nil {
				return object.Nil, err
			}
			return object.Iter(t, d.Value())
		},
	}
	slots.Binary[object.Or], slots.Inplace[object.Or] = proxyUnion, proxyUpdateInPlace
	proxyType.Define(object.Spec{Slots: slots, Members: proxyMembers})
}

func proxyMembers() []object.Member {
	return []object.Member{
		bind.New(bind.F2("FrameLocalsProxy($type, frame, /)", func(_ *object.Thread, _ *object.Type, f *frame) (object.Value, error) {
			return newProxy(f), nil
		})),
		listing("keys"), listing("values"), listing("items"), listing("__reversed__"),
		bind.F1("copy($self, /)", func(t *object.Thread, p *proxy) (object.Value, error) {
			d, err := p.snapshot(t)
			return d.Value(), err
		}),
		bind.F3("get($self, key, default=None, /)", func(t *object.Thread, p *proxy, key, otherwise object.Value) (object.Value, error) {
			if v, err := p.get(t, key); !v.IsNil() || err != nil {
				return v, err
			}
			return otherwise, nil
		}),
		bind.F3("setdefault($self, key, default=None, /)", func(t *object.Thread, p *proxy, key, otherwise object.Value) (object.Value, error) {
			if v, err := p.get(t, key); !v.IsNil() || err != nil {
				return v, err
			}
			return otherwise, p.set(t, key, otherwise)
		}),
		bind.F3("pop($self, key, default=?, /)", proxyPop),
		bind.F2("update($self, other, /)", func(t *object.Thread, p *proxy, other object.Value) (object.Value, error) {
			if !isDictOrProxy(other) {
				return object.Nil, object.TypeError.Errorf("update() argument must be dict or another FrameLocalsProxy")
			}
			return object.None, p.update(t, other)
		}),
	}
}

// listing declares a method that returns, as a list, what a dict's method of that name does.
func listing(name string) bind.Def {
	return bind.F1(name+"($self, /)", func(t *object.Thread, p *proxy) (object.Value, error) {
		d, err := p.snapshot(t)
		if err != nil {
			return object.Nil, err
		}
		view, err := object.CallMethod(t, d.Value(), object.Intern(name))
		if err != nil {
			return object.Nil, err
		}
		list, err := object.ToList(t, view)
		return list.Value(), err
	})
}

func (p *proxy) snapshot(t *object.Thread) (*object.Dict, error) {
	d := object.NewDict(t)
	for i, v := range p.frame.Variables(t) {
		if !v.IsNil() {
			d.SetStr(t, object.Intern(p.frame.Code.LocalsPlusNames[i]), v)
		}
	}
	if extra := p.frame.Extra(false); extra != nil {
		return d, d.Merge(t, extra.Value())
	}
	return d, nil
}

func (p *proxy) get(t *object.Thread, key object.Value) (object.Value, error) {
	d, err := p.snapshot(t)
	if err != nil {
		return object.Nil, err
	}
	return d.Get(t, key)
}

// variable returns the index of the variable that storing key would bind, or -1.
func (p *proxy) variable(t *object.Thread, key object.Value) (int, error) {
	hash, err := object.Hash(t, key)
	code := p.frame.Code
	for i := 0; err == nil && i < len(code.LocalsPlusNames); i++ {
		name, equal := object.Intern(code.LocalsPlusNames[i]), false
		if name.Hash() == hash && code.LocalsPlusKinds[i]&bytecode.KindHidden == 0 {
			if equal, err = object.Equal(t, name.Value(), key); equal {
				return i, nil
			}
		}
	}
	return -1, err
}

func (p *proxy) set(t *object.Thread, key, v object.Value) error {
	switch i, err := p.variable(t, key); {
	case err != nil:
		return err
	case v.IsNil():
		_, err := proxyPop(t, p, key, object.Nil)
		return err
	case i < 0:
		return p.frame.Extra(true).Set(t, key, v)
	default:
		p.frame.SetVariable(t, i, v)
		return nil
	}
}

func (p *proxy) update(t *object.Thread, other object.Value) error {
	return object.EachItem(t, other, func(key, v object.Value) error { return p.set(t, key, v) })
}

func proxyPop(t *object.Thread, p *proxy, key, otherwise object.Value) (object.Value, error) {
	if i, err := p.variable(t, key); err != nil {
		return object.Nil, err
	} else if i >= 0 {
		return object.Nil, object.ValueError.Errorf("cannot remove local variables from FrameLocalsProxy")
	}
	switch v, err := p.frame.Extra(true).Delete(t, key); {
	case !v.IsNil() || err != nil:
		return v, err
	case otherwise.IsNil():
		return object.Nil, object.KeyErrorFor(key)
	}
	return otherwise, nil
}

func proxyItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	x, err := object.Unchecked[proxy](v).get(t, key)
	if x.IsNil() && err == nil {
		err = object.Raisef(t, object.KeyError, "local variable '%v' is not defined", key)
	}
	return x, err
}

func proxyRepr(t *object.Thread, v object.Value) (object.Value, error) {
	if !t.EnterRepr(v) {
		return object.NewStr("{...}").Value(), nil
	}
	defer t.LeaveRepr()
	d, err := object.Unchecked[proxy](v).snapshot(t)
	if err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "%v", d.Value())
}

func compareProxy(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	p := object.Unchecked[proxy](a)
	if other, ok := object.Cast[proxy](b, proxyType); ok && op.IsEquality() {
		return object.Bool((p.frame == other.frame) == (op == object.Eq)), nil
	}
	if !b.IsA(object.DictType) {
		return object.NotImplemented, nil
	}
	d, err := p.snapshot(t)
	if err != nil {
		return object.Nil, err
	}
	return object.Compare(t, d.Value(), b, op)
}

func isDictOrProxy(v object.Value) bool { return v.IsA(object.DictType) || v.Is(proxyType) }

func proxyUnion(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !isDictOrProxy(a) || !isDictOrProxy(b) {
		return object.NotImplemented, nil
	}
	d := object.NewDict(t)
	if err := d.Merge(t, a); err != nil {
		return object.Nil, err
	}
	return d.Value(), d.Merge(t, b)
}

func proxyUpdateInPlace(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !isDictOrProxy(b) {
		return object.NotImplemented, nil
	}
	return a, object.Unchecked[proxy](a).update(t, b)
}
