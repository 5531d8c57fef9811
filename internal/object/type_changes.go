package object

import "slices"

// Bringing the caches of a class and its descendants up to date with its namespace. It all happens under typeMu.

func isSpecialName(name string) bool {
	return len(name) > 4 && name[:2] == "__" && name[len(name)-2:] == "__"
}

// bindingsMade counts the Bindings of all types.
var bindingsMade int

// unaskedNames holds names that no descendant of a class had a binding for when bindingsMade was since.
// It saves a counter in a base class from visiting them all.
type unaskedNames struct {
	since int
	names []*Str
}

const mostUnasked = 4

func (typ *Type) nameChanged(name *Str, v Value, plain bool) {
	change, unasked := nameChange{name: name, value: v, plain: plain, affectsSlot: isSpecialName(name.s) && specialMethodNames[name.s]}, &typ.unasked
	if change.apply(typ); unasked.since != bindingsMade {
		*unasked = unaskedNames{bindingsMade, unasked.names[:0]}
	} else if slices.Contains(unasked.names, name) {
		return
	}
	change.spread(typ.subclasses)
	if change.spread(&typ.adopters); !change.mattered && !change.affectsSlot && len(typ.subclasses.refs) > 0 && len(unasked.names) < mostUnasked {
		unasked.names = append(unasked.names, name)
	}
}

type nameChange struct {
	name               *Str
	value              Value
	plain, affectsSlot bool
	mattered           bool // to a descendant
}

// apply reports whether typ had anything to update.
func (c *nameChange) apply(typ *Type) bool {
	if !c.affectsSlot {
		return typ.rebind(c.name, c.value, c.plain)
	}
	typ.forgetBindings()
	typ.slots.Store(nil)
	return true
}

func (c *nameChange) spread(classes *subclassList) {
	for _, ref := range classes.refs {
		if sub := ref.Value(); sub != nil {
			c.mattered = c.apply(sub) || c.mattered
			c.spread(sub.subclasses)
		}
	}
}
