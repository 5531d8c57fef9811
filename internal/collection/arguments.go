package collection

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/suggest"
)

var (
	nameInit = object.Intern("__init__")
	nameNew  = object.Intern("__new__")
)

// NewArgs checks the arguments of a __new__ of owner that takes from least to most, by position
// only. A subclass with its own __init__ may be given keywords, which are left for that.
func NewArgs(owner *object.Type, args []object.Value, kw *object.Tuple, least, most int) (*object.Type, []object.Value, error) {
	cls := object.Unchecked[object.Type](args[0])
	rest, err := positionalArgs(owner, cls, nameInit, args, kw, least, most)
	return cls, rest, err
}

// InitArgs is NewArgs for an __init__, and a subclass with its own __new__.
func InitArgs(owner *object.Type, args []object.Value, kw *object.Tuple, least, most int) ([]object.Value, error) {
	return positionalArgs(owner, args[0].Type(), nameNew, args, kw, least, most)
}

func positionalArgs(owner, cls *object.Type, partner *object.Str, args []object.Value, kw *object.Tuple, least, most int) ([]object.Value, error) {
	if kw != nil {
		if cls.Lookup(partner) == owner.Lookup(partner) {
			return nil, NoKeywords(owner.ShortName().String())
		}
		args, _ = object.SplitArgs(args, kw)
	}
	if args = args[1:]; len(args) < least || len(args) > most {
		return nil, object.CheckArgCount(owner.ShortName().String(), len(args), least, most)
	}
	return args, nil
}

// NoKeywords returns the error for giving keywords to the named function.
func NoKeywords(name string) error {
	return object.TypeError.Errorf("%s() takes no keyword arguments", name)
}

// Iterators returns iter() of each iterable.
func Iterators(t *object.Thread, iterables []object.Value) (its []object.Value, err error) {
	its = object.MakeValues(len(iterables))
	for i, iterable := range iterables {
		if its[i], err = object.Iter(t, iterable); err != nil {
			return nil, err
		}
	}
	return its, nil
}

// Holds returns bool(predicate(item)). A predicate of None stands for the item itself.
func Holds(t *object.Thread, predicate, item object.Value) (holds bool, err error) {
	if !predicate.IsNone() {
		if item, err = object.Call1(t, predicate, item); err != nil {
			return false, err
		}
	}
	if item.IsSmall() || item == object.True || item == object.False {
		return item != object.SmallInt(0) && item != object.False, nil
	}
	return object.Truth(t, item)
}

// UnexpectedKeyword returns the error for giving a function a keyword other than those allowed.
func UnexpectedKeyword(function, given string, allowed ...string) error {
	return object.TypeError.Errorf("%s() got an unexpected keyword argument '%s'%s", function, given, suggest.DidYouMean(given, allowed))
}
