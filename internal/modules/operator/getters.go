package operator

import (
	"math"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// A getter is an attrgetter, an itemgetter or a methodcaller.
type getter struct {
	object.Header
	args     []object.Value // what it was made from, as for object.CallKw
	keywords *object.Tuple
	paths    [][]*object.Str // of an attrgetter: each argument, split at its dots; nil if none has any
	few      [2]object.Value
	// cache serves an attrgetter of one plain name, or a methodcaller.
	cache object.Ref[ops.AttrCache]
}

var (
	attrGetterType   = object.NewType[getter]("operator.attrgetter", object.ObjectType, 0)
	itemGetterType   = object.NewType[getter]("operator.itemgetter", object.ObjectType, 0)
	methodCallerType = object.NewType[getter]("operator.methodcaller", object.ObjectType, 0)
)

func init() {
	defineGetter(attrGetterType, bind.Raw("attrgetter($type, attr, /, *attrs)", newAttrGetter), getAttributes,
		"A callable that returns an attribute of its argument, or a tuple of several.\nThe names may be dotted.")
	defineGetter(itemGetterType, bind.Raw("itemgetter($type, item, /, *items)", newItemGetter), getItems,
		"A callable that returns an item of its argument, or a tuple of several.")
	defineGetter(methodCallerType, bind.Raw("methodcaller($type, name, /, *args, **kwargs)", newMethodCaller), callMethod,
		"A callable that calls a method of its argument, with the given arguments.")
}

// An application is a getter's Apply slot.
type application = func(t *object.Thread, callee, operand, extra object.Value) (object.Value, error)

func defineGetter(typ *object.Type, constructor bind.Def, apply application, doc string) {
	call := func(t *object.Thread, callee object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw != nil {
			return object.Nil, collection.NoKeywords(typ.ShortName().String())
		} else if len(args) != 1 {
			return object.Nil, object.CheckArgCount(typ.ShortName().String(), len(args), 1, 1)
		} else if err := t.Enter(" while calling a Python object"); err != nil {
			return object.Nil, err
		}
		result, err := apply(t, callee, args[0], object.Nil)
		t.Leave()
		return result, err
	}
	typ.Define(object.Spec{Doc: doc, Slots: object.Slots{Call: call, Apply: apply, Repr: getterRepr}, Members: func() []object.Member {
		return []object.Member{
			bind.New(constructor),
			bind.F1("__reduce__($self, /)", reduceGetter),
			bind.Getter("__text_signature__", func(*object.Thread, object.Value) (object.Value, error) {
				return object.Intern("(obj, /)").Value(), nil
			}),
		}
	}})
}

func newGetter(typ *object.Type, args []object.Value, kw *object.Tuple) *getter {
	g := object.NewWords[getter]()
	g.Header, g.keywords, g.cache = typ.ObjectHeader(), kw, object.RefOf(ops.NoAttrs)
	g.args = append(g.few[:0], args...)
	return g
}

// selectorArgs checks the arguments of an attrgetter or itemgetter.
func selectorArgs(typ *object.Type, args []object.Value, kw *object.Tuple) (*getter, error) {
	_, args, err := collection.NewArgs(typ, args, kw, 0, math.MaxInt)
	if err == nil && len(args) == 0 {
		err = object.CheckArgCount(typ.ShortName().String(), 0, 1, 1)
	}
	return newGetter(typ, args, nil), err
}

func newItemGetter(_ *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	g, err := selectorArgs(itemGetterType, args, kw)
	return g.Value(), err
}

func newAttrGetter(_ *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	g, err := selectorArgs(attrGetterType, args, kw)
	dotted := false
	for _, arg := range g.args {
		name, ok := object.AsStr(arg)
		if !ok {
			return object.Nil, object.TypeError.Errorf("attribute name must be a string")
		}
		dotted = dotted || strings.Contains(name.String(), ".") || !arg.Is(object.StrType)
	}
	for i := 0; dotted && i < len(g.args); i++ {
		var path []*object.Str
		for name := range strings.SplitSeq(object.Unchecked[object.Str](g.args[i]).String(), ".") {
			path = append(path, object.Intern(name))
		}
		g.paths = append(g.paths, path)
	}
	return g.Value(), err
}

func newMethodCaller(_ *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if given, _ := object.SplitArgs(args[1:], kw); len(given) == 0 {
		return object.Nil, object.TypeError.Errorf("methodcaller needs at least one argument, the method name")
	} else if !object.IsStr(given[0]) {
		return object.Nil, object.TypeError.Errorf("method name must be a string")
	}
	return newGetter(methodCallerType, args[1:], kw).Value(), nil
}

// each returns a tuple of one part of the operand for each argument.
func (g *getter) each(t *object.Thread, operand object.Value, pick func(g *getter, t *object.Thread, operand object.Value, i int) (object.Value, error)) (_ object.Value, err error) {
	parts := object.MakeTuple(len(g.args))
	for i := range g.args {
		if parts.Items()[i], err = pick(g, t, operand, i); err != nil {
			return object.Nil, err
		}
	}
	return parts.Value(), nil
}

func getItems(t *object.Thread, callee, operand, extra object.Value) (object.Value, error) {
	switch g := object.Unchecked[getter](callee); {
	case !extra.IsNil():
		return object.Nil, nil
	case len(g.args) == 1:
		return g.item(t, operand, 0)
	default:
		return g.each(t, operand, (*getter).item)
	}
}

func getAttributes(t *object.Thread, callee, operand, extra object.Value) (object.Value, error) {
	switch g := object.Unchecked[getter](callee); {
	case !extra.IsNil():
		return object.Nil, nil
	case len(g.args) > 1:
		return g.each(t, operand, (*getter).attribute)
	case g.paths != nil:
		return g.attribute(t, operand, 0)
	default:
		x, _, err := g.lookUp(t, operand, false)
		return x, err
	}
}

// lookUp is AttrCache.Get for the attribute that the first argument names. Only the first shape is
// cached, so that operands of several classes do not keep replacing the record.
func (g *getter) lookUp(t *object.Thread, operand object.Value, method bool) (x, self object.Value, err error) {
	name, cache := object.Unchecked[object.Str](g.args[0]), g.cache.Load()
	if cache.Shape == operand.Shape() && cache.Holds(operand) {
		return cache.Get(t, operand, name, method)
	}
	if (cache == ops.NoAttrs || !cache.Binding.Valid()) && g.args[0].Is(object.StrType) {
		g.cache.Store(ops.SharedGet(operand, name))
	}
	if method {
		if found := object.PlainMethod(operand, name); !found.IsNil() {
			return found, operand, nil
		}
	}
	x, err = object.GetAttr(t, operand, name)
	return x, object.Nil, err
}

func (g *getter) item(t *object.Thread, operand object.Value, i int) (object.Value, error) {
	key := g.args[i]
	if tuple, ok := object.ExactTuple(operand); ok && key.IsSmall() && uint(key.Small()) < uint(tuple.Len()) {
		return tuple.Get(key.Small()), nil
	}
	return object.GetItem(t, operand, key)
}

func (g *getter) attribute(t *object.Thread, operand object.Value, i int) (_ object.Value, err error) {
	if g.paths == nil {
		return object.GetAttr(t, operand, object.Unchecked[object.Str](g.args[i]))
	}
	for _, name := range g.paths[i] {
		if operand, err = object.GetAttr(t, operand, name); err != nil {
			break
		}
	}
	return operand, err
}

func callMethod(t *object.Thread, callee, operand, extra object.Value) (object.Value, error) {
	if !extra.IsNil() {
		return object.Nil, nil
	}
	g := object.Unchecked[getter](callee)
	switch method, self, err := g.lookUp(t, operand, true); {
	case err != nil:
		return object.Nil, err
	case self.IsNil():
		return object.CallKw(t, method, g.args[1:], g.keywords)
	case len(g.args) == 1:
		return object.Call1(t, method, self)
	default:
		return object.CallPrepended(t, method, self, g.args[1:], g.keywords)
	}
}

func getterRepr(t *object.Thread, v object.Value) (object.Value, error) {
	g := object.Unchecked[getter](v)
	given, keywords := object.SplitArgs(g.args, g.keywords)
	return collection.GuardedRepr(t, v, v.TypeName()+"(...)", func(b *collection.Text) {
		b.Add(v.TypeName()).Add("(").Items(collection.ItemsOf(given))
		for i, value := range keywords {
			b.Add(", ").Add(object.Unchecked[object.Str](g.keywords.At(i)).String()).Add("=").Repr(value)
		}
		b.Add(")")
	})
}

func reduceGetter(t *object.Thread, g *getter) (object.Value, error) {
	given, _ := object.SplitArgs(g.args, g.keywords)
	maker := g.Type().Value()
	if g.keywords != nil {
		partial, err := object.ImportFrom(t, "functools", "partial")
		if err == nil {
			maker, err = object.CallDict(t, partial, []object.Value{maker, given[0]}, object.KeywordDict(t, g.args, g.keywords))
		}
		if err != nil {
			return object.Nil, err
		}
		given = given[1:]
	}
	return collection.Tuple(maker, collection.Tuple(given...)), nil
}
