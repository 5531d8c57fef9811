package ops

import "github.com/gorgon-py/gorgon/internal/object"

// instantiate returns the exception that `raise v` means, or nil if v is no exception or class of one.
func instantiate(t *object.Thread, v object.Value) (*object.Exception, error) {
	if _, ok := object.AsExceptionClass(v); !ok {
		e, _ := object.AsException(v)
		return e, nil
	}
	made, err := object.Call(t, v)
	if err != nil {
		return nil, err
	}
	e, ok := object.AsException(made)
	if !ok {
		return nil, object.Raisef(t, object.TypeError, "calling %v should have returned an instance of BaseException, not %v", v, made.Type().Value())
	}
	return e, nil
}

// RaisedInstance is an exception's Fresh if Python code may have kept it before raising it.
const RaisedInstance = 2

// Raise returns the error of `raise v from cause`, where cause may be Nil.
func Raise(t *object.Thread, v, cause object.Value) error {
	e, err := instantiate(t, v)
	if err != nil {
		return err
	} else if e == nil {
		return object.TypeError.Errorf("exceptions must derive from BaseException")
	}
	if !cause.IsNil() {
		switch reason, err := instantiate(t, cause); {
		case err != nil:
			return err
		case reason != nil:
			e.Cause.Store(reason.Value())
		case cause.IsNone():
			e.Cause.Store(object.Nil)
		default:
			return object.TypeError.Errorf("exception causes must derive from BaseException")
		}
		e.SuppressContext.Store(1)
	}
	if e.Fresh.Store(RaisedInstance); v != e.Value() && !e.Type().Has(object.Heap) {
		e.Fresh.Store(1)
	}
	return e
}

// exceptClasses returns the classes that an except clause names.
func exceptClasses(pattern object.Value) ([]object.Value, error) {
	classes := []object.Value{pattern}
	if tuple, ok := object.AsTuple(pattern); ok {
		classes = tuple.Items()
	}
	for _, class := range classes {
		if _, ok := object.AsExceptionClass(class); !ok {
			return nil, object.TypeError.Errorf("catching classes that do not inherit from BaseException is not allowed")
		}
	}
	return classes, nil
}

// Catches reports whether `except pattern` catches exc.
func Catches(pattern, exc object.Value) (bool, error) {
	if class, ok := object.AsExceptionClass(pattern); ok {
		return exc.IsA(class), nil
	}
	classes, err := exceptClasses(pattern)
	for _, class := range classes {
		if exc.IsA(object.Unchecked[object.Type](class)) {
			return true, nil
		}
	}
	return false, err
}

// CatchGroup splits exc for `except* pattern`.
func CatchGroup(t *object.Thread, pattern, exc object.Value) (match, rest object.Value, err error) {
	classes, err := exceptClasses(pattern)
	if err != nil {
		return object.Nil, object.Nil, err
	}
	for _, class := range classes {
		if object.Unchecked[object.Type](class).IsSubtype(object.BaseExceptionGroup) {
			return object.Nil, object.Nil, object.TypeError.Errorf("catching ExceptionGroups with except* is not allowed. Use except instead.")
		}
	}
	if exc.IsNone() {
		return object.None, object.None, nil
	}
	return object.Hooks.MatchGroup(t, exc, pattern)
}
