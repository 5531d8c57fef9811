package class

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

// resolveMRO returns what the metaclass's mro method makes of typ's present bases.
func resolveMRO(t *object.Thread, typ *object.Type) ([]*object.Type, error) {
	if typ.Type().InheritsFromGo(object.TypeType, nameMRO) {
		return linearize(typ)
	}
	result, err := object.CallSpecial(t, typ.Value(), nameMRO)
	if err != nil {
		return nil, err
	}
	items, err := object.Collect(t, result.OrNone())
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, object.TypeError.Errorf("type MRO must not be empty")
	}
	order := make([]*object.Type, len(items))
	for i, item := range items {
		ancestor, ok := object.AsType(item)
		if !ok {
			return nil, object.TypeError.Errorf("mro() returned a non-class ('%s')", item.TypeName())
		}
		if !extends(typ.SolidBase(), ancestor.SolidBase()) {
			return nil, object.TypeError.Errorf("mro() returned base with unsuitable layout ('%s')", ancestor.Name())
		}
		order[i] = ancestor
	}
	return order, nil
}

// extends reports whether typ's instances begin as base's do. It cannot ask the
// MRO, which a metaclass chooses.
func extends(typ, base *object.Type) bool {
	for typ != nil && typ != base {
		typ = typ.Base()
	}
	return typ != nil
}

// linearize computes the C3 linearization of typ.
func linearize(typ *object.Type) ([]*object.Type, error) {
	bases := typ.Bases()
	lists := make([][]*object.Type, 0, len(bases)+1)
	for i, base := range bases {
		if base.MRO() == nil {
			return nil, object.TypeError.Errorf("Cannot extend an incomplete type '%s'", base.Name())
		}
		if slices.Contains(bases[i+1:], base) {
			return nil, object.TypeError.Errorf("duplicate base class %s", base.ShortName())
		}
		lists = append(lists, base.MRO())
	}
	if len(bases) == 1 {
		return slices.Concat([]*object.Type{typ}, lists[0]), nil
	}
	return merge([]*object.Type{typ}, append(lists, bases))
}

// merge appends to order the classes of lists, each after all that precede it in any list.
func merge(order []*object.Type, lists [][]*object.Type) ([]*object.Type, error) {
	inTails := map[*object.Type]int{}
	for _, list := range lists {
		for _, typ := range list[min(1, len(list)):] {
			inTails[typ]++
		}
	}
	for {
		if lists = slices.DeleteFunc(lists, func(list []*object.Type) bool { return len(list) == 0 }); len(lists) == 0 {
			return order, nil
		}
		free := slices.IndexFunc(lists, func(list []*object.Type) bool { return inTails[list[0]] == 0 })
		if free < 0 {
			return nil, inconsistentOrder(lists)
		}
		next := lists[free][0]
		order = append(order, next)
		for i, list := range lists {
			if list[0] == next {
				if lists[i] = list[1:]; len(list) > 1 {
					inTails[list[1]]--
				}
			}
		}
	}
}

func inconsistentOrder(lists [][]*object.Type) error {
	var heads []*object.Type
	var names []string
	for _, list := range lists {
		if !slices.Contains(heads, list[0]) {
			heads, names = append(heads, list[0]), append(names, list[0].ShortName().String())
		}
	}
	return object.TypeError.Errorf("Cannot create a consistent method resolution order (MRO) for bases %s", strings.Join(names, ", "))
}
