package bridge

import (
	"context"
	"strings"

	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/syntax"
	"github.com/gorgon-py/gorgon/internal/vm"
)

const anonymous = "<string>"

func compile(c *interp.Caller, filename, source string, mode syntax.Mode) (*object.Code, error) {
	if mode == syntax.ModeEval {
		source = strings.TrimLeft(source, " \t")
	}
	options := frontend.Options{Filename: intern(filename).String(), Mode: mode, Optimize: -1}
	return frontend.Code(c.T, stringToPython(source), options)
}

// Exec runs statements in the global namespace of h's runtime.
func Exec(ctx context.Context, h *Handle, source string) error {
	_, err := evaluate[any](ctx, h, source, syntax.ModeExec)
	return err
}

// Eval is Exec for an expression.
func Eval[T any](ctx context.Context, h *Handle, source string) (T, error) {
	return evaluate[T](ctx, h, source, syntax.ModeEval)
}

func evaluate[T any](ctx context.Context, h *Handle, source string, mode syntax.Mode) (T, error) {
	return compute[T](ctx, h, func(c *interp.Caller) (object.Value, error) {
		code, err := compile(c, anonymous, source, mode)
		if err != nil {
			return object.Nil, err
		}
		return vm.Eval(c.T, code, h.runtime.Globals, object.Nil, nil)
	})
}

// Compile returns the code of an expression or, if source is not one, of statements.
func Compile(h *Handle, filename, source string) (program *Handle, err error) {
	err = h.do(context.Background(), func(c *interp.Caller) error {
		code, err := compile(c, filename, source, syntax.ModeEval)
		if err != nil {
			code, err = compile(c, filename, source, syntax.ModeExec)
		}
		if err == nil {
			program = newHandle(c, code.Value())
		}
		return err
	})
	return unless(err, program), err
}

// Run runs what Compile returned. With variables, it does so in a copy of the globals that has them too.
func Run[T any](ctx context.Context, program *Handle, variables map[string]any) (T, error) {
	return compute[T](ctx, program, func(c *interp.Caller) (object.Value, error) {
		globals := program.runtime.Globals
		if variables != nil {
			globals = globals.Copy(c.T)
		}
		defer c.T.Pop(c.T.Hold(globals.Value()))
		if err := bindAll(c, globals, variables); err != nil {
			return object.Nil, err
		}
		return vm.Eval(c.T, object.Unchecked[object.Code](program.value), globals, object.Nil, nil)
	})
}
