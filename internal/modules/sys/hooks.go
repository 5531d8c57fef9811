package sys

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/report"
	"github.com/gorgon-py/gorgon/internal/structseq"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var unraisableType = structseq.New(structseq.Spec{Name: "UnraisableHookArgs", Fields: "exc_type exc_value exc_traceback err_msg object"})

func addHooks(t *object.Thread, m *object.Module) {
	for _, hook := range []bind.Def{
		bind.F1("displayhook(object, /)", displayHook),
		bind.F3("excepthook(exctype, value, traceback, /)", exceptHook),
		bind.F1("unraisablehook(unraisable, /)", unraisableHook),
		bind.Raw("breakpointhook(*args, **kws)", breakpointHook),
	} {
		name, function := hook.Build(nil, m)
		m.Set(t, name, function)
		m.Set(t, "__"+name+"__", function)
	}
	m.Add(t,
		bind.F0("_baserepl()", func(t *object.Thread) (object.Value, error) {
			prompt, err := object.ImportFrom(t, "_prompt", "interact_plainly")
			if err != nil {
				return object.Nil, err
			}
			return object.Call(t, prompt)
		}),
		bind.F1("addaudithook(hook)", addAuditHook),
		bind.F2("audit(event, /, *args)", func(t *object.Thread, event string, args *object.Tuple) (object.Value, error) {
			return object.None, audit(t, event, args.Items()...)
		}),
	)
}

func audit(t *object.Thread, event string, args ...object.Value) error {
	hooks := states.Get(t).auditHooks.Load()
	if hooks == nil {
		return nil
	}
	name, tuple := str(event), object.NewTuple(args...).Value()
	for _, hook := range *hooks {
		if _, err := object.Call(t, hook, name, tuple); err != nil {
			return err
		}
	}
	return nil
}

func addAuditHook(t *object.Thread, hook object.Value) (object.Value, error) {
	if err := audit(t, "sys.addaudithook"); object.ErrorIs(err, object.ExceptionType) {
		return object.None, nil // an earlier hook refuses it
	} else if err != nil {
		return object.Nil, err
	}
	for hooks := &states.Get(t).auditHooks; ; {
		old, all := hooks.Load(), []object.Value{hook}
		if old != nil {
			all = slices.Concat(*old, all)
		}
		if hooks.CompareAndSwap(old, &all) {
			return object.None, nil
		}
	}
}

func displayHook(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNone() {
		return object.None, nil
	}
	last := object.Intern("_")
	t.Runtime.Builtins.SetStr(t, last, object.None)
	stdout := report.Stream(t, "stdout")
	if stdout.IsNil() {
		return object.Nil, object.RuntimeError.Errorf("lost sys.stdout")
	}
	shown, err := object.Repr(t, v)
	if err != nil {
		return object.Nil, err
	}
	line := str(shown.String() + "\n")
	if _, err = object.CallMethod(t, stdout, object.Intern("write"), line); object.ErrorIs(err, object.UnicodeEncodeError) {
		err = writeEscaped(t, stdout, line)
	}
	if err == nil {
		t.Runtime.Builtins.SetStr(t, last, v)
	}
	return object.None, err
}

func exceptHook(t *object.Thread, _, v, traceback object.Value) (object.Value, error) {
	if e, ok := object.AsException(v); ok && e.Traceback.Load().IsNilOrNone() && traceback.Is(object.TracebackType) {
		e.Traceback.Store(traceback)
	}
	if !t.Runtime.Sys.GetStr(object.Intern("stderr")).IsNone() {
		report.Exception(t, object.Nil, v)
	}
	return object.None, nil
}

func reportUnraisable(t *object.Thread, err error, message string, culprit object.Value) {
	if object.Hooks.IsStop(err) { // it is not the fault of the finalizer that it lands in, and the next poll raises it again
		return
	}
	args := unraisableArgs(t, err, message, culprit)
	if hook := t.Runtime.Sys.GetStr(object.Intern("unraisablehook")); !hook.IsNilOrNone() {
		if err = audit(t, "sys.unraisablehook", hook, args); err == nil {
			_, err = object.Call(t, hook, args)
		}
		if err == nil {
			return
		}
		args = unraisableArgs(t, err, "Exception ignored in sys.unraisablehook", hook)
	}
	_, _ = unraisableHook(t, args) // there is nowhere left to complain
}

func unraisableArgs(t *object.Thread, err error, message string, culprit object.Value) object.Value {
	e, text := object.AsError(err), object.None
	if frame := vm.Caller(t, 0); frame != nil && e.Traceback.Load().IsNilOrNone() {
		here := &object.Traceback{Header: object.TracebackType.ObjectHeader(), Frame: frame.Object(t), Lasti: frame.Lasti(), Line: -1}
		e.Traceback.Store(here.Value())
	}
	if message != "" {
		text = str(message)
	}
	return unraisableType.Make(t, append(excInfo(e), text, culprit.OrNone())...)
}

func unraisableHook(t *object.Thread, args object.Value) (object.Value, error) {
	if !args.Is(unraisableType.Type) {
		return object.Nil, object.TypeError.Errorf("sys.unraisablehook argument type must be UnraisableHookArgs")
	}
	file, fields := report.Stream(t, "stderr"), unraisableType.Fields(args)
	if file.IsNil() {
		return object.None, nil
	}
	text := unraisableHeading(t, fields[3], fields[4]) + report.Frames(t, fields[2])
	if class, ok := object.AsType(fields[0]); ok {
		text += report.Summary(t, class, fields[1])
	}
	return object.None, report.Write(t, file, text)
}

func unraisableHeading(t *object.Thread, message, culprit object.Value) string {
	heading := "Exception ignored in"
	text, hasMessage := object.AsStr(message)
	if hasMessage {
		heading = text.String()
	}
	switch {
	case !culprit.IsNone():
		return heading + ": " + object.SafeRepr(t, culprit) + "\n"
	case hasMessage:
		return heading + ":\n"
	}
	return ""
}

func breakpointHook(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	target, _ := t.Runtime.Host.LookupEnv("PYTHONBREAKPOINT")
	if target = oscall.FSDecode(target).String(); target == "" || t.Runtime.Config.IgnoreEnvironment {
		target = "pdb.set_trace"
	}
	if target == "0" {
		return object.None, nil
	}
	module, name := "builtins", target
	if dot := strings.LastIndexByte(target, '.'); dot >= 0 {
		module, name = target[:dot], target[dot+1:]
	}
	hook, err := object.ImportFrom(t, module, name)
	if module == "" || object.ErrorIs(err, object.ImportError) || object.ErrorIs(err, object.AttributeError) {
		return object.None, object.Warn(t, object.RuntimeWarning, "Ignoring unimportable $PYTHONBREAKPOINT: \"%s\"", target)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.CallKw(t, hook, args, kw)
}

// writeEscaped writes text with escapes for the characters that a stream cannot encode.
func writeEscaped(t *object.Thread, stream, text object.Value) error {
	encoding, err := object.GetAttr(t, stream, object.Intern("encoding"))
	if err == nil {
		text, err = object.CallMethod(t, text, object.Intern("encode"), encoding, str("backslashreplace"))
	}
	if err == nil {
		text, err = object.CallMethod(t, text, object.Intern("decode"), encoding)
	}
	if err == nil {
		_, err = object.CallMethod(t, stream, object.Intern("write"), text)
	}
	return err
}
