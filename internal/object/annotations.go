package object

// CheckAnnotate returns the error for storing v as an __annotate__ attribute, if there is one.
func CheckAnnotate(v Value) error {
	if v.IsNil() {
		return TypeError.Errorf("cannot delete __annotate__ attribute")
	}
	if !v.IsNone() && !Callable(v) {
		return TypeError.Errorf("__annotate__ must be callable or None")
	}
	return nil
}

// EvaluateAnnotations returns the dict that annotate makes, or an empty one if it is Nil or not callable.
func EvaluateAnnotations(t *Thread, annotate Value) (Value, error) {
	if !Callable(annotate.OrNone()) {
		return NewDict(t).Value(), nil
	}
	const formatValue = 1
	annotations, err := Call(t, annotate, SmallInt(formatValue))
	if err == nil && !annotations.hasKind(kindDict) {
		err = TypeError.Errorf("__annotate__ returned non-dict of type '%s'", annotations.TypeName())
	}
	return annotations, err
}
