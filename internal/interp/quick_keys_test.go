package interp

import (
	"testing"

	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Each pair is in ascending order. Using them once lets their types be learnt.
const keyPairs = `
import dataclasses, enum, weakref

@dataclasses.dataclass(frozen=True, order=True)
class Point:
    x: int
    y: str

class Name(str): pass
class Length(float): pass
Level = enum.IntEnum("Level", "LOW HIGH")

ordered = [(Point(1, "a"), Point(1, "b")), (Name("a"), Name("b")), (Length(1), 1.5), (Level.LOW, Level.HIGH), (b"a", b"b")]
unordered = [(1j, 2j), (weakref.ref(Point), weakref.ref(Name)), (len, print), (Name("a"), None)]
assert all(a < b for pair in ordered for a, b in [sorted(pair)])
assert all(len({a, b}) == 2 and a not in [b] for a, b in ordered + unordered)
`

// A program cannot tell whether these ways are taken, so no script would notice their loss.
func TestCommonKeysNeedNoPythonCode(t *testing.T) {
	globals := runSource(t, keyPairs)
	for _, name := range []string{"ordered", "unordered"} {
		pairs, _ := object.ExactList(globals.GetStr(object.Intern(name)))
		for _, pair := range pairs.LockedItems() {
			items := object.Unchecked[object.Tuple](pair).Items()
			a, b := items[0], items[1]
			if _, ok := object.QuickHash(a); !ok {
				t.Errorf("a %s has no quick hash", a.TypeName())
			}
			if equal, sure := object.QuickEqual(a, b); equal || !sure {
				t.Errorf("for a %s, QuickEqual gives %t, %t", a.TypeName(), equal, sure)
			}
			if less, sure := object.QuickLess(a, b); name == "ordered" && (!less || !sure) {
				t.Errorf("for a %s, QuickLess gives %t, %t", a.TypeName(), less, sure)
			}
		}
	}
}

func runSource(t *testing.T, source string) (globals *object.Dict) {
	t.Helper()
	e, err := Embed(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() }) // it has no streams to flush
	err = e.onMain(func(thread *object.Thread) error {
		options, _ := frontend.Configure("exec", 0, 0)
		options.Filename = "<test>"
		code, err := frontend.Code(thread, object.NewStr(source).Value(), options)
		if err == nil {
			globals = object.NewDict(thread)
			globals.SetStr(thread, object.Intern("__name__"), object.NewStr("__main__").Value())
			_, err = vm.Eval(thread, code, globals, object.Nil, nil)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return globals
}
