package race

import (
	"math/bits"
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A place is an object and the hash of a name or key. The zero place is none.
type place struct {
	owner object.Value
	key   uint64
}

// A container's size is two places, since a thread that has seen an item there
// is harmed only by another's removal, and one that has seen room only by an addition.
const (
	growth    = 0x9e3779b97f4a7c15
	shrinkage = growth + 1
)

func (p place) hash() uint64 {
	high, low := bits.Mul64(p.owner.Word()^0xa0761d6478bd642f, p.key^0xe7037ed1a0b428db)
	return high ^ low
}

// placeOf returns the variable, attribute or item that a touches.
func placeOf(a *vm.Access) place {
	switch a.Kind {
	case vm.Global:
		return place{a.Target, uint64(a.Name.Hash())}
	case vm.Cell:
		return place{a.Target, 0}
	case vm.Attribute:
		if a.Target.IsA(object.ModuleType) {
			return place{object.ExistingDict(a.Target).Value(), uint64(a.Name.Hash())}
		}
		return place{a.Target, ^uint64(a.Name.Hash())}
	}
	if list, ok := object.AsList(a.Target); ok && a.Key.IsSmall() && a.Key.Small() < 0 {
		return place{a.Target, object.Int(a.Key.Small() + list.Len()).Word()}
	}
	if key, ok := hashKey(a.Key, 0); ok && !a.Target.Is(object.TupleType) && !object.IsStr(a.Target) {
		return place{a.Target, key}
	}
	return place{}
}

var nameEq = object.Intern("__eq__")

// hashKey hashes a key, unless that would need Python code.
func hashKey(key object.Value, depth int) (uint64, bool) {
	if !key.IsObject() {
		return key.Word(), true
	} else if s, ok := object.AsStr(key); ok {
		return uint64(s.Hash()), true
	} else if b, ok := object.AsBytes(key); ok {
		return uint64(object.HashString(b.String())) + 1, true
	} else if tuple, ok := object.AsTuple(key); ok && depth < 3 {
		hash := uint64(tuple.Len())
		for _, item := range tuple.Items() {
			part, ok := hashKey(item, depth+1)
			if !ok {
				return 0, false
			}
			hash = (bits.RotateLeft64(hash, 27) ^ part) * growth
		}
		return hash, true
	} else if object.IsInt(key) {
		return uint64(object.HashInt(key)), true
	}
	return key.Word(), key.Type().Lookup(nameEq) == object.ObjectType.Lookup(nameEq)
}

func derives(v object.Value, name string) bool {
	return slices.ContainsFunc(v.Type().MRO(), func(class *object.Type) bool { return class.Name() == name })
}

func isSequence(v object.Value) bool {
	_, isList := object.AsList(v)
	return isList || isDeque(v)
}

func isDeque(v object.Value) bool { return derives(v, "collections.deque") }

func isTable(v object.Value) bool {
	_, isDict := object.AsDict(v)
	_, isSet := object.AsSet(v)
	return isDict || isSet
}

var (
	nameSetItem = object.Intern("__setitem__")
	nameSetAttr = object.Intern("__setattr__")
)

// storesPlainly reports whether the write a goes straight to its place. If it
// runs Python code instead, that may take a lock, and has probes of its own.
func storesPlainly(a *vm.Access) bool {
	switch class := a.Target.Type(); {
	case a.Kind == vm.Attribute:
		found := class.Lookup(a.Name)
		return !isPython(class.Lookup(nameSetAttr)) && (!class.Has(object.Heap) || class.Has(object.HasDict) || class.NumSlots() > 0) &&
			(found.IsNil() || found.Type().Slots().DescrSet == nil || found.TypeName() == "member_descriptor") && !derives(a.Target, "_thread._local")
	case a.Kind != vm.Item, class == object.ListType, class == object.DictType:
		return true
	case a.Value.IsNil(): // a removal, or add
		return isTable(a.Target) && !isPython(class.Lookup(nameSetItem))
	default:
		return !isPython(class.Lookup(nameSetItem))
	}
}

func isPython(method object.Value) bool { return !method.IsNil() && method.Is(object.FunctionType) }

// creates reports whether the place that a writes has no value yet.
func creates(a *vm.Access) bool {
	switch a.Kind {
	case vm.Global:
		return object.Unchecked[object.Dict](a.Target).GetStr(a.Name).IsNil()
	case vm.Cell:
		cell, ok := object.AsCell(a.Target)
		return !ok || cell.Content.Load().IsNil()
	case vm.Attribute:
		if class, ok := object.AsType(a.Target); ok {
			return class.Lookup(a.Name).IsNil()
		}
		return object.OwnAttr(a.Target, a.Name).IsNil() && a.Target.Type().Lookup(a.Name).IsNil()
	}
	if d, ok := object.AsDict(a.Target); ok && a.Kind == vm.Item {
		v, _ := d.GetSimple(a.Key)
		return v.IsNil()
	}
	return a.Action == vm.Write && isTable(a.Target)
}
