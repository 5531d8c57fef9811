package bind

import (
	"os"
	"os/exec"
	"testing"

	"github.com/gorgon-py/gorgon/internal/object"
)

func TestAdaptersAreCurrent(t *testing.T) {
	want, err := exec.Command("go", "run", "./gen").Output()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("adapters.go"); err != nil || string(got) != string(want) {
		t.Fatalf("adapters.go is stale (%v): run go generate", err)
	}
}

func newThread(t *testing.T) *object.Thread {
	thread := new(object.Thread)
	object.NewRuntime(nil).Attach(thread)
	t.Cleanup(thread.Detach)
	return thread
}

// show writes ints as digits, Nil as ?, and a tuple's items or a dict's keys in brackets.
func show(values ...object.Value) (text string) {
	for _, v := range values {
		if tuple, ok := object.AsTuple(v.OrNone()); ok {
			text += "(" + show(tuple.Items()...) + ")"
		} else if d, ok := object.AsDict(v.OrNone()); ok {
			text += "{"
			for key := range d.All {
				text += object.Unchecked[object.Str](key).String()
			}
			text += "}"
		} else if v.IsSmall() {
			text += string(rune('0' + v.Small()))
		} else {
			text += "?"
		}
	}
	return text
}

func TestArguments(t *testing.T) {
	thread := newThread(t)
	for _, c := range []struct {
		signature  string
		positional int
		keywords   []string
		want       string // the arguments are 1, 2, 3, ...
	}{
		{"f(a, b=9, c=?)", 1, nil, "19?"},
		{"f(a, b=9, c=?)", 1, []string{"c"}, "192"},
		{"f(a, b=9, c=?)", 0, []string{"b", "a"}, "21?"},
		{"f(a, /, *rest, k=8, **more)", 3, []string{"a", "k"}, "1(23)5{a}"},
		{"f()", 1, nil, "TypeError: f() takes no arguments (1 given)"},
		{"f(a, /)", 0, nil, "TypeError: f() takes exactly one argument (0 given)"},
		{"f(a, /)", 0, []string{"a"}, "TypeError: f() takes no keyword arguments"},
		{"f(a, b=9, /)", 3, nil, "TypeError: f expected at most 2 arguments, got 3"},
		{"f(a, b)", 1, nil, "TypeError: f() missing required argument 'b' (pos 2)"},
		{"f(a, b)", 3, nil, "TypeError: f() takes at most 2 arguments (3 given)"},
		{"f(a, *, b=9)", 2, nil, "TypeError: f() takes exactly 1 positional argument (2 given)"},
		{"f(a, b=9)", 1, []string{"a"}, "TypeError: argument for f() given by name ('a') and position (1)"},
		{"f(width=9)", 0, []string{"widht"}, "TypeError: f() got an unexpected keyword argument 'widht'. Did you mean 'width'?"},
	} {
		var got string
		f := Many(c.signature, func(_ *object.Thread, args []object.Value) (object.Value, error) {
			got = show(args...)
			return object.None, nil
		})
		args := make([]object.Value, c.positional+len(c.keywords))
		for i := range args {
			args[i] = object.Int(i + 1)
		}
		var kw *object.Tuple
		if c.keywords != nil {
			kw = object.StrTuple(c.keywords...)
		}
		if _, err := object.CallKw(thread, f.Function(), args, kw); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s with %d positional arguments and %v: got %q, want %q", c.signature, c.positional, c.keywords, got, c.want)
		}
	}
}

func TestConversions(t *testing.T) {
	thread := newThread(t)
	f := F3("f(n, text, /, items=?)", func(_ *object.Thread, n int32, text string, items *object.Tuple) (object.Value, error) {
		if items != nil {
			n += int32(items.Len())
		}
		return object.Int(int(n) + len(text)), nil
	}).Function()
	one, text := object.Int(1), object.NewStr("ab").Value()
	for want, args := range map[string][]object.Value{
		"3": {one, text},
		"4": {one, text, object.NewTuple(one).Value()},
		"OverflowError: Python int too large to convert to C int":     {object.Int(1 << 31), text},
		"TypeError: 'str' object cannot be interpreted as an integer": {text, text},
		"TypeError: f() argument 2 must be str, not None":             {one, object.None},
		"ValueError: embedded null character":                         {one, object.NewStr("a\x00").Value()},
		"TypeError: f() argument 'items' must be tuple, not int":      {one, text, one},
	} {
		result, err := object.Call(thread, f, args...)
		got := show(result)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCallsDoNotAllocate(t *testing.T) {
	thread := newThread(t)
	f := F2("f(a, b=2)", func(_ *object.Thread, a, b int) (object.Value, error) { return object.Int(a + b), nil }).Function()
	if n := testing.AllocsPerRun(100, func() { _, _ = object.Call(thread, f, object.Int(1)) }); n != 0 {
		t.Errorf("a call with a default made %v allocations", n)
	}
}
