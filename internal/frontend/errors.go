package frontend

import (
	"errors"
	"strings"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

var errorClasses = map[syntax.Class]*object.Type{
	syntax.SyntaxError:      object.SyntaxError,
	syntax.IndentationError: object.IndentationError,
	syntax.TabError:         object.TabError,
	syntax.IncompleteInput:  object.IncompleteInputError,
	syntax.MemoryError:      object.MemoryError,
	syntax.RecursionError:   object.RecursionError,
	syntax.ValueError:       object.ValueError,
	syntax.TypeError:        object.TypeError,
	syntax.SystemError:      object.SystemError,
}

// Raise turns a *syntax.Error into an exception. Any other error passes through.
func Raise(t *object.Thread, err error, filename string) error {
	e, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return err
	}
	cls, msg := errorClasses[e.Class], object.NewStr(e.Msg).Value()
	if !cls.IsSubtype(object.SyntaxError) || e.Line == 0 && e.Offset == 0 {
		return object.Raise(t, cls.Value(), msg)
	}
	details := []object.Value{object.NewStr(filename).Value(), object.Int(e.Line), object.Int(e.Offset), object.None}
	if e.HasText {
		details[3] = object.NewStr(e.Text).Value()
	}
	if e.EndLine != 0 {
		details = append(details, object.Int(e.EndLine), object.Int(e.EndOffset))
	} else if e.HasText {
		details = append(details, object.None, object.None)
	}
	return object.Raise(t, cls.Value(), msg, object.NewTuple(details...).Value())
}

// raise is Raise with the details that only the job knows.
func (j *job) raise(err error) error {
	e, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return err
	}
	if !e.HasText && e.Line > 0 {
		e.Text = syntax.Line(j.fileText(), e.Line)
		e.HasText = e.Text != ""
	}
	err = Raise(j.t, e, j.Filename)
	if e.After != nil && object.ErrorIs(err, object.SyntaxError) {
		line, col := object.Int(int(e.After.Line)), object.Int(int(e.After.Col))
		object.AsError(err).Set("_metadata", object.NewTuple(line, col, object.NewStr(j.text).Value()).Value())
	}
	return err
}

// fileText returns the text of the file that the source claims to be from, or "".
func (j *job) fileText() string {
	if j.Script {
		return j.text
	}
	if strings.HasPrefix(j.Filename, "<") {
		return ""
	}
	j.t.Block(sched.Wait{Kind: sched.ForIO})
	data, err := host.ReadFile(j.t.Runtime.Host, j.Filename)
	j.t.Unblock()
	if err != nil {
		return ""
	}
	text, err := syntax.Decode(string(data), "", j.decodeAs)
	if err != nil {
		return ""
	}
	return text
}

// Warner returns a function that issues the SyntaxWarnings about a file.
func Warner(t *object.Thread, filename string) syntax.WarnFunc {
	return func(w syntax.Warning) error {
		warn, err := object.ImportFrom(t, "_warnings", "warn_explicit")
		if err != nil {
			return err
		}
		_, err = object.Call(t, warn, object.NewStr(w.Msg).Value(), object.SyntaxWarning.Value(),
			object.NewStr(filename).Value(), object.Int(int(w.Line)))
		if object.ErrorIs(err, object.SyntaxWarning) {
			return syntax.ErrWarningIsError
		}
		return err
	}
}
