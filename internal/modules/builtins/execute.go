package builtins

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/syntax"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var (
	nameBreakpointHook = object.Intern("breakpointhook")
	nameBuiltins       = object.Intern("__builtins__")
)

func executionMembers() []object.Member {
	return []object.Member{
		bind.F5("__import__(name, globals=None, locals=None, fromlist=(), level=0)", importModule).
			Doc("Import a module, as the import statement does. Programs should use importlib.import_module."),
		bind.Raw("breakpoint(*args, **kws)", breakpoint).Doc("Call sys.breakpointhook, which by default starts the debugger."),
		bind.F7("compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, _feature_version=-1)", compileSource).
			Doc("Compile source into a code object that exec() or eval() can run."),
		bind.F3("eval(source, /, globals=None, locals=None)", eval).Doc("Return the value of an expression, given as source or as a code object."),
		bind.F4("exec(source, /, globals=None, locals=None, *, closure=None)", exec).Doc("Run statements, given as source or as a code object."),
		bind.F0("globals()", callerGlobals).Doc("Return the dict that holds the current module's variables."),
		bind.F0("locals()", callerLocals).Doc("Return a mapping of the current scope's variables."),
	}
}

func importModule(t *object.Thread, name, globals, _, fromlist object.Value, level int32) (object.Value, error) {
	text, ok := object.AsStr(name)
	if !ok {
		return object.Nil, object.TypeError.Errorf("module name must be a string")
	}
	return object.Hooks.Import(t, text, globals, fromlist, int(level))
}

func breakpoint(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	hook, err := fromSys(t, nameBreakpointHook)
	if err == nil {
		err = object.Hooks.Audit(t, "builtins.breakpoint", hook)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.CallKw(t, hook, args, kw)
}

func noFrame() error { return object.SystemError.Errorf("frame does not exist") }

func callerGlobals(t *object.Thread) (object.Value, error) {
	if caller := vm.Caller(t, 0); caller != nil {
		return caller.Globals().Value(), nil
	}
	return object.Nil, noFrame()
}

func callerLocals(t *object.Thread) (object.Value, error) {
	if caller := vm.Caller(t, 0); caller != nil {
		return caller.Locals(t)
	}
	return object.Nil, noFrame()
}

// callerFutures returns the __future__ features that are on in the calling code.
func callerFutures(t *object.Thread) int {
	if caller := vm.Caller(t, 0); caller != nil {
		return int(caller.Code().Flags & bytecode.FlagsFuture)
	}
	return 0
}

func compileSource(t *object.Thread, source, filename object.Value, mode string, flags int32, dontInherit bool, optimize, featureVersion int32) (object.Value, error) {
	path, err := filenameOf(t, filename)
	if err != nil {
		return object.Nil, err
	}
	opts, err := frontend.Configure(mode, int(flags), int(optimize))
	if err != nil {
		return object.Nil, err
	}
	opts.Filename = path
	if opts.Flags&frontend.OnlyAST != 0 {
		opts.FeatureVersion = int(featureVersion)
	}
	if !dontInherit {
		opts.Flags |= callerFutures(t)
	}
	return frontend.Compile(t, source, opts)
}

func filenameOf(t *object.Thread, v object.Value) (string, error) {
	if !object.IsStr(v) {
		decode, err := object.ImportFrom(t, "os", "fsdecode")
		if err == nil {
			v, err = object.Call(t, decode, v)
		}
		if err != nil {
			return "", err
		}
	}
	return bind.String(v, "compile() argument 'filename'")
}

func eval(t *object.Thread, source, globals, locals object.Value) (object.Value, error) {
	switch {
	case !locals.IsNone() && !isMapping(locals):
		return object.Nil, object.TypeError.Errorf("locals must be a mapping")
	case globals.IsNone() || globals.IsA(object.DictType):
	case isMapping(globals):
		return object.Nil, object.TypeError.Errorf("globals must be a real dict; try eval(expr, {}, mapping)")
	default:
		return object.Nil, object.TypeError.Errorf("globals must be a dict")
	}
	if code, ok := object.AsCode(source); ok && code.CountSlots(bytecode.KindFree) > 0 {
		return object.Nil, object.TypeError.Errorf("code object passed to eval() may not contain free variables")
	}
	return execute(t, source, syntax.ModeEval, globals, locals, nil)
}

func exec(t *object.Thread, source, globals, locals, closure object.Value) (object.Value, error) {
	if !globals.IsNone() && !globals.IsA(object.DictType) {
		return object.Nil, object.TypeError.Errorf("exec() globals must be a dict, not %s", globals.TypeName())
	}
	if !locals.IsNone() && !isMapping(locals) {
		return object.Nil, object.TypeError.Errorf("locals must be a mapping or None, not %s", locals.TypeName())
	}
	cells, err := closureFor(source, closure)
	if err == nil {
		_, err = execute(t, source, syntax.ModeExec, globals, locals, cells)
	}
	return object.None, err
}

// closureFor checks exec's closure against the free variables of source.
func closureFor(source, closure object.Value) (*object.Tuple, error) {
	free := 0
	code, isCode := object.AsCode(source)
	if isCode {
		free = code.CountSlots(bytecode.KindFree)
	}
	cells, isTuple := object.ExactTuple(closure)
	switch {
	case free == 0 && closure.IsNone():
		return nil, nil
	case !isCode:
		return nil, object.TypeError.Errorf("closure can only be used when source is a code object")
	case free == 0:
		return nil, object.TypeError.Errorf("cannot use a closure with this code object")
	case !isTuple || cells.Len() != free || slices.ContainsFunc(cells.Items(), func(v object.Value) bool { return !v.Is(object.CellType) }):
		return nil, object.TypeError.Errorf("code object requires a closure of exactly length %d", free)
	}
	return cells, nil
}

func execute(t *object.Thread, source object.Value, mode syntax.Mode, globals, locals object.Value, closure *object.Tuple) (object.Value, error) {
	dict, locals, err := namespaces(t, globals, locals)
	if err != nil {
		return object.Nil, err
	}
	code, isCode := object.AsCode(source)
	if !isCode {
		code, err = compileText(t, source, mode)
	}
	if err == nil {
		err = object.Hooks.Audit(t, "exec", code.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	return vm.Eval(t, code, dict, locals, closure)
}

// namespaces fills in the caller's namespaces for those that are None.
func namespaces(t *object.Thread, globals, locals object.Value) (_ *object.Dict, _ object.Value, err error) {
	if globals.IsNone() {
		if globals, err = callerGlobals(t); err == nil && locals.IsNone() {
			locals, err = callerLocals(t)
		}
		if err != nil {
			return nil, object.Nil, err
		}
	} else if locals.IsNone() {
		locals = globals
	}
	dict := object.Unchecked[object.Dict](globals)
	if dict.GetStr(nameBuiltins).IsNil() {
		builtins := t.Runtime.Builtins.Value()
		if caller := vm.Caller(t, 0); caller != nil {
			builtins = caller.Builtins()
		}
		dict.SetStr(t, nameBuiltins, builtins)
	}
	return dict, locals, nil
}

func compileText(t *object.Thread, source object.Value, mode syntax.Mode) (*object.Code, error) {
	function, indentation := "exec", ""
	if mode == syntax.ModeEval {
		function, indentation = "eval", " \t"
	}
	if s, ok := object.AsStr(source); ok {
		source = object.NewStr(strings.TrimLeft(s.String(), indentation)).Value()
	} else if data, err := object.BytesOf(t, source); err == nil {
		source = object.NewBytesFromString(strings.TrimLeft(string(data), indentation)).Value()
	} else {
		return nil, object.TypeError.Errorf("%s() arg 1 must be a string, bytes or code object", function)
	}
	return frontend.Code(t, source, frontend.Options{Filename: "<string>", Mode: mode, Flags: callerFutures(t), Optimize: -1})
}
