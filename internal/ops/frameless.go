package ops

import "github.com/gorgon-py/gorgon/internal/object"

// A Frameless is a short way through a built-in, which machine code can take with no frame
// and without forgetting what it knows. It runs no Python code, never polls or waits, and
// takes no lock. It declines, having changed nothing, by returning Nil.
type Frameless struct {
	// Func checks all of its arguments, a method's receiver too. Those past their number are Nil.
	Func func(t *object.Thread, a, b, c, d object.Value) object.Value
	// Takes, unless it is nil, lists the types of first argument that it is worth trying on.
	Takes []*object.Type
	// Writes is set if it may change a list, dict, set or instance, or the length of anything.
	Writes bool
	// Advances is set if it changes anything else, such as a stream, an iterator or a generator of random numbers.
	Advances bool
	// Returns is the exact type of every result, if there is one and it is not int or float.
	Returns *object.Type
}

var frameless = map[quickKey]Frameless{}

// Ended is what the Frameless of a __next__ returns for an iterator that has no more items.
var Ended = object.Alloc(nil, object.ObjectType)

// AddFrameless gives the named built-in a Frameless for n positional arguments. Call it only from init functions.
//
// Operators go by the method of the left operand's type, as in "set.__and__", "re.Match.__getitem__" and
// "set_iterator.__next__". A name such as "builtins.min[:]" takes the sequence and bounds of `min(x[a:b])`,
// "builtins.len(set.__and__)" the operands of `len(a & b)`, "dict(zip)" the arguments of `dict(zip(a, b))`,
// and "set.__sub__{}" the set and the key of `a - {key}`.
func AddFrameless(name string, n int, f Frameless) { frameless[quickKey{name, n}] = f }

// FindFrameless returns what AddFrameless has given a built-in.
func FindFrameless(name string, n int) (Frameless, bool) {
	f, ok := frameless[quickKey{name, n}]
	return f, ok
}
