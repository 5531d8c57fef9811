package marshal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/frontend"
	_ "github.com/gorgon-py/gorgon/internal/interp" // registers every type and module
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
	"github.com/gorgon-py/gorgon/internal/wire"
)

// FuzzLoads requires that any data gives an ordinary error, or a value that can be
// stored again. Code that is read a piece at a time must be what reading it whole gives.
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
	source := object.NewStr("def f(a): return a[1:], a in {1, 2.5, 3j, 'é', b'b', 10**30}, [lambda: (a, f, 'é', (1, 'one'))], (1, 'one')")
	code, err := frontend.Code(thread, source.Value(), frontend.Options{})
	if err != nil {
		f.Fatal(err)
	}
	seed, err := call("dumps", code.Value())
	if err != nil {
		f.Fatal(err)
	}
	stored := object.Unchecked[object.Bytes](seed).Bytes()
	f.Add(stored)
	for i := range stored {
		for _, flip := range [...]byte{1, 0x80} {
			damaged := slices.Clone(stored)
			damaged[i] ^= flip
			f.Add(damaged)
		}
	}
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
			// Within a tuple it is read whole.
			whole, err := call("loads", object.NewBytes(append([]byte{wire.TagSmallTuple, 1}, data...)).Value())
			if err != nil {
				t.Fatalf("only the lazy reader accepts it: %v", err)
			}
			if lazy, eager := describe(thread, v), describe(thread, object.Unchecked[object.Tuple](whole).At(0)); lazy != eager {
				t.Errorf("read lazily: %s\nread whole: %s", lazy, eager)
			}
		}
		if _, err := call("dumps", v); err != nil && !object.ErrorIs(err, object.ValueError) {
			t.Error(err)
		}
	})
}

// describe spells out code and the code in it, cutting short what is too deep.
func describe(t *object.Thread, v object.Value) string {
	var text strings.Builder
	for pending, count := []object.Value{v}, 0; len(pending) > 0 && count < 1000; pending, count = pending[1:], count+1 {
		if code, ok := object.AsCode(pending[0]); ok {
			fmt.Fprintln(&text, code.Complete().Code)
			pending = append(pending, code.Constants.Value())
		} else if tuple, ok := object.AsTuple(pending[0]); ok {
			fmt.Fprintln(&text, tuple.Len())
			pending = append(pending, tuple.Items()...)
		} else if repr := object.SafeRepr(t, pending[0]); !strings.Contains(repr, " at 0x") && !strings.Contains(repr, "nan") {
			fmt.Fprintln(&text, repr)
		}
	}
	return text.String()
}
