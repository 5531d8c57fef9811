package alias

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// lazy is a value that is given, or computed on first use, or absent.
type lazy struct {
	evaluate object.Field
	result   object.Field
}

func (l *lazy) isAbsent() bool { return l.evaluate.Load().IsNil() && l.result.Load().IsNil() }

func (l *lazy) get(t *thread, ifAbsent value) (value, error) {
	if l.isAbsent() {
		return ifAbsent, nil
	}
	if l.result.Load().IsNil() {
		v, err := object.Call(t, l.evaluate.Load())
		if err != nil {
			return object.Nil, err
		}
		l.result.CompareAndSwap(object.Nil, v)
	}
	return l.result.Load(), nil
}

// evaluator returns a callable that takes one of annotationlib's formats, or None.
func (l *lazy) evaluator() value {
	if evaluate := l.evaluate.Load(); !evaluate.IsNil() || l.isAbsent() {
		return evaluate.OrNone()
	}
	return (&constEvaluator{constEvaluatorType.ObjectHeader(), l.result.Load()}).Value()
}

// lazyMembers declares __name__ and evaluate_name.
func lazyMembers[T any](name string, ifAbsent value, field func(T) *lazy) []object.Member {
	return []object.Member{
		bind.Getter("__"+name+"__", func(t *thread, self T) (value, error) { return field(self).get(t, ifAbsent) }),
		bind.Getter("evaluate_"+name, func(_ *thread, self T) (value, error) { return field(self).evaluator(), nil }),
	}
}

// constEvaluator is the evaluator of a value that was given.
type constEvaluator struct {
	object.Header
	constant value
}

var constEvaluatorType = object.NewType[constEvaluator]("_typing._ConstEvaluator", object.ObjectType, 0)

// formatString is annotationlib.Format.STRING.
const formatString = 4

func init() {
	constEvaluatorType.Define(object.Spec{Slots: object.Slots{
		Call: callConstEvaluator,
		Repr: func(t *thread, v value) (value, error) {
			return object.Sprintf(t, "<constevaluator %v>", object.Unchecked[constEvaluator](v).constant)
		},
	}})
}

func callConstEvaluator(t *thread, callee value, args []value, kw *object.Tuple) (value, error) {
	if kw != nil {
		return object.Nil, object.TypeError.Errorf("constevaluator.__call__() takes no keyword arguments")
	}
	if len(args) != 1 {
		return object.Nil, object.TypeError.Errorf("constevaluator.__call__() takes exactly 1 argument (%d given)", len(args))
	}
	constant := object.Unchecked[constEvaluator](callee).constant
	if format, err := object.Size(t, args[0], object.OverflowError); err != nil || format != formatString {
		return constant, err
	}
	text, err := joinReprs(t, asArguments(constant).Items(), ", ", typeRepr)
	if constant.IsA(object.TupleType) {
		text = "(" + text + ")"
	}
	return object.NewStr(text).Value(), err
}
