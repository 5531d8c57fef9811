package functools

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type partial struct {
	object.Header
	state object.Ref[partialState]
}

// A partialState is immutable, apart from the entries of keywords and the memory of their names.
type partialState struct {
	function object.Value
	args     *object.Tuple
	keywords *object.Dict
	names    object.Ref[object.Tuple] // the keys of keywords at the last call, or nil
	holes    int                      // how many of args are the placeholder
}

type placeholderObject struct{ object.Header }

var (
	partialType     = object.NewType[partial]("functools.partial", object.ObjectType, object.Subclassable|object.HasDict|object.WeakRefable)
	placeholderType = object.NewType[placeholderObject]("functools._PlaceholderType", object.ObjectType, 0)
	placeholder     = (&placeholderObject{placeholderType.ObjectHeader()}).Value()
)

func init() {
	name := func(*object.Thread, object.Value) (object.Value, error) {
		return object.Intern("Placeholder").Value(), nil
	}
	placeholderType.Define(object.Spec{
		Doc:   "The type of Placeholder, which reserves a position among a partial's arguments.",
		Slots: object.Slots{Repr: name},
		Members: func() []object.Member {
			return []object.Member{bind.New(bind.Raw("_PlaceholderType($type, /)", newPlaceholder)), bind.F1("__reduce__($self, /)", name)}
		},
	})
	partialType.Define(object.Spec{
		Doc:   "A callable that calls func with the given arguments, and then its own.",
		Slots: object.Slots{Call: callPartial, Repr: partialRepr, DescrGet: bindAsMethod},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("partial($type, func, /, *args, **keywords)", newPartial)),
				bind.ReadOnly("func", func(p *partial) object.Value { return p.state.Load().function }),
				bind.ReadOnly("args", func(p *partial) object.Value { return p.state.Load().args.Value() }),
				bind.ReadOnly("keywords", func(p *partial) object.Value { return p.state.Load().keywords.Value() }),
				bind.F1("__reduce__($self, /)", reducePartial),
				bind.F2("__setstate__($self, state, /)", setPartialState),
				bind.DictAttr(), bind.ClassGetItem(),
			}
		},
	})
}

func newPlaceholder(_ *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	if len(args) > 1 {
		return object.Nil, object.TypeError.Errorf("PlaceholderType takes no arguments")
	}
	return placeholder, nil
}

func newPartialState(function object.Value, args *object.Tuple, keywords *object.Dict) *partialState {
	s := &partialState{function: function, args: args, keywords: keywords}
	for _, arg := range args.Items() {
		if arg == placeholder {
			s.holes++
		}
	}
	return s
}

func checkNoTrailingHole(args []object.Value) error {
	if len(args) > 0 && args[len(args)-1] == placeholder {
		return object.TypeError.Errorf("trailing Placeholders are not allowed")
	}
	return nil
}

// arrange stores s's arguments in dst, with the first of given in its holes and the rest after them.
func (s *partialState) arrange(dst, given []object.Value) {
	for i, arg := range s.args.Items() {
		if arg == placeholder && len(given) > 0 {
			arg, given = given[0], given[1:]
		}
		dst[i] = arg
	}
	copy(dst[s.args.Len():], given)
}

func newPartial(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	given, values := object.SplitArgs(args[1:], kw)
	switch {
	case len(given) == 0:
		return object.Nil, object.TypeError.Errorf("type 'partial' takes at least one argument")
	case !object.Callable(given[0]):
		return object.Nil, object.TypeError.Errorf("the first argument must be callable")
	case slices.Contains(values, placeholder):
		return object.Nil, object.TypeError.Errorf("Placeholder cannot be passed as a keyword argument")
	}
	function, given, keywords := given[0], given[1:], object.KeywordDict(t, args, kw)
	if err := checkNoTrailingHole(given); err != nil {
		return object.Nil, err
	}
	if inner := plainPartial(function); inner != nil {
		merged, own := make([]object.Value, inner.args.Len()+max(len(given)-inner.holes, 0)), keywords
		inner.arrange(merged, given)
		function, given, keywords = inner.function, merged, inner.keywords.Copy(t)
		if err := keywords.Merge(t, own.Value()); err != nil {
			return object.Nil, err
		}
	}
	p := object.New[partial](t, object.Unchecked[object.Type](args[0]))
	p.state.Store(newPartialState(function, object.NewTuple(given...), keywords))
	return p.Value(), nil
}

// plainPartial returns the state of v if it is a partial that nothing would be lost by unwrapping.
func plainPartial(v object.Value) *partialState {
	p, ok := object.Cast[partial](v, partialType)
	if ok && object.SameSlot(&v.Type().Slots().Call, &partialType.Slots().Call) && object.ExistingDict(v) == nil {
		return p.state.Load()
	}
	return nil
}

func callPartial(t *object.Thread, callee object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	s := object.Unchecked[partial](callee).state.Load()
	given, values := object.SplitArgs(args, kw)
	if s.args.Len() == 1 && len(args) == 1 && kw == nil && s.holes == 0 && s.keywords.Len() == 0 && s.function.Is(object.BuiltinType) {
		return object.Call2(t, s.function, s.args.At(0), args[0])
	}
	if len(given) < s.holes {
		return object.Nil, object.TypeError.Errorf("missing positional arguments in 'partial' call; expected at least %d, got %d", s.holes, len(given))
	}
	if err := t.Enter(" while calling a Python object"); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	keywords, n := s.keywords, s.args.Len()-s.holes+len(args)
	room := t.Push(n + keywords.Len())
	defer t.Pop(room)
	all := room[:n]
	s.arrange(all, args)
	if len(room) == n {
		return object.CallKw(t, s.function, all, kw)
	} else if kw == nil {
		if names := s.spreadKeywords(t, room[n:]); names != nil {
			return object.CallKw(t, s.function, room, names)
		}
	} else {
		keywords = keywords.Copy(t)
		for i, value := range values {
			keywords.SetStr(t, object.Unchecked[object.Str](kw.At(i)), value)
		}
	}
	return object.CallDict(t, s.function, all[:len(all)-len(values)], keywords)
}

// spreadKeywords stores the values of the keywords, and returns their names. It returns nil unless
// they are the ones that it saw last time.
func (s *partialState) spreadKeywords(t *object.Thread, values []object.Value) *object.Tuple {
	names, i := s.names.Load(), 0
	for key, value := range s.keywords.All {
		if i == len(values) || names == nil || names.Get(i) != key {
			i = -1
			break
		}
		values[i] = value
		i++
	}
	if i == len(values) && i == names.Len() {
		return names
	}
	keys := object.DictKeys.Snapshot(t, s.keywords)
	if !slices.ContainsFunc(keys, func(key object.Value) bool { return !object.IsStr(key) }) {
		s.names.Store(object.NewTuple(keys...))
	}
	return nil
}

func partialRepr(t *object.Thread, v object.Value) (object.Value, error) {
	if !t.EnterRepr(v) {
		return object.NewStr("...").Value(), nil
	}
	defer t.LeaveRepr()
	s, b := object.Unchecked[partial](v).state.Load(), collection.Text{T: t}
	for _, arg := range s.args.Items() {
		b.Add(", ").Repr(arg)
	}
	for key, value := range s.keywords.All {
		name, err := object.StrOf(t, key)
		if err != nil {
			return object.Nil, err
		}
		b.Add(", ").Add(name.String()).Add("=").Repr(value)
	}
	arguments, err := b.Done()
	if err != nil {
		return object.Nil, err
	}
	return object.Sprintf(t, "%s.%s(%v%s)", v.Type().ModuleName().OrNone(), v.Type().QualName().String(), s.function, arguments)
}

func reducePartial(_ *object.Thread, p *partial) (object.Value, error) {
	s, attributes := p.state.Load(), object.None
	if d := object.ExistingDict(p.Value()); d != nil {
		attributes = d.Value()
	}
	state := collection.Tuple(s.function, s.args.Value(), s.keywords.Value(), attributes)
	return collection.Tuple(p.Type().Value(), collection.Tuple(s.function), state), nil
}

func setPartialState(t *object.Thread, p *partial, value object.Value) (object.Value, error) {
	invalid := object.TypeError.Errorf("invalid partial state")
	state, ok := object.AsTuple(value)
	if !ok || state.Len() != 4 || !object.Callable(state.At(0)) {
		return object.Nil, invalid
	}
	args, argsOK := object.AsTuple(state.At(1))
	keywords, keywordsOK := dictOrNone(t, state.At(2))
	attributes, attributesOK := dictOrNone(t, state.At(3))
	if !argsOK || !keywordsOK || !attributesOK {
		return object.Nil, invalid
	} else if err := checkNoTrailingHole(args.Items()); err != nil {
		return object.Nil, err
	} else if keywords.Type() != object.DictType {
		keywords = keywords.Copy(t)
	}
	if args.Type() != object.TupleType {
		args = object.NewTuple(args.Items()...)
	}
	p.state.Store(newPartialState(state.At(0), args, keywords))
	object.SetInstanceDict(t, p.Value(), attributes)
	return object.None, nil
}

func dictOrNone(t *object.Thread, v object.Value) (*object.Dict, bool) {
	if v.IsNone() {
		return object.NewDict(t), true
	}
	return object.AsDict(v)
}
