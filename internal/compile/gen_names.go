package compile

import (
	"slices"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// The instructions for each kind of variable, indexed by syntax.Context.
var (
	fastOps   = [...]bc.Op{bc.LoadFast, bc.StoreFast, bc.DeleteFast}
	derefOps  = [...]bc.Op{bc.LoadDeref, bc.StoreDeref, bc.DeleteDeref}
	globalOps = [...]bc.Op{bc.LoadGlobal, bc.StoreGlobal, bc.DeleteGlobal}
	nameOps   = [...]bc.Op{bc.LoadName, bc.StoreName, bc.DeleteName}
)

// binding resolves a mangled name at the current point. Own is set for the
// variable of an inlined comprehension.
func (u *unit) binding(name string) (b scope.Binding, own bool) {
	for _, comp := range slices.Backward(u.comprehensions) {
		switch sym := comp.Lookup(name); sym.Binding {
		case scope.Local, scope.Cell:
			return sym.Binding, true
		case scope.GlobalExplicit, scope.GlobalImplicit:
			return sym.Binding, false
		case scope.Free:
			b = scope.Free
		}
	}
	if b == scope.Free && u.scope.Kind == scope.Class {
		return b, false
	}
	return u.scope.Lookup(name).Binding, false
}

// inClassBody reports whether names are looked up in a class's namespace.
func (u *unit) inClassBody() bool { return u.scope.Kind == scope.Class && len(u.comprehensions) == 0 }

func (u *unit) cellIndex(name string) int { return u.cells.find(name) }

func (u *unit) freeIndex(name string) int { return len(u.cells.items) + u.frees.find(name) }

func (e emitter) load(id string) emitter { return e.variable(id, syntax.Load) }

func (e emitter) store(id string) emitter { return e.variable(id, syntax.Store) }

// unbind deletes a variable, whether or not it has a value.
func (e emitter) unbind(id string) emitter {
	return e.constant(none).store(id).variable(id, syntax.Del)
}

func (e emitter) variable(id string, ctx syntax.Context) emitter {
	u := e.u
	name := u.scope.Mangle(id)
	binding, own := u.binding(name)
	loading := ctx == syntax.Load
	switch {
	case binding == scope.Cell:
		return e.cell(u.cellIndex(name), ctx)
	case binding == scope.Free:
		return e.cell(u.freeIndex(name), ctx)
	case binding == scope.Local && (own || u.scope.IsFunction()):
		return e.arg(fastOps[ctx], u.locals.add(name))
	case binding == scope.GlobalImplicit && u.scope.SeesClass && loading:
		return e.classDict().arg(bc.LoadFromDictOrGlobals, u.names.add(name))
	case binding != scope.GlobalExplicit && (u.scope.Kind == scope.Module || u.inClassBody()):
		return e.arg(nameOps[ctx], u.names.add(name))
	case loading:
		return e.arg(bc.LoadGlobal, u.names.add(name)<<1)
	}
	return e.arg(globalOps[ctx], u.names.add(name))
}

func (e emitter) cell(index int, ctx syntax.Context) emitter {
	switch {
	case ctx == syntax.Load && e.u.inClassBody():
		return e.op(bc.LoadLocals).arg(bc.LoadFromDictOrDeref, index)
	case ctx == syntax.Load && e.u.scope.SeesClass:
		return e.classDict().arg(bc.LoadFromDictOrDeref, index)
	}
	return e.arg(derefOps[ctx], index)
}

func (e emitter) classDict() emitter { return e.arg(bc.LoadDeref, e.u.freeIndex(scope.ClassDictCell)) }

// capturedIndex returns the cell that a nested function gets for a name.
func (u *unit) capturedIndex(name string) int {
	binding, own := u.binding(name)
	isCell := binding == scope.Cell
	if u.scope.Kind == scope.Class && !own {
		isCell = scope.IsClassCell(name)
	}
	if isCell {
		return u.cellIndex(name)
	}
	return u.freeIndex(name)
}

// function makes a function from code. Attributes says what is already on the
// stack for it, lowest bit deepest.
func (e emitter) function(code *bc.Code, attributes int) emitter {
	frees := code.LocalsPlusNames[len(code.LocalsPlusNames)-code.CountSlots(bc.KindFree):]
	for _, name := range frees {
		e.arg(bc.LoadClosure, e.u.capturedIndex(name))
	}
	if len(frees) > 0 {
		e.arg(bc.BuildTuple, len(frees))
		attributes |= bc.FuncClosure
	}
	e.constant(code).op(bc.MakeFunction)
	for _, attribute := range [...]int{bc.FuncClosure, bc.FuncAnnotate, bc.FuncKwDefaults, bc.FuncDefaults} {
		if attributes&attribute != 0 {
			e.arg(bc.SetFunctionAttribute, attribute)
		}
	}
	return e
}
