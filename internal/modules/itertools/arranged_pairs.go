package itertools

import "github.com/gorgon-py/gorgon/internal/object"

func init() {
	for _, typ := range []*object.Type{productType, combinationsType, multisetsType, permutationsType} {
		typ.Define(object.Spec{Slots: object.Slots{NextPair: nextArrangedPair}})
		defineFill(typ, (*arranger).fill)
	}
}

// nextArrangedPair spares `for a, b in product(...)` its tuples.
func nextArrangedPair(t *object.Thread, v object.Value) (first, second object.Value, err error) {
	a := object.Unchecked[arranger](v)
	if a.places != 2 {
		first, err = nextArrangement(t, v)
		return first, object.Nil, err
	}
	t.Acquire(&a.lock)
	if !a.done {
		first, second = a.pair()
		a.done = !a.advance(a)
	}
	t.Release(&a.lock)
	return first, second, nil
}
