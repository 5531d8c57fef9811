package bridge

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A function is a Go function that Python can call.
type function struct {
	*signature
	name  string
	value reflect.Value
	// closure is the function as Go's variables hold it.
	closure unsafe.Pointer
	// receivers is 1 for a method.
	receivers int
}

func newFunction(name string, v reflect.Value) *function {
	boxed := v.Interface()
	closure := (*[2]unsafe.Pointer)(unsafe.Pointer(&boxed))[1]
	return &function{signature: signatureOf(v.Type()), name: name, value: reflect.ValueOf(boxed), closure: closure}
}

func (f *function) native() *object.Native {
	entry := &object.Entry{Call: f.call}
	n := &object.Native{Name: intern(f.name), Doc: "Go " + f.value.Type().String(), Prepare: object.Prepared(entry)}
	if count := len(f.params); count <= object.MaxDirect && !f.variadic {
		entry.Direct = object.Direct{Needs: count, Takes: count, Func: func(t *object.Thread, a, b, c, d object.Value) (object.Value, error) {
			args := [...]object.Value{a, b, c, d}
			if v, err := f.callInRegisters(t, args[:count]); err != nil || !v.IsNil() {
				return v, err
			}
			return f.callByReflection(t, slices.Clone(args[:count]), nil)
		}}
	}
	return n
}

func (f *function) builtin() object.Value {
	return object.NewBuiltin(object.BuiltinType, f.native()).Value()
}

func (f *function) method(class *object.Type) object.Value {
	f.receivers = 1
	n := f.native()
	n.Owner = class
	return object.NewBuiltin(object.MethodDescriptorType, n).Value()
}

func (f *function) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw == nil && len(args) == len(f.params) {
		if v, err := f.callInRegisters(t, args); err != nil || !v.IsNil() {
			return v, err
		}
	}
	return f.callByReflection(t, args, kw)
}

func (f *function) callByReflection(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	c := interp.CallerOf(t)
	in, err := f.arguments(c, f.name, f.receivers, args, kw)
	var out []reflect.Value
	if err == nil {
		err = callGo(c, func() { out = f.value.Call(in) })
	}
	if err != nil {
		return object.Nil, err
	}
	return f.resultsToPython(c, f.name, out)
}

// callGo runs code of the embedder's, which may block, call Python or panic.
func callGo(c *interp.Caller, run func()) error {
	if err := c.T.Poll(); err != nil {
		return err
	}
	c.T.Park()
	return runParked(c, run)
}

// runParked resumes the thread afterwards.
func runParked(c *interp.Caller, run func()) (err error) {
	returned := false
	defer func() {
		if !returned {
			err = recovered(c, recover())
		}
	}()
	run()
	returned = true
	c.Resume()
	return nil
}
