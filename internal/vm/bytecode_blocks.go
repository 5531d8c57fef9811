package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// Instructions of try, with, await and async for.

func (s step) pushExcInfo() (object.Value, error) {
	previous, v := object.None, s.operand(0)
	if s.f.handled != nil {
		previous = s.f.handled.Value()
	}
	s.f.handled, _ = object.AsException(v)
	s.second(v)
	return previous, nil
}

func (s step) popExcept() (object.Value, error) {
	if s.untraced.exception == s.f.handled {
		s.untraced = untraced{}
	}
	s.f.handled, _ = object.AsException(s.operand(0))
	return object.Nil, nil
}

func (s step) checkExcMatch() (object.Value, error) {
	if s.operand(0).Type().Value() == s.operand(1) {
		return object.True, nil
	}
	catches, err := ops.Catches(s.operand(1), s.operand(0))
	if !catches {
		s.catchUp()
	}
	return truth(catches, err)
}

func (s step) checkEGMatch() (object.Value, error) {
	exc := s.operand(0)
	match, rest, err := ops.CatchGroup(s.py(), s.operand(1), exc)
	if err != nil {
		return object.Nil, err
	}
	if e, ok := object.AsException(match); ok {
		if s.f.handled = e; !exc.IsA(object.BaseExceptionGroup) { // a new group around it starts here
			e.Traceback.Store(s.f.addTraceback(s.thread, e, s.f.Lasti()).Value())
		}
	}
	s.second(match)
	return rest, nil
}

var specialNames = internAll(bytecode.SpecialNames[:])

func (s step) loadSpecial() (object.Value, error) {
	v := s.operand(0)
	found := v.Type().Lookup(specialNames[s.arg()])
	if found.IsNil() {
		return object.Nil, notContextManager(v.Type(), s.arg())
	}
	if object.BindsAsMethod(found) {
		s.second(v)
		return found, nil
	}
	bound, err := object.BindFound(s.py(), found, v)
	if err == nil {
		s.second(object.Nil)
	}
	return bound, err
}

func notContextManager(typ *object.Type, missing int) error {
	protocols := [2]struct{ name, statement string }{{"context manager", "with"}, {"asynchronous context manager", "async with"}}
	wanted := missing / 2
	other, hint := protocols[1-wanted], ""
	if enter := 2 * (1 - wanted); isMethod(typ, specialNames[enter]) && isMethod(typ, specialNames[enter+1]) {
		hint = " but it supports the " + other.name + " protocol. Did you mean to use '" + other.statement + "'?"
	}
	return object.TypeError.Errorf("'%s' object does not support the %s protocol (missed %s method)%s",
		typ.FullName(), protocols[wanted].name, specialNames[missing], hint)
}

func isMethod(typ *object.Type, name *object.Str) bool {
	return typ.Lookup(name).OrNone().Type().Slots().DescrGet != nil
}

func (s step) withExceptStart() (object.Value, error) {
	exit, self := s.operand(0), s.operand(1)
	e, ok := object.AsException(s.last())
	if !ok {
		return object.Nil, wrongOperand(s.last())
	}
	args := []object.Value{self, e.Type().Value(), e.Value(), e.Traceback.Load().OrNone()}
	return object.Call(s.py(), exit, args[pick(self.IsNil(), 1, 0):]...)
}

// containStop keeps a StopIteration from leaving a generator as if it had returned.
func (s step) containStop(exc object.Value) object.Value {
	e, ok := object.AsException(exc)
	if !ok || !s.f.isGenerator() {
		return exc
	}
	g, stop := s.f.generator(), object.StopIteration
	if g.Type() == AsyncGeneratorType && exc.IsA(object.StopAsyncIteration) {
		stop = object.StopAsyncIteration
	}
	if !exc.IsA(stop) {
		return exc
	}
	return object.AsError(object.Chain(object.RuntimeError.Errorf("%s raised %s", g.kindName(), stop.Name()), e)).Value()
}

func (s step) getYieldFromIter() (object.Value, error) {
	v := s.operand(0)
	if v.Is(CoroutineType) && s.f.Code().Flags&(bytecode.FlagCoroutine|bytecode.FlagIterableCoroutine) == 0 {
		return object.Nil, object.TypeError.Errorf("cannot 'yield from' a coroutine object in a non-coroutine generator")
	}
	if _, ok := AsGenerator(v); ok {
		return v, nil
	}
	return ops.Iter(s.py(), v)
}

func (s step) getAwaitable() (object.Value, error) {
	v := s.operand(0)
	if s.arg() != bytecode.AwaitExpr && !isCoroutine(v) && v.Type().Slots().Await == nil {
		return object.Nil, object.TypeError.Errorf("'async with' received an object from %s that does not implement __await__: %s",
			pick(s.arg() == bytecode.AwaitAEnter, "__aenter__", "__aexit__"), v.TypeName())
	}
	it, err := Awaitable(s.py(), v)
	if err == nil && it.Is(CoroutineType) && !object.Unchecked[Generator](it).Delegate(s.py()).IsNil() {
		err = object.RuntimeError.Errorf("coroutine is being awaited already")
	}
	return it, err
}

func (s step) getAIter() (object.Value, error) {
	v := s.operand(0)
	aiter := v.Type().Slots().AIter
	if aiter == nil {
		return object.Nil, object.TypeError.Errorf("'async for' requires an object with __aiter__ method, got %s", v.TypeName())
	}
	it, err := aiter(s.py(), v)
	if err == nil && it.Type().Slots().ANext == nil {
		err = object.TypeError.Errorf("'async for' received an object from __aiter__ that does not implement __anext__: %s", it.TypeName())
	}
	return it, err
}

func (s step) getANext() (object.Value, error) {
	it := s.operand(0)
	anext := it.Type().Slots().ANext
	if anext == nil {
		return object.Nil, object.TypeError.Errorf("'async for' requires an iterator with __anext__ method, got %s", it.TypeName())
	}
	next, err := anext(s.py(), it)
	if err != nil {
		return object.Nil, err
	}
	awaitable, err := Awaitable(s.py(), next)
	if err != nil {
		err = object.Chain(object.TypeError.Errorf("'async for' received an invalid object from __anext__: %s", next.TypeName()), err)
	}
	return awaitable, err
}

func (s step) endAsyncFor() (object.Value, error) {
	if s.last().IsA(object.StopAsyncIteration) {
		return object.Nil, nil
	}
	return object.Nil, raiseAgain(s.last())
}

func (s step) cleanupThrow() (object.Value, error) {
	if e, ok := object.AsException(s.last()); ok {
		if result, stopped := object.StopValue(e); stopped {
			s.second(result)
			return object.None, nil
		}
	}
	return object.Nil, raiseAgain(s.last())
}
