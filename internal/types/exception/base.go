// Package exception defines the methods and attributes of the built-in exception classes.
package exception

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameInit  = object.Intern("__init__")
	nameNew   = object.Intern("__new__")
	nameNotes = object.Intern("__notes__")
)

func init() {
	object.BaseException.Define(object.Spec{
		Slots: object.Slots{Repr: repr, Str: str},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("BaseException($type, *args, **kwargs)", newException)),
				initializer(func(*object.Thread, *object.Exception, []object.Value) error { return nil }),
				bind.F1("__reduce__($self, /)", reduce),
				bind.F2("__setstate__($self, state, /)", setState),
				bind.F2("with_traceback($self, tb, /)", withTraceback).Doc("Set self.__traceback__ to tb and return self."),
				bind.F2("add_note($self, note, /)", addNote).Doc("Add a note to the exception."),
				bind.GetSet("__suppress_context__", getSuppressContext, setSuppressContext),
				bind.DictAttr(),
				bind.GetSet("args", getArgs, setArgs),
				bind.GetSet("__traceback__", loads(func(e *object.Exception) *object.Field { return &e.Traceback }), setTraceback),
				bind.GetSet("__context__", loads(func(e *object.Exception) *object.Field { return &e.Context }), setContext),
				bind.GetSet("__cause__", loads(func(e *object.Exception) *object.Field { return &e.Cause }), setCause),
			}
		},
	})
}

func asException(v object.Value) *object.Exception { return object.Unchecked[object.Exception](v) }

func newException(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	positional, _ := object.SplitArgs(args[1:], kw)
	return object.AllocException(t, object.Unchecked[object.Type](args[0]), positional).Value(), nil
}

func noKeywords(cls *object.Type) error {
	return object.TypeError.Errorf("%s() takes no keyword arguments", cls.Name())
}

// initializer declares an __init__ that stores its positional arguments, then passes them to parse.
func initializer(parse func(t *object.Thread, e *object.Exception, args []object.Value) error) object.Member {
	return bind.Init(bind.Raw("__init__($self, /, *args, **kwargs)", func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		e := asException(args[0])
		if kw != nil {
			return object.Nil, noKeywords(e.Type())
		}
		e.SetArgs(args[1:])
		return object.None, parse(t, e, args[1:])
	}))
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	args := asException(v).ArgTuple()
	if args.Len() == 1 {
		return object.Sprintf(t, "%s(%v)", v.Type().ShortName(), args.At(0))
	}
	return object.Sprintf(t, "%s%v", v.Type().ShortName(), args.Value())
}

func str(t *object.Thread, v object.Value) (object.Value, error) {
	shown := asException(v).OnlyArg()
	if shown.IsNil() {
		if shown = asException(v).ArgTuple().Value(); object.Unchecked[object.Tuple](shown).Len() == 0 {
			return object.EmptyStr.Value(), nil
		}
	}
	s, err := object.StrOf(t, shown)
	return s.Value(), err
}

func reduce(t *object.Thread, e *object.Exception) (object.Value, error) {
	return reduction(e, e.ArgTuple(), e.State(t)), nil
}

// reduction returns the result of __reduce__. state may be nil.
func reduction(e *object.Exception, args *object.Tuple, state *object.Dict) object.Value {
	if state == nil {
		return object.NewTuple(e.Type().Value(), args.Value()).Value()
	}
	return object.NewTuple(e.Type().Value(), args.Value(), state.Value()).Value()
}

func setState(t *object.Thread, e, state object.Value) (object.Value, error) {
	if state.IsNone() {
		return object.None, nil
	}
	d, ok := object.AsDict(state)
	if !ok {
		return object.Nil, object.TypeError.Errorf("state is not a dictionary")
	}
	for _, pair := range d.Pairs(t) {
		name, err := object.AttrName(pair.Key)
		if err == nil {
			err = object.SetAttr(t, e, name, pair.Value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

func withTraceback(t *object.Thread, e *object.Exception, tb object.Value) (object.Value, error) {
	return e.Value(), setTraceback(t, e, tb)
}

func addNote(t *object.Thread, e object.Value, note *object.Str) (object.Value, error) {
	notes, err := object.LookupAttr(t, e, nameNotes)
	if err == nil && notes.IsNil() {
		notes = object.NewList(t).Value()
		err = object.SetAttr(t, e, nameNotes, notes)
	}
	if err != nil {
		return object.Nil, err
	}
	list, ok := object.AsList(notes)
	if !ok {
		return object.Nil, object.TypeError.Errorf("Cannot add note: __notes__ is not a list")
	}
	list.Append(t, note.Value())
	return object.None, nil
}

func loads(field func(*object.Exception) *object.Field) func(*object.Thread, *object.Exception) (object.Value, error) {
	return func(_ *object.Thread, e *object.Exception) (object.Value, error) {
		return field(e).Load().OrNone(), nil
	}
}

func getArgs(_ *object.Thread, e *object.Exception) (object.Value, error) {
	return e.ArgTuple().Value(), nil
}

func setArgs(t *object.Thread, e *object.Exception, v object.Value) error {
	if v.IsNil() {
		return object.TypeError.Errorf("args may not be deleted")
	}
	args, err := object.ToTuple(t, v)
	if err == nil {
		e.SetArgTuple(args)
	}
	return err
}

// storeLink stores an instance of want in one of an exception's links, or Nil for None.
func storeLink(link *object.Field, name string, v object.Value, want *object.Type, complaint string) error {
	switch {
	case v.IsNil():
		return object.TypeError.Errorf("%s may not be deleted", name)
	case v.IsNone():
		v = object.Nil
	case !want.Accepts(v):
		return object.TypeError.Errorf("%s", complaint)
	}
	link.Store(v)
	return nil
}

func setTraceback(_ *object.Thread, e *object.Exception, v object.Value) error {
	return storeLink(&e.Traceback, "__traceback__", v, object.TracebackType, "__traceback__ must be a traceback or None")
}

func setContext(_ *object.Thread, e *object.Exception, v object.Value) error {
	return storeLink(&e.Context, "__context__", v, object.BaseException, "exception context must be None or derive from BaseException")
}

func setCause(_ *object.Thread, e *object.Exception, v object.Value) error {
	err := storeLink(&e.Cause, "__cause__", v, object.BaseException, "exception cause must be None or derive from BaseException")
	if err == nil {
		e.SuppressContext.Store(1)
	}
	return err
}

func getSuppressContext(_ *object.Thread, e *object.Exception) (object.Value, error) {
	return object.Bool(e.SuppressContext.Load() != 0), nil
}

func setSuppressContext(_ *object.Thread, e *object.Exception, v object.Value) error {
	switch v {
	case object.True:
		e.SuppressContext.Store(1)
	case object.False:
		e.SuppressContext.Store(0)
	case object.Nil:
		return cannotDeleteNumber()
	default:
		return object.TypeError.Errorf("attribute value type must be bool")
	}
	return nil
}

func cannotDeleteNumber() error {
	return object.TypeError.Errorf("can't delete numeric/char attribute")
}
