package frame

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

type traceback = object.Traceback

func init() {
	object.TracebackType.Define(object.Spec{
		Doc: "Create an entry of a traceback.",
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F5("traceback($type, tb_next, tb_frame, tb_lasti, tb_lineno)", newTraceback)),
				bind.F1("__dir__($self, /)", func(t *object.Thread, _ *traceback) (object.Value, error) {
					return object.NewList(t, object.StrTuple("tb_frame", "tb_next", "tb_lasti", "tb_lineno").Items()...).Value(), nil
				}),
				bind.ReadOnly("tb_frame", func(tb *traceback) object.Value { return tb.Frame }),
				bind.ReadOnly("tb_lasti", func(tb *traceback) object.Value { return object.Int(tb.Lasti) }),
				bind.Getter("tb_lineno", func(_ *object.Thread, tb *traceback) (object.Value, error) {
					return lineNumber(vm.TracebackLine(tb)), nil
				}),
				bind.GetSet("tb_next", nextOf, setNext),
			}
		},
	})
}

func asTraceback(v object.Value) (*traceback, error) {
	tb, ok := object.Cast[traceback](v, object.TracebackType)
	if !ok && !v.IsNone() {
		return nil, object.TypeError.Errorf("expected traceback object or None, got '%s'", v.TypeName())
	}
	return tb, nil
}

func newTraceback(_ *object.Thread, _ *object.Type, next object.Value, f *frame, lasti, line int32) (object.Value, error) {
	rest, err := asTraceback(next)
	tb := &traceback{Header: object.TracebackType.ObjectHeader(), Next: object.RefOf(rest), Frame: f.Value(), Lasti: int(lasti), Line: int(line)}
	return tb.Value(), err
}

func nextOf(_ *object.Thread, tb *traceback) (object.Value, error) {
	if next := tb.Next.Load(); next != nil {
		return next.Value(), nil
	}
	return object.None, nil
}

func setNext(t *object.Thread, tb *traceback, v object.Value) error {
	if v.IsNil() {
		return object.TypeError.Errorf("can't delete tb_next attribute")
	}
	next, err := asTraceback(v)
	for link := next; link != nil && err == nil; link = link.Next.Load() {
		if link == tb {
			return object.ValueError.Errorf("traceback loop detected")
		}
		err = t.Poll()
	}
	if err == nil {
		tb.Next.Store(next)
	}
	return err
}
