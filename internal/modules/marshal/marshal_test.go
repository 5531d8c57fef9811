package marshal_test

import (
	"testing"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/frontend"
	_ "github.com/gorgon-py/gorgon/internal/interp" // registers every type and module
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// FuzzLoads requires that any data gives an ordinary error, or a value that can be
// stored again.
func FuzzLoads(f *testing.F) {
	runtime := object.NewRuntime(nil)
	runtime.Config = &config.Config{}
	thread := vm.NewThread(runtime)
	module, err := object.NewBuiltinModule(thread, "marshal")
	if err != nil {
		f.Fatal(err)
	}
	call := func(name string, arg object.Value) (object.Value, error) {
		return object.CallMethod(thread, module.Value(), object.Intern(name), arg)
	}
	source := object.NewStr("def f(a): return a[1:], a in {1, 2.5, 3j, 'é', b'b', 10**30}, [lambda: a]")
	code, err := frontend.Code(thread, source.Value(), frontend.Options{})
	if err != nil {
		f.Fatal(err)
	}
	seed, err := call("dumps", code.Value())
	if err != nil {
		f.Fatal(err)
	}
	f.Add(object.Unchecked[object.Bytes](seed).Bytes())
	f.Add([]byte("\xdb\x02\x00\x00\x00{f\x031.5r\x00\x00\x00\x000<\x01\x00\x00\x00\xa9\x01N"))
	f.Add([]byte("{\xa9\x01r\x00\x00\x00\x00N0")) // a key that contains itself
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := call("loads", object.NewBytes(data).Value())
		if err != nil {
			if object.AsError(err).Value().IsA(object.SystemError) {
				t.Error(err)
			}
			return
		}
		if code, ok := object.AsCode(v); ok {
			_, _ = bytecode.Check(&code.Code, code.Complete().Constants.Len())
		}
		if _, err := call("dumps", v); err != nil && !object.ErrorIs(err, object.ValueError) {
			t.Error(err)
		}
	})
}
