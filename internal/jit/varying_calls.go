package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Calls whose callee is not known, but has been one of a few, as in `type(self)(x)` or `handlers[op](x)`.

// callOneOf has a way for each callee seen, but for the functions that have been dealt with.
func (b *builder) callOneOf(list []vm.Reg, done []object.Value) {
	in := b.in()
	w := b.ref(b.get(in.B))
	functions, allFunctions := b.worthTelling(in.Functions, len(list), done)
	methods, allMethods := b.worthTelling(in.Methods, len(list)+1, nil)
	complete := allFunctions && allMethods && len(in.Callees) < vm.MaxRecordedCallees && (!in.CallsOthers || in.Callees != nil)
	otherwise := func() {
		switch {
		case complete && in.Failures == 0:
			b.bail(vm.Guard)
		case in.Functions == nil && in.Methods == nil && !slices.ContainsFunc(in.Callees, isPythonClass):
			b.callAny(list)
		default:
			b.callUnforeseen(list)
		}
	}
	for _, callee := range in.Callees {
		c := ops.PlanCall(callee, len(list), in.Keywords)
		if c == nil || c.Callee != callee || len(in.Callees) == vm.MaxRecordedCallees {
			complete = false
		} else if !b.when(equal(w, b.word(callee)), func() { b.callAsPlanned(c, list) }) {
			return
		}
	}
	if len(methods) > 0 && !b.when(b.hasRootShape(w, object.MethodType), func() {
		self := valueOf(b.loadFixed(ssa.Ref, field(w, unsafe.Offsetof(anyMethod.Self))))
		b.callByCode(b.loadFixed(ssa.Ref, field(w, unsafe.Offsetof(anyMethod.Func))), methods, []value{self}, list, otherwise)
	}) {
		return
	}
	b.callByCode(w, functions, nil, list, otherwise)
}

func isPythonClass(v object.Value) bool {
	class, ok := object.AsType(v)
	return ok && class.Has(object.Heap)
}

// worthTelling returns the models that can be called in a shorter way than an unknown function, and reports whether that is all.
func (b *builder) worthTelling(models []*object.Function, args int, done []object.Value) (chosen []*object.Function, all bool) {
	for _, model := range models {
		code := model.Code.Load()
		source := b.sourceOf(code)
		// One code that has run with several globals is called as any function is.
		if source == nil || slices.ContainsFunc(models, func(other *object.Function) bool { return other != model && other.Code.Load() == code }) ||
			slices.ContainsFunc(done, func(fn object.Value) bool { return object.Unchecked[object.Function](fn).Code.Load() == code }) {
			continue
		}
		needsBinding := b.in().Keywords != nil || source.SimpleArgs != args
		if needsBinding || len(models) == 1 || len(models) < vm.MaxRecordedCallees && b.mayInline(model) && source.isLeaf() {
			chosen = append(chosen, model)
		}
	}
	return chosen, len(chosen) == len(models) && len(models) < vm.MaxRecordedCallees
}

// isLeaf reports whether s has called no Python function, as far as is known.
func (s *source) isLeaf() bool {
	return !slices.ContainsFunc(s.Instrs, func(in vm.Instr) bool { return in.Op == vm.OpCall && in.Call == ops.NoCall })
}

// callByCode calls fn as the model whose code and namespaces it has, with first before the arguments.
func (b *builder) callByCode(fn *ssa.Value, models []*object.Function, first []value, list []vm.Reg, otherwise func()) {
	if len(models) == 0 {
		otherwise()
		return
	}
	part := func(offset uintptr) *ssa.Value { return b.loadFixed(ssa.Ref, field(fn, offset)) }
	b.branch(b.hasRootShape(fn, object.FunctionType), func() {
		for _, model := range models {
			if !b.when(equal(part(unsafe.Offsetof(model.Code)), b.word(model.Code.Load().Value())), func() {
				b.guardModel(fn, model)
				b.callFunctionAs(callee{model, typed(fn, object.FunctionType)}, slices.Concat(first, b.gather(list)))
			}) {
				return
			}
		}
		otherwise()
	}, otherwise)
}

// guardModel guards that a function has a model's namespaces.
func (b *builder) guardModel(fn *ssa.Value, model *object.Function) {
	b.guard(equal(b.loadFixed(ssa.Ref, field(fn, unsafe.Offsetof(model.Globals))), embed(b, model.Globals)))
	b.guard(equal(b.loadFixed(ssa.Ref, field(fn, unsafe.Offsetof(model.Builtins))), b.word(model.Builtins)))
}
