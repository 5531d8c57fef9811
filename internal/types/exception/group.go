package exception

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameDerive = object.Intern("derive")
	nameSplit  = object.Intern("split")
)

func init() {
	object.BaseExceptionGroup.Define(object.Spec{
		Slots: object.Slots{Repr: groupRepr, Str: groupStr},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("BaseExceptionGroup($type, *args, **kwargs)", newGroup)),
				bind.ClassGetItem(),
				bind.F2("derive($self, excs, /)", derive),
				bind.F2("split($self, matcher_value, /)", split),
				bind.F2("subgroup($self, matcher_value, /)", subgroup),
				bind.ReadOnly("message", func(e *object.Exception) object.Value { return e.Get("message") }),
				bind.ReadOnly("exceptions", func(e *object.Exception) object.Value { return members(e).Value() }),
			}
		},
	})
}

// members returns the exceptions in a group.
func members(group *object.Exception) *object.Tuple {
	if tuple, ok := object.AsTuple(group.Get("exceptions").OrNone()); ok {
		return tuple
	}
	return object.EmptyTuple
}

func isGroup(v object.Value) bool { return object.BaseExceptionGroup.Accepts(v) }

func newGroup(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls := object.Unchecked[object.Type](args[0])
	args, _ = object.SplitArgs(args[1:], kw)
	switch {
	case len(args) != 2:
		return object.Nil, object.TypeError.Errorf("BaseExceptionGroup.__new__() takes exactly 2 arguments (%d given)", len(args))
	case !object.IsStr(args[0]):
		return object.Nil, bind.WrongType("BaseExceptionGroup.__new__() argument 1", "str", args[0])
	case !object.IsSequence(args[1]):
		return object.Nil, object.TypeError.Errorf("second argument (exceptions) must be a sequence")
	}
	shown, err := customRepr(t, args[1])
	if err != nil {
		return object.Nil, err
	}
	exceptions, err := object.ToTuple(t, args[1])
	if err == nil {
		cls, err = groupClass(cls, exceptions.Items())
	}
	if err != nil {
		return object.Nil, err
	}
	group := object.AllocException(t, cls, args)
	group.Set("message", args[0])
	group.Set("exceptions", exceptions.Value())
	group.Set("exceptions_repr", shown)
	return group.Value(), nil
}

// customRepr returns the repr of a sequence that cannot be rebuilt from its
// items, in case it changes later, or Nil.
func customRepr(t *object.Thread, sequence object.Value) (object.Value, error) {
	if sequence.IsA(object.ListType) || sequence.IsA(object.TupleType) {
		return object.Nil, nil
	}
	s, err := object.Repr(t, sequence)
	return s.Value(), err
}

// groupClass returns the class of the group that cls makes of exceptions.
func groupClass(cls *object.Type, exceptions []object.Value) (*object.Type, error) {
	if len(exceptions) == 0 {
		return nil, object.ValueError.Errorf("second argument (exceptions) must be a non-empty sequence")
	}
	if i := slices.IndexFunc(exceptions, func(v object.Value) bool { return !object.BaseException.Accepts(v) }); i >= 0 {
		return nil, object.ValueError.Errorf("Item %d of second argument (exceptions) is not an exception", i)
	}
	switch ordinary := !slices.ContainsFunc(exceptions, func(v object.Value) bool { return !v.IsA(object.ExceptionType) }); {
	case ordinary && cls == object.BaseExceptionGroup:
		return object.ExceptionGroup, nil
	case !ordinary && cls == object.ExceptionGroup:
		return nil, object.TypeError.Errorf("Cannot nest BaseExceptions in an ExceptionGroup")
	case !ordinary && cls.IsSubtype(object.ExceptionType):
		return nil, object.TypeError.Errorf("Cannot nest BaseExceptions in '%s'", cls.Name())
	}
	return cls, nil
}

func groupStr(t *object.Thread, v object.Value) (object.Value, error) {
	group := asException(v)
	n := members(group).Len()
	return object.Sprintf(t, "%s (%d sub-exception%s)", group.Get("message").OrNone(), n, object.Plural(n))
}

func groupRepr(t *object.Thread, v object.Value) (object.Value, error) {
	group := asException(v)
	name, message := v.Type().ShortName(), group.Get("message").OrNone()
	if shown := group.Get("exceptions_repr"); !shown.IsNil() {
		return object.Sprintf(t, "%s(%v, %s)", name, message, shown)
	}
	exceptions := members(group).Value()
	if args := group.ArgTuple(); args.Len() == 2 && args.At(1).IsA(object.ListType) {
		exceptions = object.NewList(t, members(group).Items()...).Value()
	}
	return object.Sprintf(t, "%s(%v, %v)", name, message, exceptions)
}

func derive(t *object.Thread, group *object.Exception, exceptions object.Value) (object.Value, error) {
	return object.Call(t, object.BaseExceptionGroup.Value(), group.Get("message").OrNone(), exceptions)
}

// matcher decides which exceptions a split selects.
type matcher func(v object.Value) (bool, error)

func matcherFor(t *object.Thread, condition object.Value) (matcher, error) {
	if _, isClass := object.AsType(condition); !isClass && object.Callable(condition) {
		return func(v object.Value) (bool, error) {
			verdict, err := object.Call(t, condition, v)
			if err != nil {
				return false, err
			}
			return object.Truth(t, verdict)
		}, nil
	}
	for _, class := range classesOf(condition) {
		if _, ok := object.AsExceptionClass(class); !ok {
			return nil, object.TypeError.Errorf("expected an exception type, a tuple of exception types, or a callable (other than a class)")
		}
	}
	return func(v object.Value) (bool, error) { return isAnyOf(v, condition), nil }, nil
}

func classesOf(pattern object.Value) []object.Value {
	if tuple, ok := object.AsTuple(pattern); ok {
		return tuple.Items()
	}
	return []object.Value{pattern}
}

func isAnyOf(v, pattern object.Value) bool {
	return slices.ContainsFunc(classesOf(pattern), func(class object.Value) bool {
		typ, ok := object.AsType(class)
		return ok && v.IsA(typ)
	})
}

func split(t *object.Thread, group, condition object.Value) (object.Value, error) {
	matches, err := matcherFor(t, condition)
	if err != nil {
		return object.Nil, err
	}
	match, rest, err := partition(t, group, matches, true)
	return object.NewTuple(match, rest).Value(), err
}

func subgroup(t *object.Thread, group, condition object.Value) (object.Value, error) {
	matches, err := matcherFor(t, condition)
	if err != nil {
		return object.Nil, err
	}
	match, _, err := partition(t, group, matches, false)
	return match, err
}

// partition returns the parts of v that match and that don't; an empty or unwanted part is None.
func partition(t *object.Thread, v object.Value, matches matcher, wantRest bool) (match, rest object.Value, err error) {
	if whole, err := matches(v); whole || err != nil {
		return v, object.None, err
	}
	if !isGroup(v) {
		return object.None, v, nil
	}
	if err = t.Enter(" in exceptiongroup_split_recursive"); err != nil {
		return match, rest, err
	}
	defer t.Leave()
	var matched, others []object.Value
	for _, member := range members(asException(v)).Items() {
		if match, rest, err = partition(t, member, matches, wantRest); err != nil {
			return match, rest, err
		}
		if !match.IsNone() {
			matched = append(matched, match)
		}
		if wantRest && !rest.IsNone() {
			others = append(others, rest)
		}
	}
	if match, err = subset(t, asException(v), matched); err == nil {
		rest, err = subset(t, asException(v), others)
	}
	return match, rest, err
}

// subset returns a group like original that holds only exceptions, or None if there are none.
func subset(t *object.Thread, original *object.Exception, exceptions []object.Value) (object.Value, error) {
	if len(exceptions) == 0 {
		return object.None, nil
	}
	v, err := object.CallMethod(t, original.Value(), nameDerive, object.NewList(t, exceptions...).Value())
	if err != nil {
		return object.Nil, err
	}
	if !isGroup(v) {
		return object.Nil, object.TypeError.Errorf("derive must return an instance of BaseExceptionGroup")
	}
	part := asException(v)
	if tb := original.Traceback.Load(); !tb.IsNil() {
		part.Traceback.Store(tb)
	}
	part.Context.Store(original.Context.Load())
	part.Cause.Store(original.Cause.Load())
	part.SuppressContext.Store(1)
	return v, copyNotes(t, v, original.Value())
}

func copyNotes(t *object.Thread, to, from object.Value) error {
	notes, err := object.LookupAttr(t, from, nameNotes)
	if err != nil || !object.IsSequence(notes.OrNone()) {
		return err
	}
	list, err := object.ToList(t, notes)
	if err != nil {
		return err
	}
	return object.SetAttr(t, to, nameNotes, list.Value())
}
