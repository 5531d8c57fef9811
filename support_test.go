package gorgon_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/gorgon-py/gorgon"
)

const prelude = `
class raises:
    def __init__(self, kind, message=None):
        self.kind, self.message = kind, message
    def __enter__(self):
        pass
    def __exit__(self, kind, error, traceback):
        assert kind is not None, f"no {self.kind}"
        assert self.message is None or self.message == str(error), str(error)
        return issubclass(kind, self.kind)
`

// start returns a runtime that has the context manager raises, and that is closed with the test.
func start(t testing.TB, config gorgon.Config) *gorgon.Runtime {
	t.Helper()
	rt, err := gorgon.New(config)
	check(t, err)
	t.Cleanup(func() { check(t, rt.Close()) })
	exec(t, rt, prelude)
	return rt
}

func check(t testing.TB, err error) {
	t.Helper()
	if e, ok := errors.AsType[*gorgon.Error](err); ok && e.Traceback != "" {
		t.Fatal(e.Traceback)
	} else if err != nil {
		t.Fatal(err)
	}
}

func exec(t testing.TB, rt *gorgon.Runtime, source string) {
	t.Helper()
	check(t, rt.Exec(t.Context(), source))
}

func set(t testing.TB, rt *gorgon.Runtime, name string, value any) {
	t.Helper()
	check(t, rt.Set(name, value))
}

func eval[T any](t testing.TB, rt *gorgon.Runtime, expression string) T {
	t.Helper()
	v, err := gorgon.Eval[T](t.Context(), rt, expression)
	check(t, err)
	return v
}

func wantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func wantValue[T any](t testing.TB, rt *gorgon.Runtime, expression string, want T) {
	t.Helper()
	wantEqual(t, eval[T](t, rt, expression), want)
}

func wantIs(t testing.TB, err, target error) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Errorf("got the error %v, want %v", err, target)
	}
}

func class(name string) error { return &gorgon.Error{Type: name} }
