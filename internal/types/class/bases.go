package class

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

// bestBase returns the first of bases whose layout includes those of all the others.
func bestBase(bases []*object.Type) (best *object.Type, err error) {
	for _, base := range bases {
		switch {
		case !base.Has(object.Subclassable):
			return nil, object.TypeError.Errorf("type '%s' is not an acceptable base type", base.Name())
		case best != nil && extends(best.SolidBase(), base.SolidBase()):
		case best == nil || extends(base.SolidBase(), best.SolidBase()):
			best = base
		default:
			return nil, object.TypeError.Errorf("multiple bases have instance lay-out conflict")
		}
	}
	return best, nil
}

func inheritanceCycle() error {
	return object.TypeError.Errorf("a __bases__ item causes an inheritance cycle")
}

func assignedBases(typ *object.Type, v object.Value) ([]*object.Type, error) {
	tuple, ok := object.AsTuple(v)
	if !ok {
		return nil, object.TypeError.Errorf("can only assign tuple to %s.__bases__, not %s", typ.Name(), v.TypeName())
	}
	if tuple.Len() == 0 {
		return nil, object.TypeError.Errorf("can only assign non-empty tuple to %s.__bases__, not ()", typ.Name())
	}
	bases := make([]*object.Type, tuple.Len())
	for i, item := range tuple.Items() {
		if bases[i], ok = object.AsType(item); !ok {
			return nil, object.TypeError.Errorf("%s.__bases__ must be tuple of classes, not '%s'", typ.Name(), item.TypeName())
		}
		if bases[i].IsSubtype(typ) {
			return nil, inheritanceCycle()
		}
	}
	return bases, nil
}

func setBases(t *object.Thread, typ *object.Type, v object.Value) error {
	bases, err := assignedBases(typ, v)
	if err != nil {
		return err
	}
	oldBase, oldBases := typ.Base(), typ.Bases()
	base, err := bestBase(bases)
	if err != nil {
		return err
	}
	if (oldBase == object.ObjectType) != (base == object.ObjectType) {
		return object.TypeError.Errorf("__bases__ assignment: '%s' deallocator differs from '%s'", base.Name(), oldBase.Name())
	}
	if !oldBase.Interchangeable(base) {
		return object.TypeError.Errorf("__bases__ assignment: '%s' object layout differs from '%s'", base.Name(), oldBase.Name())
	}
	if !typ.SetAncestry(t, base, bases, typ.MRO()) {
		return inheritanceCycle()
	}
	var r reordering
	if err = r.reorder(t, typ); err != nil {
		r.undo(t)
		if sameSlice(typ.Bases(), bases) {
			typ.SetAncestry(t, oldBase, oldBases, typ.MRO())
		}
	}
	typ.KeepBasesTuple(object.Unchecked[object.Tuple](v))
	return err
}

// sameSlice tells whether a list is still the one that was stored: an mro
// method can itself assign to __bases__, and then its result stands.
func sameSlice(a, b []*object.Type) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }

// reordering logs the MROs that an assignment to __bases__ has changed.
type reordering []reordered

type reordered struct {
	typ           *object.Type
	before, after []*object.Type
}

func (r *reordering) reorder(t *object.Thread, typ *object.Type) error {
	before := typ.MRO()
	after, err := resolveMRO(t, typ)
	if err != nil || !sameSlice(typ.MRO(), before) {
		return err
	}
	setMRO(t, typ, after)
	*r = append(*r, reordered{typ, before, after})
	for _, sub := range typ.Subclasses(t) {
		if err := r.reorder(t, sub); err != nil {
			return err
		}
	}
	return nil
}

func (r reordering) undo(t *object.Thread) {
	for _, step := range slices.Backward(r) {
		if sameSlice(step.typ.MRO(), step.after) {
			setMRO(t, step.typ, step.before)
		}
	}
}

func setMRO(t *object.Thread, typ *object.Type, mro []*object.Type) {
	typ.SetAncestry(t, typ.Base(), typ.Bases(), mro)
}
