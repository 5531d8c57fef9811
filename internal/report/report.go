// Package report writes exceptions and other last words to Python's streams.
package report

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var (
	nameWrite = object.Intern("write")
	nameFlush = object.Intern("flush")
)

// Stream returns sys.stdout or sys.stderr by name, or Nil if it is missing or None.
func Stream(t *object.Thread, name string) object.Value {
	if stream := t.Runtime.Sys.GetStr(object.Intern(name)); !stream.IsNone() {
		return stream
	}
	return object.Nil
}

// Write writes text to a file, and flushes it.
func Write(t *object.Thread, file object.Value, text string) error {
	if _, err := object.CallMethod(t, file, nameWrite, object.NewStr(text).Value()); err != nil {
		return err
	}
	return Flush(t, file)
}

// Flush flushes a file, if it can be.
func Flush(t *object.Thread, file object.Value) error {
	flush, err := object.LookupAttr(t, file, nameFlush)
	if err == nil && !flush.IsNil() {
		_, err = object.Call(t, flush)
	}
	return err
}

// Stderr writes text to sys.stderr or, failing that, to descriptor 2.
func Stderr(t *object.Thread, text string) {
	if file := Stream(t, "stderr"); file.IsNil() || Write(t, file, text) != nil {
		_, _ = t.Runtime.Host.Write(unix.Stderr, []byte(text)) // there is nowhere left to complain
	}
}

// Exception writes v with its traceback and causes to file, or to sys.stderr if that is Nil.
func Exception(t *object.Thread, file, v object.Value) {
	if printWithLibrary(t, file, v) == nil {
		return
	}
	if text := Plain(t, v); file.IsNil() || Write(t, file, text) != nil {
		Stderr(t, text)
	}
}

func printWithLibrary(t *object.Thread, file, v object.Value) error {
	function, args, keywords := "print_exception", []object.Value{v, file}, object.StrTuple("file")
	if file.IsNil() {
		function, args, keywords = "_print_exception_bltin", args[:1], nil
	}
	show, err := object.ImportFrom(t, "traceback", function)
	if err == nil {
		_, err = object.CallKw(t, show, args, keywords)
	}
	if file.IsNil() {
		file = Stream(t, "stderr")
	}
	if err != nil || file.IsNil() {
		return err
	}
	return Flush(t, file)
}

// Plain formats an exception and its causes without the traceback module.
func Plain(t *object.Thread, v object.Value) string {
	e, ok := object.AsException(v)
	if !ok {
		return fmt.Sprintf("TypeError: print_exception(): Exception expected for value, %s found\n", v.TypeName())
	}
	var parts []string
	for seen := map[*object.Exception]bool{}; ok && !seen[e]; {
		seen[e] = true
		link := "\nThe above exception was the direct cause of the following exception:\n\n"
		parts = append(parts, plainFrames(e.Traceback.Load())+Summary(t, e.Value().Type(), e.Value()))
		next := e.Cause.Load()
		if next.IsNilOrNone() && e.SuppressContext.Load() == 0 {
			link, next = "\nDuring handling of the above exception, another exception occurred:\n\n", e.Context.Load()
		}
		if e, ok = object.AsException(next.OrNone()); ok && !seen[e] {
			parts = append(parts, link)
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

// Summary returns the last line of an exception's report.
func Summary(t *object.Thread, class *object.Type, v object.Value) string {
	text, err := object.StrOf(t, v)
	switch {
	case err != nil:
		return class.FullName() + ": <exception str() failed>\n"
	case text.Len() == 0:
		return class.FullName() + "\n"
	}
	return class.FullName() + ": " + text.String() + "\n"
}

const heading = "Traceback (most recent call last):\n"

// Frames formats a traceback, which may be Nil or None.
func Frames(t *object.Thread, traceback object.Value) string {
	if traceback.IsNilOrNone() {
		return ""
	}
	lines, err := object.ImportFrom(t, "traceback", "format_tb")
	if err == nil {
		lines, err = object.Call(t, lines, traceback)
	}
	if err == nil {
		lines, err = object.CallMethod(t, object.EmptyStr.Value(), object.Intern("join"), lines)
	}
	if err != nil {
		return plainFrames(traceback)
	}
	return heading + object.Unchecked[object.Str](lines).String()
}

func plainFrames(traceback object.Value) string {
	entry, ok := object.Cast[object.Traceback](traceback.OrNone(), object.TracebackType)
	if !ok {
		return ""
	}
	var out strings.Builder
	out.WriteString(heading)
	for ; entry != nil; entry = entry.Next.Load() {
		code := vm.FrameCode(entry.Frame)
		fmt.Fprintf(&out, "  File \"%s\", line %d, in %s\n", code.Filename, vm.TracebackLine(entry), code.Name)
	}
	return out.String()
}
