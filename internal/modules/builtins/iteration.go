package builtins

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

func init() {
	collection.CallerBuiltins = func(t *object.Thread) object.Value {
		if frame := vm.Caller(t, 0); frame != nil {
			return frame.Builtins()
		}
		return t.Runtime.Builtins.Value()
	}
}

// iterationMembers lists the built-ins that consume iterables.
func iterationMembers() []object.Member {
	return []object.Member{
		enumerateType, filterType, mapType, reversedType, zipType,
		bind.F1("all(iterable, /)", seekTruth(false)).Doc("Return whether every item is true."),
		bind.F1("any(iterable, /)", seekTruth(true)).Doc("Return whether some item is true."),
		bind.F2("iter(object, sentinel=?, /)", makeIterator).Doc("Return an iterator over an iterable, or one that calls object until it returns sentinel."),
		bind.Raw("max(*args, key=None, default=?)", extremum{"max", object.Gt}.call).Doc(extremumDoc("max", "greatest")),
		bind.Raw("min(*args, key=None, default=?)", extremum{"min", object.Lt}.call).Doc(extremumDoc("min", "least")),
		bind.Raw("sorted(iterable, /, *, key=None, reverse=False)", sorted).Doc("Return a new list of the items in order. Equal items keep their order."),
		bind.F2("sum(iterable, /, start=0)", sum).Doc("Return start plus the items, added from left to right."),
	}
}

func makeIterator(t *object.Thread, source, sentinel object.Value) (object.Value, error) {
	if sentinel.IsNil() {
		return object.Iter(t, source)
	} else if !object.Callable(source) {
		return object.Nil, object.TypeError.Errorf("iter(v, w): v must be callable")
	}
	return collection.NewCallableIterator(source, sentinel), nil
}

func sorted(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if given, _ := object.SplitArgs(args, kw); len(given) != 1 {
		return object.Nil, object.CheckArgCount("sorted", len(given), 1, 1)
	}
	list, err := object.ToList(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	key, option, err := keyAndOption("sort", "reverse", args, kw)
	reverse := false
	if err == nil && !option.IsNil() {
		held := t.Hold(list.Value())
		reverse, err = object.Truth(t, option)
		t.Pop(held)
	}
	if err != nil {
		return object.Nil, err
	}
	return list.Value(), collection.Sort(t, list.LockedItems(), key, reverse) // nobody else sees list yet
}

// keyAndOption returns the keyword argument key, or None, and the one other that is allowed, or Nil.
func keyAndOption(function, name string, args []object.Value, kw *object.Tuple) (key, option object.Value, err error) {
	key = object.None
	_, values := object.SplitArgs(args, kw)
	for i, v := range values {
		switch given := object.Unchecked[object.Str](kw.At(i)).String(); given {
		case "key":
			key = v
		case name:
			option = v
		default:
			return key, option, collection.UnexpectedKeyword(function, given, "key", name)
		}
	}
	return key, option, nil
}

// An extremum is min or max. An item replaces the best so far if `item better best`.
type extremum struct {
	name   string
	better object.CompareOp
}

// extremumDoc spells out the two forms, which no one signature can.
func extremumDoc(name, superlative string) string {
	return name + "(iterable, *, default, key=None)\n" + name + "(a, b, *others, key=None)\n\nReturn the first " + superlative + " item."
}

func (e extremum) call(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	given, _ := object.SplitArgs(args, kw)
	if len(given) == 0 {
		return object.Nil, object.TypeError.Errorf("%s expected at least 1 argument, got 0", e.name)
	}
	key, fallback, err := keyAndOption(e.name, "default", args, kw)
	var items collection.Cursor
	switch {
	case err != nil:
	case len(given) > 1 && !fallback.IsNil():
		err = object.TypeError.Errorf("Cannot specify a default for %s() with multiple positional arguments", e.name)
	case len(given) > 1:
		items.OpenItems(given)
	case key.IsNone():
		err = items.OpenSnapshot(t, given[0])
	default:
		err = items.Open(t, given[0])
	}
	if err != nil {
		return object.Nil, err
	}
	var best object.Value
	if key.IsNone() {
		held := items.Hold(t)
		best, err = e.of(t, &items, &held[1])
		items.Close(t)
		t.Pop(held)
	} else {
		best, err = e.byKey(t, &items, key)
	}
	if best.IsNil() && err == nil {
		if best = fallback; best.IsNil() {
			err = object.ValueError.Errorf("%s() iterable argument is empty", e.name)
		}
	}
	return best, err
}

func (e extremum) of(t *object.Thread, items *collection.Cursor, held *object.Value) (best object.Value, _ error) {
	for quick := true; ; {
		if rest := items.Rest(); quick && len(rest) > 0 && !best.IsNil() {
			found := e.ofRun(best, rest)
			if quick = !found.IsNil(); quick {
				best = found
				items.Skip(len(rest))
			}
		}
		if items.Ahead = object.NotAhead; !best.IsObject() {
			items.Ahead = object.AheadOfNumbers
		}
		*held = best
		item, err := items.Next(t)
		if item.IsNil() {
			return best, err
		}
		if better, err := e.beats(t, item, best); err != nil {
			return object.Nil, err
		} else if better {
			best = item
		}
	}
}

func (e extremum) byKey(t *object.Thread, items *collection.Cursor, key object.Value) (best object.Value, _ error) {
	for bestRank := object.Nil; ; {
		item, err := items.Next(t)
		if item.IsNil() {
			return best, err
		}
		rank, err := object.Call1(t, key, item)
		if err != nil {
			return object.Nil, err
		}
		better := rank != bestRank && (rank.Word() < bestRank.Word()) == (e.better == object.Lt)
		if !object.IsIntWord(rank.Word() & bestRank.Word()) {
			if better, err = e.beats(t, rank, bestRank); err != nil {
				return object.Nil, err
			}
		}
		if better {
			best, bestRank = item, rank
		}
	}
}

// beats reports whether x replaces the best so far, which is Nil at first.
func (e extremum) beats(t *object.Thread, x, best object.Value) (bool, error) {
	if best.IsNil() {
		return true, nil
	} else if order, ok := object.QuickOrder(x, best); ok {
		return order != 0 && (order < 0) == (e.better == object.Lt), nil
	} else if e.better == object.Lt {
		return object.Less(t, x, best)
	}
	return object.CompareBool(t, x, best, object.Gt)
}
