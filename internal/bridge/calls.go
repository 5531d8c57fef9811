package bridge

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

// The code in this file keeps what it needs on the value stack, so that garbage can be found while it waits for Python.

var errNoObject = errors.New("gorgon: the object is nil")

// do runs fn in h's runtime, and turns the exception that it returns into a Go error.
func (h *Handle) do(ctx context.Context, fn func(*interp.Caller) error) error {
	if h == nil || h.runtime == nil {
		return errNoObject
	}
	err := h.runtime.Do(ctx, func(c *interp.Caller) error {
		err := fn(c)
		if err == nil || c.Stopping() {
			return err
		}
		return errorToGo(c, object.AsError(err), 0)
	})
	if e, ok := err.(*object.Exception); ok { // the thread was in no state to describe it
		return bareError(e)
	}
	return err
}

// Call calls what name means in h. The results of Call and Get are zero if there is an error.
func Call[T any](ctx context.Context, h *Handle, name string, args []any, kwargs map[string]any) (result T, err error) {
	err = h.do(ctx, func(c *interp.Caller) error {
		v, err := h.call(c, name, args, kwargs)
		if err == nil {
			result, err = resultAs[T](c, v)
		}
		return err
	})
	return unless(err, result), err
}

func unless[T any](err error, result T) (zero T) {
	if err != nil {
		return zero
	}
	return result
}

func (h *Handle) call(c *interp.Caller, name string, args []any, kwargs map[string]any) (v object.Value, err error) {
	pushed := c.T.Push(1 + len(args) + len(kwargs))
	pushed[0], err = h.lookUp(c, name)
	for i := 0; i < len(args) && err == nil; i++ {
		if pushed[1+i], err = toPython(c, args[i]); err != nil {
			err = explain(err, argumentLabel(name, i))
		}
	}
	var kw *object.Tuple
	if len(kwargs) > 0 && err == nil {
		kw, err = keywords(c, kwargs, pushed[1+len(args):])
	}
	if err == nil {
		v, err = object.CallKw(c.T, pushed[0], pushed[1:], kw)
	}
	c.T.Pop(pushed)
	return v, err
}

func keywords(c *interp.Caller, kwargs map[string]any, values []object.Value) (_ *object.Tuple, err error) {
	names := slices.Sorted(maps.Keys(kwargs))
	kw := object.MakeTuple(len(names))
	for i, name := range names {
		kw.Items()[i] = stringToPython(name)
		if values[i], err = toPython(c, kwargs[name]); err != nil {
			return nil, explain(err, "argument "+name)
		}
	}
	return kw, nil
}

// resultAs polls first, so that a limit which the call's last step exceeded is charged to it.
func resultAs[T any](c *interp.Caller, v object.Value) (result T, err error) {
	if c.T.Requested() {
		held := c.T.Hold(v)
		err = c.T.Poll()
		c.T.Pop(held)
	}
	if err != nil || scalarToGo(v, &result) {
		return result, err
	}
	converted, err := toGo(c, v, reflect.TypeFor[T]())
	if err != nil {
		return result, explain(err, "result")
	}
	result, _ = reflect.TypeAssert[T](converted) // a nil interface fails, and is right
	return result, nil
}

// Get returns what name means in h.
func Get[T any](ctx context.Context, h *Handle, name string) (T, error) {
	return compute[T](ctx, h, func(c *interp.Caller) (object.Value, error) { return h.lookUp(c, name) })
}

func compute[T any](ctx context.Context, h *Handle, produce func(*interp.Caller) (object.Value, error)) (result T, err error) {
	err = h.do(ctx, func(c *interp.Caller) error {
		v, err := produce(c)
		if err == nil {
			result, err = resultAs[T](c, v)
		}
		return err
	})
	return unless(err, result), err
}

// lookUp follows a dotted name, which is empty for h itself.
func (h *Handle) lookUp(c *interp.Caller, name string) (v object.Value, err error) {
	v, path := h.value, scratchOf(c).path(name)
	if v.IsNil() {
		if len(path) == 0 {
			return object.Nil, object.NameError.Errorf("the name is empty")
		}
		if v = h.runtime.Globals.GetStr(path[0]); v.IsNil() {
			v = c.T.Runtime.Builtins.GetStr(path[0])
		}
		if v.IsNil() {
			return v, object.NameError.Errorf("name '%s' is not defined", path[0])
		}
		path = path[1:]
	}
	for i := 0; i < len(path) && err == nil; i++ {
		held := c.T.Hold(v)
		v, err = object.GetAttr(c.T, v, path[i])
		c.T.Pop(held)
	}
	return v, err
}

// Set binds an attribute of h, or a global.
func (h *Handle) Set(ctx context.Context, name string, value any) error {
	return h.do(ctx, func(c *interp.Caller) error {
		v, err := namedToPython(c, name, value)
		if err != nil {
			return err
		}
		if h.value.IsNil() {
			h.runtime.Globals.SetStr(c.T, intern(name), v)
			return nil
		}
		defer c.T.Pop(c.T.Hold(v))
		return object.SetAttr(c.T, h.value, intern(name), v)
	})
}

// Text returns str(h).
func (h *Handle) Text(ctx context.Context) (string, error) {
	return compute[string](ctx, h, func(c *interp.Caller) (object.Value, error) {
		return object.Call(c.T, object.StrType.Value(), h.value)
	})
}

// Import imports a module into h's runtime.
func Import[T any](ctx context.Context, h *Handle, name string) (T, error) {
	return compute[T](ctx, h, func(c *interp.Caller) (object.Value, error) {
		return object.Import(c.T, intern(name).String())
	})
}

// callback returns a Go function of a type that calls h.
func (h *Handle) callback(typ reflect.Type) reflect.Value {
	s := signatureOf(typ)
	return reflect.MakeFunc(typ, func(in []reflect.Value) (out []reflect.Value) {
		ctx, args := s.flatten(in)
		err := h.do(ctx, func(c *interp.Caller) error {
			v, err := h.call(c, "", args, nil)
			if err == nil {
				out, err = s.resultsToGo(c, v)
			}
			return err
		})
		return s.finish(out, err)
	})
}

// scratch is what the bridge keeps for each thread.
type scratch struct {
	lastName string
	lastPath []*object.Str
	paths    map[string][]*object.Str
}

func scratchOf(c *interp.Caller) *scratch {
	if c.Scratch == nil {
		c.Scratch = new(scratch)
	}
	return c.Scratch.(*scratch)
}

// path splits and interns a dotted name. Interning takes a lock that the whole process shares, so it remembers.
func (s *scratch) path(name string) []*object.Str {
	const maxRemembered = 256
	if name == s.lastName {
		return s.lastPath
	}
	path, known := s.paths[name]
	if !known && name != "" {
		for part := range strings.SplitSeq(name, ".") {
			path = append(path, intern(part))
		}
		if s.paths == nil || len(s.paths) == maxRemembered {
			s.paths = map[string][]*object.Str{}
		}
		s.paths[name] = path
	}
	s.lastName, s.lastPath = name, path
	return path
}

func intern(name string) *object.Str {
	return object.Unchecked[object.Str](stringToPython(name)).Interned()
}
