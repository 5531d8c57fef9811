package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func (f *Frame) name(in *instr) *object.Str { return f.unit.names[in.k] }

func loadConsts(_ *thread, f *Frame, in *instr) error {
	for i, v := range unsafe.Slice((*object.Value)(in.aux), in.n) {
		f.regs.setWord(in.a+reg(i), v.Word()) // the unit keeps them alive
	}
	return nil
}

func badClosure(_ *thread, f *Frame, in *instr) error {
	return object.TypeError.Errorf("%s requires a closure of exactly length %d", f.Code().Name, in.n)
}

func unboundLocal(_ *thread, f *Frame, in *instr) error { return f.unbound(int(in.b)) }

func deleteLocal(t *thread, f *Frame, in *instr) error {
	old := f.regs.get(in.b)
	if old.IsNil() {
		return f.unbound(int(in.b))
	}
	f.regs.set(in.b, object.Nil)
	t.dropped(old)
	return nil
}

// dropped follows `del` of a variable that held old.
func (t *thread) dropped(old object.Value) {
	if old.IsObject() && !old.IsNilOrNone() {
		lifetime.Dropped(&t.Thread, old)
	}
}

func (f *Frame) unbound(local int) error {
	name := f.unit.localNames[local]
	if f.Code().LocalsPlusKinds[local]&bytecode.KindFree != 0 {
		return ops.NameError("cannot access free variable '%s' where it is not associated with a value in enclosing scope", name)
	}
	return object.UnboundLocalError.Errorf("cannot access local variable '%s' where it is not associated with a value", name)
}

func (f *Frame) cell(local int) (*object.Cell, error) {
	if cell, ok := object.AsCell(f.regs.get(reg(local)).OrNone()); ok {
		return cell, nil
	}
	return nil, object.SystemError.Errorf("variable '%s' has no cell", f.unit.localNames[local])
}

func (f *Frame) cellContent(local int) (object.Value, error) {
	cell, err := f.cell(local)
	if err != nil {
		return object.Nil, err
	}
	if v := cell.Content.Load(); !v.IsNil() {
		return v, nil
	}
	return object.Nil, f.unbound(local)
}

func getCell(_ *thread, f *Frame, in *instr) error {
	v, err := f.cellContent(int(in.b))
	return f.give(in, v, err)
}

func setCell(t *thread, f *Frame, in *instr) error {
	cell, err := f.cell(int(in.b))
	if err != nil {
		return err
	}
	if f.updatesNumber(in) {
		return t.update(f, in, func(old, x object.Value) (object.Value, error) {
			t.Acquire(&cell.Lock)
			defer t.Release(&cell.Lock)
			return ops.SwapField(&cell.Content, old, x), nil
		})
	}
	cell.Set(&t.Thread, f.regs.get(in.a))
	return nil
}

func (t *thread) planGlobal(f *Frame, in *instr) {
	if in.global() == ops.NoGlobal || t.sampled() {
		if c := ops.PlanGlobal(f.fn, f.name(in)); c != ops.NoGlobal {
			setCache(in, c)
		}
	}
}

func getGlobal(t *thread, f *Frame, in *instr) error {
	t.planGlobal(f, in)
	v, err := ops.Global(&t.Thread, f.fn, f.name(in))
	return f.give(in, v, err)
}

// storeCachedGlobal is the short way of setGlobal, and reports whether it has stored.
func (t *thread) storeCachedGlobal(f *Frame, in *instr) bool {
	lock, c := &f.fn.Globals.Lock, in.global()
	if !t.AcquireUnowned(lock) {
		return false
	}
	// An update that starts from what is still there needs no second try.
	stores := c.InGlobals(f.fn) && !c.Place.Load().IsNil() && (in.n == 0 || c.Place.Load() == f.regs.get(in.prev().b))
	if stores {
		c.Place.Store(f.regs.get(in.a))
	}
	t.Release(lock)
	return stores
}

func setGlobal(t *thread, f *Frame, in *instr) error {
	globals := f.fn.Globals
	if t.storeCachedGlobal(f, in) {
		return nil
	}
	if t.sampled() {
		setCache(in, ops.PlanGlobal(f.fn, f.name(in)))
	}
	if f.updatesNumber(in) {
		return t.update(f, in, func(old, x object.Value) (object.Value, error) {
			return ops.SwapInDict(&t.Thread, globals, f.name(in).Value(), old, x)
		})
	}
	globals.SetStr(&t.Thread, f.name(in), f.regs.get(in.a))
	return nil
}

// namespace returns the mapping of a module or class body. Called as a function, such code uses its globals.
func (f *Frame) namespace() (object.Value, error) {
	switch {
	case !f.locals.IsNil():
		return f.locals, nil
	case needsNamespace(f.Code()):
		return f.fn.Globals.Value(), nil
	}
	return object.Nil, object.SystemError.Errorf("no locals found")
}

func getName(t *thread, f *Frame, in *instr) error {
	locals, err := f.namespace()
	if err != nil {
		return err
	}
	// Most of a module's body runs once, so a cache is not worth making at first.
	if locals == f.fn.Globals.Value() && locals.Is(object.DictType) && t.sampled() {
		setCache(in, ops.PlanGlobal(f.fn, f.name(in)))
	}
	v, err := ops.LookupName(&t.Thread, locals, f.name(in))
	if v.IsNil() && err == nil {
		if v = f.fn.Globals.GetStr(f.name(in)); v.IsNil() {
			v, err = ops.Builtin(&t.Thread, f.fn, f.name(in))
		}
	}
	return f.give(in, v, err)
}

func setName(t *thread, f *Frame, in *instr) error {
	locals, err := f.namespace()
	if err != nil {
		return err
	}
	if d, ok := object.ExactDict(locals); ok && d == f.fn.Globals {
		return setGlobal(t, f, in)
	}
	return ops.SetItem(&t.Thread, locals, f.name(in).Value(), f.regs.get(in.a))
}

// attrCache returns the record for v, planning one if there is none. It is
// NoAttrs, which takes the generic way, at a site that sees too many shapes.
func (t *thread) attrCache(f *Frame, in *instr, v object.Value, plan ops.Planner) *ops.AttrCache {
	chain := in.attrs()
	c := chain.Find(v.Shape())
	switch {
	case c.Holds(v):
		return c
	case (chain.Full() || c.Kind == ops.AttrOfClass) && !t.sampled():
		return ops.NoAttrs
	}
	c = plan(v, f.name(in)).Before(chain)
	setCache(in, c)
	return c
}

func getAttr(t *thread, f *Frame, in *instr) error {
	v, method := f.regs.get(in.b), in.n != 0
	c := t.attrCache(f, in, v, ops.PlanGet)
	if c == ops.NoAttrs {
		c = ops.SharedGet(v, f.name(in))
	}
	if c.Kind == ops.AttrProperty && !method {
		if getter, ok := object.AsFunction(object.Unchecked[object.Property](c.Value).Getter.Load().OrNone()); ok {
			return t.callInline(getter, exitToCaller, v)
		}
	}
	x, self, err := c.Get(&t.Thread, v, f.name(in), method)
	if method && err == nil {
		f.regs.set(in.c, self)
	}
	return f.give(in, x, err)
}

// giveAttribute stores a result of OpGetAttr that takes no receiver.
func (f *Frame) giveAttribute(in *instr, v object.Value) {
	if f.regs.set(in.a, v); in.n != 0 {
		f.regs.set(in.c, object.Nil)
	}
}

func setAttr(t *thread, f *Frame, in *instr) error {
	v, name := f.regs.get(in.b), f.name(in)
	c := t.attrCache(f, in, v, ops.PlanSet)
	if c == ops.NoAttrs {
		if c = ops.SharedSet(v, name); c.StoreIfOwned(&t.Thread, v, f.regs.get(in.a)) {
			return nil
		}
	}
	if !f.updatesNumber(in) {
		return c.Set(&t.Thread, v, name, f.regs.get(in.a))
	}
	if c == ops.NoAttrs {
		c = ops.PlanSet(v, name)
	}
	return t.update(f, in, func(old, x object.Value) (object.Value, error) { return c.Swap(&t.Thread, v, name, old, x) })
}
