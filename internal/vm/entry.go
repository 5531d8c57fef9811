package vm

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The ways into Python code from Go.

func init() {
	object.FunctionType.Define(object.Spec{Slots: object.Slots{Call: callFunction}})
	object.CallPlainly = callPlainly
}

func callPlainly(ot *object.Thread, fn *object.Function, a, b, c object.Value) (object.Value, error) {
	const heldBytes = 3 * unsafe.Sizeof(a)
	t, u := own(ot), lowered(fn.Code.Load())
	count := pick(a.IsNil(), 0, pick(b.IsNil(), 1, pick(c.IsNil(), 2, 3)))
	if u == nil || u.simpleArgs != count || t.Top+heldBytes+max(u.frameBytes, heldBytes) >= t.Limit || !t.room(u) || t.Enter("") != nil {
		return object.Nil, nil
	}
	// The function may replace its parameters, and a search for live objects must still find the arguments.
	held := registers{t.TopPointer()}
	regs := registers{unsafe.Add(held.p, heldBytes)}
	held.set(0, a)
	held.set(1, b)
	held.set(2, c)
	t.Top = uintptr(regs.p)
	regs.setWord(0, a.Word())
	regs.setWord(1, b.Word())
	regs.setWord(2, c.Word())
	t.noteCall()
	t.launch(fn, u, exitToGo)
	err := t.execute()
	t.Leave()
	*(*[3]uintptr)(held.p), t.Top = [3]uintptr{}, uintptr(held.p)
	return t.takeResult(), err
}

func callFunction(ot *object.Thread, callee object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	t, fn := own(ot), object.Unchecked[object.Function](callee)
	u := lowered(fn.Code.Load())
	if kw != nil || u == nil || u.simpleArgs != len(args) || !t.room(u) || t.Enter("") != nil {
		return t.runFunction(fn, args, kw, object.Nil)
	}
	t.noteCall()
	regs := registers{t.TopPointer()}
	for i, arg := range args {
		regs.set(reg(i), arg)
	}
	t.launch(fn, u, exitToGo)
	err := t.execute()
	t.Leave()
	return t.takeResult(), err
}

func (t *thread) runFunction(fn *object.Function, args []object.Value, kw *object.Tuple, locals object.Value) (object.Value, error) {
	if err := t.Enter(" while calling a Python object"); err != nil {
		return object.Nil, err
	}
	t.noteCall()
	err := t.push(fn, args, kw, exitToGo)
	if err == nil {
		if !locals.IsNil() {
			t.frame.locals, t.frame.exit = locals, exitToGo|exitSeen
		}
		err = t.execute()
	}
	t.Leave()
	return t.takeResult(), err
}

func (t *thread) takeResult() object.Value {
	v := t.result
	t.result = object.Nil // with the barrier, which tells the collector that Go has v now
	return v
}

// Eval runs code as exec does. locals may be Nil for the globals, and closure nil.
func Eval(t *object.Thread, code *object.Code, globals *object.Dict, locals object.Value, closure *object.Tuple) (object.Value, error) {
	fn := NewFunction(t, code, globals)
	if globals.GetStr(ops.NameBuiltins).IsNil() {
		globals.SetStr(t, ops.NameBuiltins, fn.Builtins)
	}
	fn.Closure = closure
	if locals.IsNil() {
		locals = globals.Value()
	}
	return own(t).runFunction(fn, nil, nil, locals)
}

// RunClassBody runs the function made for a class statement, and returns its __class__ cell or None.
func RunClassBody(t *object.Thread, fn *object.Function, namespace object.Value) (object.Value, error) {
	return own(t).runFunction(fn, nil, nil, namespace)
}

// NewFunction returns a function with the built-ins that globals names, or else the caller's.
func NewFunction(t *object.Thread, code *object.Code, globals *object.Dict) *object.Function {
	builtins := t.Runtime.Builtins.Value()
	if f := own(t).frame; f != nil {
		builtins = f.fn.Builtins
	}
	return object.NewFunction(t, code, globals, ops.BuiltinsFor(t, globals, builtins))
}

// needsNamespace reports whether code keeps its variables in a mapping.
func needsNamespace(code *object.Code) bool { return code.Flags&bytecode.FlagOptimized == 0 }
