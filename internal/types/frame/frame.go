// Package frame is the Python face of frames, their f_locals, and tracebacks.
package frame

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/monitor"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/vm"
)

type frame = vm.FrameObject

func init() {
	vm.FrameType.Define(object.Spec{Slots: object.Slots{Repr: frameRepr}, Members: frameMembers})
}

func frameMembers() []object.Member {
	return []object.Member{
		bind.F1("clear($self, /)", func(t *object.Thread, f *frame) (object.Value, error) { return object.None, f.Clear(t) }),
		attr("f_back", func(t *object.Thread, f *frame) object.Value {
			if back := f.Back(t); back != nil {
				return back.Value()
			}
			return object.None
		}),
		attr("f_locals", func(t *object.Thread, f *frame) object.Value {
			if namespace := f.Namespace(t); !namespace.IsNil() {
				return namespace
			}
			return newProxy(f)
		}),
		bind.GetSet("f_lineno", func(t *object.Thread, f *frame) (object.Value, error) { return lineNumber(f.Line(t)), nil }, setLine),
		attr("f_lasti", func(t *object.Thread, f *frame) object.Value { return object.Int(f.Lasti(t)) }),
		attr("f_globals", func(_ *object.Thread, f *frame) object.Value { return f.Function.Globals.Value() }),
		attr("f_builtins", func(_ *object.Thread, f *frame) object.Value { return f.Function.Builtins }),
		attr("f_code", func(_ *object.Thread, f *frame) object.Value { return f.Code.Value() }),
		attr("f_generator", func(_ *object.Thread, f *frame) object.Value {
			if g := f.Generator(); g != nil {
				return g.Value()
			}
			return object.None
		}),
		bind.Field("f_trace", func(f *frame) *object.Field { return &f.Details().Trace }),
		flag("f_trace_lines", func(f *frame) *object.Word { return &f.Details().TraceLines }),
		flag("f_trace_opcodes", func(f *frame) *object.Word { return &f.Details().TraceOpcodes }),
	}
}

func attr(name string, get func(*object.Thread, *frame) object.Value) bind.Attr {
	return bind.Getter(name, func(t *object.Thread, f *frame) (object.Value, error) { return get(t, f), nil })
}

func flag(name string, word func(*frame) *object.Word) bind.Attr {
	return bind.GetSet(name,
		func(_ *object.Thread, f *frame) (object.Value, error) { return object.Bool(word(f).Load() != 0), nil },
		func(_ *object.Thread, f *frame, v object.Value) error {
			if v.IsNil() {
				return object.TypeError.Errorf("can't delete numeric/char attribute")
			} else if !v.Is(object.BoolType) {
				return object.TypeError.Errorf("attribute value type must be bool")
			}
			word(f).Store(object.Sign(v))
			return nil
		})
}

func lineNumber(line int) object.Value {
	if line < 0 {
		return object.None
	}
	return object.Int(line)
}

func setLine(t *object.Thread, f *frame, v object.Value) error {
	switch {
	case v.IsNil():
		return object.AttributeError.Errorf("cannot delete attribute")
	case !v.Is(object.IntType):
		return object.ValueError.Errorf("lineno must be an integer")
	}
	return monitor.SetLine(t, f, v)
}

func frameRepr(t *object.Thread, v object.Value) (object.Value, error) {
	f := object.Unchecked[frame](v)
	return object.Sprintf(t, "<frame at %#x, file %s, line %d, code %s>", v.ID(), text.Repr(f.Code.Filename), f.Line(t), f.Code.Name)
}
