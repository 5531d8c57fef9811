package pickle

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameClass    = object.Intern("__class__")
	nameName     = object.Intern("__name__")
	nameNew      = object.Intern("__new__")
	nameReduce   = object.Intern("__reduce__")
	nameReduceEx = object.Intern("__reduce_ex__")
)

// saveObject saves v by name or as its reduction says.
func (s *saver) saveObject(v object.Value) (err error) {
	if done, err := s.savePlain(v); err != nil {
		return s.note(err, v, "object")
	} else if done {
		return nil
	}
	s.plain = [2]*object.Shape{} // Python code is about to run, and may change a class
	reduced := object.NotImplemented
	if !s.reducerOverride.IsNil() {
		if reduced, err = object.Call(s.t, s.reducerOverride, v); err != nil {
			return err
		}
	}
	if reduced == object.NotImplemented {
		if reduced, err = s.reduce(v); err != nil {
			return err
		}
	}
	if reduced.IsNil() {
		return s.saveGlobal(v, nil)
	}
	if name, ok := object.AsStr(reduced); ok {
		return s.saveGlobal(v, name)
	}
	r, err := s.parseReduction(reduced)
	if err == nil {
		err = s.saveReduction(v, &r)
	}
	if err != nil {
		return s.note(err, v, "object")
	}
	return nil
}

// reduce returns the reduction of v, or Nil if it is to be saved under its own name.
func (s *saver) reduce(v object.Value) (object.Value, error) {
	if v.Is(object.TypeType) || v.Is(object.FunctionType) {
		return reduceSingletonType(v), nil
	}
	table := s.dispatchTable
	if table.IsNil() {
		table = copyregs.Get(s.t).Load().dispatch.Value()
	}
	reducer, err := object.LookupItem(s.t, table, v.Type().Value())
	if err != nil {
		return object.Nil, err
	} else if !reducer.IsNil() {
		return object.Call(s.t, reducer, v)
	}
	if _, isClass := object.AsType(v); isClass {
		return object.Nil, nil
	}
	args := []object.Value{object.Int(s.protocol)}
	if reducer, err = object.LookupAttr(s.t, v, nameReduceEx); err == nil && reducer.IsNil() {
		reducer, err = object.LookupAttr(s.t, v, nameReduce)
		args = nil
	}
	if err != nil {
		return object.Nil, err
	} else if reducer.IsNil() {
		return object.Nil, picklingError.Errorf("Can't pickle %s object", v.Type().FullName())
	}
	return object.Call(s.t, reducer, args...)
}

// reduceSingletonType reduces the types that no module has a name for, and gives Nil for anything else.
func reduceSingletonType(v object.Value) object.Value {
	for _, instance := range [...]object.Value{object.None, object.Ellipsis, object.NotImplemented} {
		if v == instance.Type().Value() {
			return tupleOf(object.TypeType.Value(), tupleOf(instance))
		}
	}
	return object.Nil
}

// A reduction is the tuple that __reduce__ returns. The parts after args may be Nil.
type reduction struct {
	callable                                 object.Value
	args                                     *object.Tuple
	state, listItems, dictItems, stateSetter object.Value
}

func isCallable(v object.Value) bool { return v.Type().Slots().Call != nil }

func isTuple(v object.Value) bool {
	_, ok := object.AsTuple(v)
	return ok
}

// reductionParts describes the items of a reduction that have a required type.
var reductionParts = [...]struct {
	ordinal, want string
	accepts       func(object.Value) bool
}{
	0: {"first", "callable", isCallable},
	1: {"second", "a tuple", isTuple},
	3: {"fourth", "an iterator", object.IsIterator},
	4: {"fifth", "an iterator", object.IsIterator},
	5: {"sixth", "callable", isCallable},
}

func (s *saver) parseReduction(v object.Value) (r reduction, _ error) {
	tuple, ok := object.AsTuple(v)
	if !ok {
		return r, picklingError.Errorf("__reduce__ must return a string or tuple, not %s", v.Type().FullName())
	}
	var parts [len(reductionParts)]object.Value
	if tuple.Len() < 2 || tuple.Len() > len(parts) {
		return r, picklingError.Errorf("tuple returned by __reduce__ must contain 2 through 6 elements")
	}
	for i, item := range tuple.Items() {
		if i >= 2 && item.IsNone() {
			continue
		}
		if part := &reductionParts[i]; part.accepts != nil && !part.accepts(item) {
			return r, picklingError.Errorf("%s item of the tuple returned by __reduce__ must be %s, not %s",
				part.ordinal, part.want, item.Type().FullName())
		}
		parts[i] = item
	}
	return reduction{parts[0], object.Unchecked[object.Tuple](parts[1]), parts[2], parts[3], parts[4], parts[5]}, nil
}

// saveCall saves v as the result of a call.
func (s *saver) saveCall(v, callable object.Value, args ...object.Value) error {
	return s.saveReduction(v, &reduction{callable: callable, args: object.NewTuple(args...)})
}

func (s *saver) saveReduction(v object.Value, r *reduction) error {
	if err := s.saveConstruction(v, r); err != nil {
		return err
	}
	if !s.recall(v, opPop) {
		s.remember(v)
	}
	if err := s.saveIterated(v, r); err != nil || r.state.IsNil() {
		return err
	}
	if r.stateSetter.IsNil() {
		err := s.savePart(r.state, v, "state")
		s.op(opBuild)
		return err
	}
	if err := s.savePart(r.stateSetter, v, "state setter"); err != nil {
		return err
	}
	if err := s.save(v); err != nil {
		return err
	}
	err := s.savePart(r.state, v, "state")
	s.op(opTuple2, opReduce, opPop)
	return err
}

func (s *saver) saveIterated(v object.Value, r *reduction) error {
	if !r.listItems.IsNil() {
		err := s.saveEntries(v, opAppend, opAppends, func() (e entry, err error) {
			e.value, err = object.Next(s.t, r.listItems)
			return e, err
		})
		if err != nil {
			return err
		}
	}
	if r.dictItems.IsNil() {
		return nil
	}
	return s.saveEntries(v, opSetItem, opSetItems, func() (entry, error) {
		item, err := object.Next(s.t, r.dictItems)
		if err != nil || item.IsNil() {
			return entry{}, err
		}
		if pair, ok := object.AsTuple(item); ok && pair.Len() == 2 {
			return entry{pair.At(0), pair.At(1)}, nil
		}
		return entry{}, object.TypeError.Errorf("dict items iterator must return 2-tuples")
	})
}

// saveConstruction writes what creates v. Two functions of copyreg have opcodes of their own.
func (s *saver) saveConstruction(v object.Value, r *reduction) error {
	if s.protocol >= 2 {
		name, err := object.LookupAttr(s.t, r.callable, nameName)
		if err != nil {
			return err
		}
		if name, ok := object.AsStr(name.OrNone()); ok && name.String() == "__newobj__" {
			return s.saveNew(v, r.args.Items())
		} else if ok && name.String() == "__newobj_ex__" {
			return s.saveNewWithKeywords(v, r.args.Items())
		}
	}
	return s.saveApplication(v, opReduce, "reconstructor", "reconstructor arguments", r.callable, r.args.Value())
}

// saveApplication writes a callee, its arguments and an opcode. The two parts are named for errors.
func (s *saver) saveApplication(v object.Value, opcode byte, calleePart, argsPart string, callee object.Value, args ...object.Value) error {
	if err := s.savePart(callee, v, calleePart); err != nil {
		return err
	}
	for _, arg := range args {
		if err := s.savePart(arg, v, argsPart); err != nil {
			return err
		}
	}
	s.op(opcode)
	return nil
}

func badNewArgument(ordinal, function, want string, v object.Value) error {
	return picklingError.Errorf("%s argument to %s() must be %s, not %s", ordinal, function, want, v.Type().FullName())
}

func (s *saver) saveNew(v object.Value, args []object.Value) error {
	if len(args) == 0 {
		return picklingError.Errorf("__newobj__ expected at least 1 argument, got 0")
	}
	if _, ok := object.AsType(args[0]); !ok {
		return badNewArgument("first", "__newobj__", "a class", args[0])
	}
	cls, err := object.LookupAttr(s.t, v, nameClass)
	if err != nil {
		return err
	} else if cls.IsNil() {
		cls = v.Type().Value()
	}
	if cls != args[0] {
		return object.Raisef(s.t, picklingError, "first argument to __newobj__() must be %v, not %v", cls, args[0])
	}
	return s.saveApplication(v, opNewObj, "class", "__new__ arguments", cls, tupleOf(args[1:]...))
}

func (s *saver) saveNewWithKeywords(v object.Value, parts []object.Value) error {
	const function = "__newobj_ex__"
	if len(parts) != 3 {
		return picklingError.Errorf("%s expected 3 arguments, got %d", function, len(parts))
	}
	_, isClass := object.AsType(parts[0])
	args, isTuple := object.AsTuple(parts[1])
	keywords, isDict := object.AsDict(parts[2])
	switch {
	case !isClass:
		return badNewArgument("first", function, "a class", parts[0])
	case !isTuple:
		return badNewArgument("second", function, "a tuple", parts[1])
	case !isDict:
		return badNewArgument("third", function, "a dict", parts[2])
	case s.protocol >= 4:
		return s.saveApplication(v, opNewObjEx, "class", "__new__ arguments", parts[0], parts[1:]...)
	}
	construct, err := s.partialNew(parts[0], args, keywords)
	if err != nil {
		return err
	}
	return s.saveApplication(v, opReduce, "reconstructor", "reconstructor", construct, object.EmptyTuple.Value())
}

// partialNew returns functools.partial(cls.__new__, cls, *args, **keywords).
func (s *saver) partialNew(cls object.Value, args *object.Tuple, keywords *object.Dict) (object.Value, error) {
	partial, err := object.ImportFrom(s.t, "functools", "partial")
	if err != nil {
		return object.Nil, err
	}
	construct, err := object.GetAttr(s.t, cls, nameNew)
	if err != nil {
		return object.Nil, err
	}
	return object.CallDict(s.t, partial, slices.Concat([]object.Value{construct, cls}, args.Items()), keywords)
}
