package exception

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.Hooks.MatchGroup = matchGroup
	object.Hooks.Intrinsic2[bytecode.IntrinsicPrepReraiseStar] = prepareReraise
}

func matchGroup(t *object.Thread, exc, pattern object.Value) (match, rest object.Value, err error) {
	switch whole := isAnyOf(exc, pattern); {
	case whole && isGroup(exc):
		return exc, object.None, nil
	case whole:
		match, err = anonymousGroup(t, object.NewTuple(exc).Value())
		return match, object.None, err
	case !isGroup(exc):
		return object.None, exc, nil
	}
	result, err := object.CallMethod(t, exc, nameSplit, pattern)
	if err != nil {
		return match, rest, err
	}
	pair, ok := object.ExactTuple(result)
	if !ok {
		return match, rest, object.TypeError.Errorf("%s.split must return a tuple, not %s", exc.TypeName(), result.TypeName())
	}
	if pair.Len() < 2 {
		return match, rest, object.TypeError.Errorf("%s.split must return a 2-tuple, got tuple of size %d", exc.TypeName(), pair.Len())
	}
	return pair.At(0), pair.At(1), nil
}

func anonymousGroup(t *object.Thread, exceptions object.Value) (object.Value, error) {
	return object.Call(t, object.BaseExceptionGroup.Value(), object.EmptyStr.Value(), exceptions)
}

// prepareReraise returns what a try statement with except* clauses raises at
// its end, or None. outcomes lists what each clause raised and what none
// matched. Parts of the original that were only re-raised regain its structure.
func prepareReraise(t *object.Thread, original, outcomes object.Value) (object.Value, error) {
	items, err := object.Collect(t, outcomes)
	if err != nil || len(items) == 0 {
		return object.None, err
	}
	if !isGroup(original) {
		return items[0], nil // only one clause can have matched
	}
	var raised []object.Value
	reraised := map[object.Value]bool{}
	for _, item := range items {
		if e, ok := object.AsException(item); ok && sameHistory(e, asException(original)) {
			markLeaves(item, reraised)
		} else if !item.IsNone() {
			raised = append(raised, item)
		}
	}
	kept, _, err := partition(t, original, func(v object.Value) (bool, error) { return reraised[v], nil }, false)
	if err != nil || len(raised) == 0 {
		return kept, err
	}
	if !kept.IsNone() {
		raised = append(raised, kept)
	}
	if len(raised) == 1 {
		return raised[0], nil
	}
	return anonymousGroup(t, object.NewList(t, raised...).Value())
}

func sameHistory(a, b *object.Exception) bool {
	return a.Traceback.Load() == b.Traceback.Load() && a.Cause.Load() == b.Cause.Load() && a.Context.Load() == b.Context.Load()
}

func markLeaves(root object.Value, leaves map[object.Value]bool) {
	for pending := []object.Value{root}; len(pending) > 0; {
		v := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; isGroup(v) {
			pending = append(pending, members(asException(v)).Items()...)
		} else {
			leaves[v] = true
		}
	}
}
