package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// Instructions on names, imports and functions.

func (s step) makeCell() (object.Value, error) {
	return object.NewCell(s.py(), s.operand(0)).Value(), nil
}

func (s step) deleteAttr() (object.Value, error) {
	return object.Nil, object.SetAttr(s.py(), s.operand(0), s.name(), object.Nil)
}

func (s step) deleteDeref() (object.Value, error) {
	old, err := s.f.cellContent(s.arg())
	if err == nil {
		object.Unchecked[object.Cell](s.f.regs.get(reg(s.arg()))).Set(s.py(), object.Nil)
		s.dropped(old)
	}
	return object.Nil, err
}

func (s step) deleteGlobal() (object.Value, error) { return s.deleteFrom(s.f.fn.Globals) }

func (s step) deleteFrom(namespace *object.Dict) (object.Value, error) {
	old := namespace.DeleteStr(s.py(), s.name())
	if old.IsNil() {
		return object.Nil, ops.Undefined(s.name())
	}
	s.dropped(old)
	return object.Nil, nil
}

func (s step) deleteName() (object.Value, error) {
	locals, err := s.f.namespace()
	if d, ok := object.ExactDict(locals.OrNone()); ok {
		return s.deleteFrom(d)
	}
	if err == nil && object.SetItem(s.py(), locals, s.name().Value(), object.Nil) != nil {
		err = ops.Undefined(s.name())
	}
	return object.Nil, err
}

func (s step) loadLocals() (object.Value, error) { return s.f.namespace() }

func (s step) loadFromDictOrDeref() (object.Value, error) {
	if v, err := ops.LookupName(s.py(), s.operand(0), s.f.unit.localNames[s.arg()]); !v.IsNil() || err != nil {
		return v, err
	}
	return s.f.cellContent(s.arg())
}

func (s step) loadFromDictOrGlobals() (object.Value, error) {
	if v, err := ops.LookupName(s.py(), s.operand(0), s.name()); !v.IsNil() || err != nil {
		return v, err
	}
	return ops.Global(s.py(), s.f.fn, s.name())
}

var (
	nameAnnotations = object.Intern("__annotations__")
	nameBuildClass  = object.Intern("__build_class__")
)

func (s step) loadBuildClass() (object.Value, error) {
	v, err := ops.LookupName(s.py(), s.f.fn.Builtins, nameBuildClass)
	if v.IsNil() && err == nil {
		err = object.NameError.Errorf("__build_class__ not found")
	}
	return v, err
}

// originals holds the built-ins all and any, which the compiler inlines unless they have been replaced.
var originals = object.NewPerRuntime[[2]object.Field]()

func (s step) loadCommonConstant() (object.Value, error) {
	if v := CommonConstant(s.Runtime, s.arg()); !v.IsNil() {
		return v, nil
	}
	return object.Alloc(s.py(), object.ObjectType), nil // identical to nothing
}

// CommonConstant returns the value of LOAD_COMMON_CONSTANT, or Nil if the program has replaced it before its first use.
func CommonConstant(r *object.Runtime, which int) object.Value {
	switch which {
	case bytecode.CommonAssertionError:
		return object.AssertionError.Value()
	case bytecode.CommonNotImplementedError:
		return object.NotImplementedError.Value()
	case bytecode.CommonTuple:
		return object.TupleType.Value()
	}
	known := &originals.Of(r)[which-bytecode.CommonAll]
	if known.Load().IsNil() {
		name := object.Intern(pick(which == bytecode.CommonAll, "all", "any"))
		if b, ok := object.AsBuiltin(r.Builtins.GetStr(name).OrNone()); ok && b.Name == name {
			known.Store(b.Value())
		}
	}
	return known.Load()
}

func (s step) loadSuperAttr() (object.Value, error) {
	method := s.arg()&1 != 0
	v, self, err := ops.SuperAttr(s.py(), s.operand(0), s.operand(1), s.operand(2), s.f.unit.names[s.arg()>>2], method, s.arg()&2 != 0)
	if method && err == nil {
		s.second(self)
	}
	return v, err
}

func (s step) setupAnnotations() (object.Value, error) {
	locals, err := s.f.namespace()
	if err != nil {
		return object.Nil, err
	}
	if v, err := ops.LookupName(s.py(), locals, nameAnnotations); !v.IsNil() || err != nil {
		return object.Nil, err
	}
	return object.Nil, object.SetItem(s.py(), locals, nameAnnotations.Value(), object.NewDict(s.py()).Value())
}

func (s step) importName() (object.Value, error) {
	return ops.ImportName(s.py(), s.f.fn, s.f.locals, s.name(), s.operand(1), s.operand(0))
}

func (s step) importFrom() (object.Value, error) {
	return ops.ImportFrom(s.py(), s.operand(0), s.name())
}

func (s step) makeFunction() (object.Value, error) {
	code, ok := object.AsCode(s.operand(0))
	if !ok {
		return object.Nil, wrongOperand(s.operand(0))
	}
	return NewFunction(s.py(), code, s.f.fn.Globals).Value(), nil
}

func (s step) setFunctionAttribute() (object.Value, error) {
	v := s.operand(0)
	fn, ok := object.AsFunction(s.operand(1))
	tuple, isTuple := object.AsTuple(v)
	switch {
	case ok && s.arg() == bytecode.FuncDefaults && isTuple:
		fn.Defaults.Store(v)
	case ok && s.arg() == bytecode.FuncKwDefaults && v.IsA(object.DictType):
		fn.KwDefaults.Store(v)
	case ok && s.arg() == bytecode.FuncClosure && isTuple:
		fn.Closure = tuple
	case ok && s.arg() == bytecode.FuncAnnotations:
		fn.Detail().Annotations.Store(v)
	case ok && s.arg() == bytecode.FuncAnnotate:
		if annotate, ok := object.AsFunction(v); ok {
			annotate.DetailAs(fn.QualName().String() + ".__annotate__")
		}
		fn.Detail().Annotate.Store(v)
	default:
		return object.Nil, wrongOperand(v)
	}
	return fn.Value(), nil
}

func (s step) callFunctionEx() (object.Value, error) {
	callee, iterable, mapping := s.operand(0), s.operand(2), s.operand(3)
	kwargs, isDict := object.ExactDict(mapping.OrNone())
	if !isDict && !mapping.IsNil() { // lowering has left out the copy of a lone **mapping
		kwargs = object.NewDict(s.py())
		defer s.Pop(s.Hold(kwargs.Value()))
		if err := ops.MergeKeywords(s.py(), kwargs, mapping, callee); err != nil {
			return object.Nil, err
		}
	}
	if !object.IsIterable(iterable) {
		return object.Nil, object.TypeError.Errorf("%s argument after * must be an iterable, not %s", ops.CalleeName(s.py(), callee), iterable.TypeName())
	}
	args, err := object.ToTuple(s.py(), iterable)
	if err != nil {
		return object.Nil, err
	}
	if isDict || mapping.IsNil() {
		if pushed, err := s.pushSpread(callee, args.Items(), kwargs); pushed {
			return object.Nil, err
		}
	}
	return object.CallDict(s.py(), callee, args.Items(), kwargs)
}

// callKw is the CALL_KW whose names lowering could not see.
func (s step) callKw() (object.Value, error) {
	names, ok := object.ExactTuple(s.last())
	if !ok || !validKeywords(names, s.arg()) {
		return object.Nil, wrongOperand(s.last())
	}
	all := s.operands()
	defer s.Pop(all)
	return object.CallKw(s.py(), all[0], all[pick(all[1].IsNil(), 2, 1):len(all)-1], names)
}

func (s step) intrinsic1() (object.Value, error) {
	t, v := s.py(), s.operand(0)
	switch s.arg() {
	case bytecode.IntrinsicPrint:
		hook := t.Runtime.Sys.GetStr(object.Intern("displayhook"))
		if hook.IsNil() {
			return object.Nil, object.RuntimeError.Errorf("lost sys.displayhook")
		}
		return object.Call(t, hook, v)
	case bytecode.IntrinsicImportStar:
		locals, err := s.f.namespace()
		if err == nil {
			err = ops.ImportStar(t, v, locals)
		}
		return object.None, err
	case bytecode.IntrinsicStopIterationError:
		return s.containStop(v), nil
	case bytecode.IntrinsicAsyncGenWrap:
		return GeneratorHooks.WrapYield(v), nil
	case bytecode.IntrinsicUnaryPositive:
		return object.Pos(t, v)
	case bytecode.IntrinsicListToTuple:
		tuple, err := object.ToTuple(t, v)
		return tuple.Value(), err
	}
	return object.Hooks.Intrinsic1[s.arg()](t, v)
}

func (s step) intrinsic2() (object.Value, error) {
	a, b := s.operand(0), s.operand(1)
	if fn, ok := object.AsFunction(a); ok && s.arg() == bytecode.IntrinsicSetFunctionTypeParams {
		fn.Detail().TypeParams.Store(b)
		return a, nil
	}
	if run := object.Hooks.Intrinsic2[s.arg()]; run != nil {
		return run(s.py(), a, b)
	}
	return object.Nil, wrongOperand(a)
}
