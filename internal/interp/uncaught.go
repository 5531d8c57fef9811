package interp

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/report"
)

// statusOf reports the error that ended the program, if any, and returns the exit status.
func statusOf(t *object.Thread, err error) int {
	if err == nil {
		return 0
	}
	e := object.AsError(err)
	_ = flushStream(t, "stdout") // to come before the report; shutting down meets any error again
	if !e.Value().IsA(object.SystemExit) {
		if exit := showUncaught(t, e); exit != nil {
			return requestedStatus(t, exit)
		}
		if e.Value().IsA(object.KeyboardInterrupt) {
			return StatusInterrupted
		}
		return statusFailed
	}
	return requestedStatus(t, e)
}

func requestedStatus(t *object.Thread, exit *object.Exception) int {
	const statusMask = 0xff
	code, err := object.GetAttr(t, exit.Value(), object.Intern("code"))
	if err != nil {
		code = exit.Value()
	}
	if code.IsNone() {
		return 0
	}
	if n, fits := object.AsInt64(code); fits {
		return int(n & statusMask)
	} else if object.IsInt(code) {
		return statusMask
	}
	message := "\n"
	if text, err := object.StrOf(t, code); err == nil {
		message = text.String() + message
	}
	report.Stderr(t, message)
	return statusFailed
}

// showUncaught passes e to sys.excepthook, and returns the SystemExit that this raises, or nil.
func showUncaught(t *object.Thread, e *object.Exception) *object.Exception {
	class, traceback := e.Type().Value(), e.Traceback.Load().OrNone()
	setSysAttr(t, "last_exc", e.Value())
	setSysAttr(t, "last_type", class)
	setSysAttr(t, "last_value", e.Value())
	setSysAttr(t, "last_traceback", traceback)
	hook := sysAttr(t, "excepthook")
	if err := object.Hooks.Audit(t, "sys.excepthook", hook.OrNone(), class, e.Value(), traceback); object.ErrorIs(err, object.RuntimeError) {
		return nil // that is how an audit hook suppresses the report
	} else if err != nil {
		object.Hooks.Unraisable(t, err, "Exception ignored in audit hook", object.Nil)
	}
	if hook.IsNil() {
		report.Stderr(t, "sys.excepthook is missing\n")
		report.Exception(t, object.Nil, e.Value())
		return nil
	}
	_, err := object.Call(t, hook, class, e.Value(), traceback)
	if object.ErrorIs(err, object.SystemExit) {
		return object.AsError(err)
	}
	if err != nil {
		report.Stderr(t, "Error in sys.excepthook:\n")
		report.Exception(t, object.Nil, object.AsError(err).Value())
		report.Stderr(t, "\nOriginal exception was:\n")
		report.Exception(t, object.Nil, e.Value())
	}
	return nil
}
