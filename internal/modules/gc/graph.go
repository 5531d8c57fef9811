package gc

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// isContainer reports whether v can refer to objects that could refer back to it.
func isContainer(v object.Value) bool {
	if class, ok := object.AsType(v); ok {
		return class.Has(object.Heap)
	}
	switch v.Type() {
	case object.ObjectType, object.NoneType, object.EllipsisType, object.NotImplementedType, object.BoolType,
		object.IntType, object.FloatType, object.ComplexType, object.RangeType,
		object.StrType, object.BytesType, object.ByteArrayType, object.CodeType:
		return false
	}
	return v != object.EmptyTuple.Value()
}

func getReferents(t *object.Thread, objects *object.Tuple) (object.Value, error) {
	var found []object.Value
	t.StopWorld(func() {
		for _, v := range objects.Items() {
			if isContainer(v) {
				object.Traverse(v, func(referent object.Value) { found = append(found, referent) })
			}
		}
	})
	return object.NewList(t, found...).Value(), nil
}

// roots returns where a search for objects starts.
func roots(t *object.Thread) ([]object.Value, error) {
	found := []object.Value{t.Runtime.Modules.Value(), t.Runtime.Sys.Value(), t.Runtime.Builtins.Value()}
	for frame := vm.Caller(t, 0); frame != nil; frame = frame.Back() {
		locals, err := frame.Locals(t)
		if err != nil {
			return nil, err
		}
		found = append(found, frame.Globals().Value())
		if variables, ok := object.ExactDict(locals); ok {
			for _, v := range variables.All {
				found = append(found, v)
			}
		}
	}
	return found, nil
}

// search returns a list of the reachable containers that wanted accepts.
func search(t *object.Thread, wanted func(referents []object.Value) bool) (object.Value, error) {
	pending, err := roots(t)
	if err != nil {
		return object.Nil, err
	}
	var found []object.Value
	t.StopWorld(func() {
		for seen := map[object.Value]bool{}; len(pending) > 0; {
			last := len(pending) - 1
			v := pending[last]
			if pending = pending[:last]; !isContainer(v) || seen[v] {
				continue
			}
			seen[v] = true
			object.Traverse(v, func(referent object.Value) { pending = append(pending, referent) })
			if wanted(pending[last:]) {
				found = append(found, v)
			}
		}
	})
	return object.NewList(t, found...).Value(), nil
}

func getObjects(t *object.Thread, generation object.Value) (object.Value, error) {
	if !generation.IsNone() {
		switch n, err := object.Size(t, generation, object.OverflowError); {
		case err != nil:
			return object.Nil, err
		case n >= generations:
			return object.Nil, object.ValueError.Errorf("generation parameter must be less than the number of available generations (%d)", generations)
		case n < 0:
			return object.Nil, object.ValueError.Errorf("generation parameter cannot be negative")
		}
	}
	return search(t, func([]object.Value) bool { return true })
}

func getReferrers(t *object.Thread, targets *object.Tuple) (object.Value, error) {
	return search(t, func(referents []object.Value) bool {
		return slices.ContainsFunc(referents, func(v object.Value) bool { return slices.Contains(targets.Items(), v) })
	})
}
