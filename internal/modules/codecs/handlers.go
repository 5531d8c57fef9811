package codecs

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
)

func standardHandler(name string) *codec.StandardHandler {
	for i := range codec.StandardHandlers {
		if h := &codec.StandardHandlers[i]; h.Name == name {
			return h
		}
	}
	return nil
}

func registerError(t *object.Thread, name string, handler object.Value) (object.Value, error) {
	if handler.Type().Slots().Call == nil {
		return object.Nil, object.TypeError.Errorf("handler must be callable")
	}
	r := lockRegistry(t)
	defer r.mu.Unlock()
	r.handlers[name] = handler
	return object.None, nil
}

func unregisterError(t *object.Thread, name string) (object.Value, error) {
	if standardHandler(name) != nil {
		return object.Nil, object.ValueError.Errorf("cannot un-register built-in error handler '%s'", name)
	}
	r := lockRegistry(t)
	defer r.mu.Unlock()
	_, existed := r.handlers[name]
	delete(r.handlers, name)
	return object.Bool(existed), nil
}

func lookupError(t *object.Thread, name string) (object.Value, error) {
	r := lockRegistry(t)
	defer r.mu.Unlock()
	if handler, ok := r.handlers[name]; ok {
		return handler, nil
	}
	standard := standardHandler(name)
	if standard == nil {
		return object.Nil, object.LookupError.Errorf("unknown error handler name '%s'", name)
	}
	r.handlers[name] = expose(standard)
	return r.handlers[name], nil
}

// expose makes a standard handler callable from Python.
func expose(h *codec.StandardHandler) object.Value {
	switch h.Name {
	case "strict":
		return bind.F1("strict_errors(exc, /)", raiseArgument).Function()
	case "surrogateescape", "surrogatepass":
		return bind.F1(h.Name+"(exc, /)", exposed{h}.call).Function()
	}
	return bind.F1(h.Name+"_errors(exc, /)", exposed{h}.call).Function()
}

func raiseArgument(_ *object.Thread, v object.Value) (object.Value, error) {
	if e, ok := object.AsException(v); ok {
		return object.Nil, e
	}
	return object.Nil, object.TypeError.Errorf("codec must pass exception instance")
}

type exposed struct{ *codec.StandardHandler }

func (h exposed) call(t *object.Thread, v object.Value) (object.Value, error) {
	for direction, cls := range faultClasses[:h.Last+1] {
		if e, ok := object.Cast[object.Exception](v, cls); ok {
			return h.handle(t, e, codec.Direction(direction))
		}
	}
	return object.Nil, cannotHandle(v.TypeName())
}

func (h exposed) handle(t *object.Thread, e *object.Exception, direction codec.Direction) (object.Value, error) {
	fault, err := faultOf(t, e, direction)
	if err != nil {
		return object.Nil, err
	}
	repair, err := h.Handle(fault)
	if err != nil || direction == codec.Encoding && repair.Resume != fault.End {
		return object.Nil, e
	}
	if repair.IsBytes {
		return pair(object.NewBytesFromString(repair.Replacement).Value(), repair.Resume), nil
	}
	return pair(object.NewStr(repair.Replacement).Value(), repair.Resume), nil
}

func pair(v object.Value, n int) object.Value { return object.NewTuple(v, object.Int(n)).Value() }

func cannotHandle(typeName string) error {
	return object.TypeError.Errorf("don't know how to handle %s in error callback", typeName)
}

// handlerNamed returns the handler for one conversion. The name is looked up at the first fault.
func handlerNamed(t *object.Thread, name string) codec.Handler {
	return handlerRaising(t, name, object.OverflowError)
}

func handlerRaising(t *object.Thread, name string, overflow *object.Type) codec.Handler {
	if h := standardHandler(name); h != nil && h.Last >= codec.Decoding {
		return h.Handle
	}
	return (&callback{t: t, name: name, overflow: overflow}).handle
}

// A callback reports the faults of one conversion to a registered handler, all in one exception.
type callback struct {
	t         *object.Thread
	name      string
	overflow  *object.Type // what a position beyond 64 bits raises
	function  object.Value
	exception *object.Exception
	length    int // of the input, in the units of positions
}

func (c *callback) handle(f *codec.Fault) (repair codec.Repair, err error) {
	if c.exception == nil {
		if c.function, err = lookupError(c.t, c.name); err != nil {
			return repair, err
		}
		c.exception = exceptionOf(f)
		c.length, _ = object.Len(c.t, c.exception.Get("object"))
	}
	locate(c.exception, f)
	result, err := object.Call(c.t, c.function, c.exception.Value())
	if err != nil {
		return repair, err
	}
	if repair, err = toRepair(c.t, result, f.Direction, c.overflow); err != nil {
		return repair, err
	}
	if f.Direction == codec.Decoding {
		if f.Input, err = bytesAttribute(c.exception); err != nil {
			return repair, err
		}
		c.length = len(f.Input)
	}
	if repair.Resume < 0 {
		repair.Resume += c.length
	}
	if repair.Resume < 0 || repair.Resume > c.length {
		return repair, object.IndexError.Errorf("position %d from error handler out of bounds", repair.Resume)
	}
	// A handler that makes no progress must remain interruptible.
	return repair, c.t.Poll()
}

func toRepair(t *object.Thread, result object.Value, direction codec.Direction, overflow *object.Type) (repair codec.Repair, err error) {
	if items, ok := object.AsTuple(result); ok && items.Len() == 2 {
		if s, ok := object.AsStr(items.At(0)); ok {
			repair.Replacement = s.String()
		} else if b, ok := object.AsBytes(items.At(0)); ok && direction == codec.Encoding {
			repair.Replacement, repair.IsBytes = b.String(), true
		} else {
			return repair, badRepair(direction)
		}
		repair.Resume, err = object.Size(t, items.At(1), overflow)
		return repair, err
	}
	return repair, badRepair(direction)
}

func badRepair(direction codec.Direction) error {
	if direction == codec.Encoding {
		return object.TypeError.Errorf("encoding error handler must return (str/bytes, int) tuple")
	}
	return object.TypeError.Errorf("decoding error handler must return (str, int) tuple")
}
