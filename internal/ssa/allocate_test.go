package ssa

import (
	"testing"

	"pgregory.net/rapid"
)

// randomLine returns one block of sums, each of two earlier values, and a store of some of them.
func randomLine(t *rapid.T) (*Func, *Block) {
	f := new(Func)
	b := f.Place(new(Block))
	thread := f.NewValue(Thread, Int)
	values := []*Value{b.Append(f.NewValue(Load, Int, thread))}
	for range rapid.IntRange(1, 40).Draw(t, "sums") {
		earlier := rapid.SampledFrom(values)
		sum := b.Append(f.NewValue(Add, Int, earlier.Draw(t, "x"), earlier.Draw(t, "y")))
		if values = append(values, sum); rapid.Bool().Draw(t, "stored") {
			b.Append(f.NewValue(Store, Void, sum, thread))
		}
	}
	b.End(f.NewValue(Leave, Void))
	return f, b
}

func TestAValueKeepsItsPlaceUntilItsLastUse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, b := randomLine(t)
		f.Prune()
		if err := f.Allocate(rapid.IntRange(1, 6).Draw(t, "registers"), 1, 50); err != nil {
			t.Fatal(err)
		}
		holder := map[Place]*Value{}
		for _, v := range b.Values {
			v.uses(func(used *Value) {
				if holder[used.Place] != used {
					t.Fatalf("%v has lost its place to %v:\n%v", used, holder[used.Place], f)
				}
			})
			holder[v.Place] = v
		}
	})
}

func TestNothingMayBeLiveOnEntryToARoot(t *testing.T) {
	f := new(Func)
	first, root := f.Place(new(Block)), f.Place(new(Block))
	v := first.Append(f.NewValue(Load, Int, f.NewValue(Thread, Int)))
	first.End(f.NewValue(Leave, Void))
	root.End(f.NewValue(Leave, Void, v))
	if f.Allocate(4, 4, 4) == nil {
		t.Error("a value crossed from one root to another")
	}
}
