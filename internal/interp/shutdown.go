package interp

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/modules/atexit"
	"github.com/gorgon-py/gorgon/internal/modules/imp"
	"github.com/gorgon-py/gorgon/internal/modules/signal"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/report"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// shutDown ends a runtime in CPython's order, and reports whether all output was written.
func shutDown(t *object.Thread) (flushed bool) {
	joinThreads(t)
	atexit.Run(t)
	imp.NoteUsage(t)
	flushed = flushStreams(t)
	stopDaemons(t)
	signal.Uninstall(t)
	return finalizeAll(t, flushed)
}

// finalizeAll takes and returns whether all output has been written.
func finalizeAll(t *object.Thread, flushed bool) bool {
	// Files stay open for other finalizers. Built-in ones need only be flushed,
	// but one written in Python, such as a GzipFile, may have more to write.
	object.FinalizeAll(t, func(v object.Value) bool { return !isFile(v) })
	flushed = flushed && flushStreams(t)
	oscall.FlushFiles(t)
	object.FinalizeAll(t, func(v object.Value) bool { return v.Type().Has(object.Heap) })
	oscall.FlushFinally(t)
	return flushed
}

func isFile(v object.Value) bool {
	return slices.ContainsFunc(v.Type().MRO(), func(class *object.Type) bool { return class.Name() == "_io._IOBase" })
}

func joinThreads(t *object.Thread) {
	threading := t.Runtime.Modules.GetStr(object.Intern("threading"))
	if threading.IsNilOrNone() {
		return
	}
	if _, err := object.CallMethod(t, threading, object.Intern("_shutdown")); err != nil {
		object.Hooks.Unraisable(t, err, "Exception ignored on threading shutdown", object.Nil)
	}
}

// stopDaemons returns once each other thread is blocked or has stopped.
func stopDaemons(t *object.Thread) {
	t.Runtime.Finalizing.Store(true)
	for _, other := range t.Runtime.Threads() {
		if other != t {
			other.Request(sched.Exit)
			other.Visit(&t.Thread, func() {})
		}
	}
}

func flushStreams(t *object.Thread) bool {
	err := flushStream(t, "stdout")
	if err != nil {
		object.Hooks.Unraisable(t, err, "Exception ignored while flushing sys.stdout", object.Nil)
	}
	return flushStream(t, "stderr") == nil && err == nil
}

func flushStream(t *object.Thread, name string) error {
	stream := report.Stream(t, name)
	if stream.IsNil() {
		return nil
	}
	if closed, _ := object.LookupAttr(t, stream, object.Intern("closed")); closed == object.True {
		return nil
	}
	return report.Flush(t, stream)
}
