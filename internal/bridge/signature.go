package bridge

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

var contextType = reflect.TypeFor[context.Context]()

// A signature is a function type as Python sees it: without a context among
// its first two parameters (the first may be a receiver), or a last result that is an error.
type signature struct {
	params, results []reflect.Type
	variadic        bool
	// contextAt is the context's place among all the parameters, or -1.
	contextAt    int
	returnsError bool
	// registers is nil unless the function can be called without reflection.
	registers *registerPlan
}

var signatures sync.Map // reflect.Type → *signature

func signatureOf(typ reflect.Type) *signature {
	if known, ok := signatures.Load(typ); ok {
		return known.(*signature)
	}
	s := &signature{params: slices.Collect(typ.Ins()), results: slices.Collect(typ.Outs()), variadic: typ.IsVariadic()}
	if s.contextAt = slices.Index(s.params[:min(2, len(s.params))], contextType); s.contextAt >= 0 {
		s.params = slices.Delete(s.params, s.contextAt, s.contextAt+1)
	}
	if last := len(s.results) - 1; last >= 0 && s.results[last] == errorType {
		s.results, s.returnsError = s.results[:last], true
	}
	s.registers = planRegisters(s)
	signatures.Store(typ, s)
	return s
}

func (s *signature) paramType(i int) reflect.Type {
	if last := len(s.params) - 1; s.variadic && i >= last {
		return s.params[last].Elem()
	}
	return s.params[i]
}

// takesKeywords reports whether the last parameter can be made from a dict of keyword arguments.
func (s *signature) takesKeywords() bool {
	if len(s.params) == 0 || s.variadic {
		return false
	}
	last := s.params[len(s.params)-1]
	if last.Kind() == reflect.Map {
		return last.Key().Kind() == reflect.String
	}
	return last.Kind() == reflect.Struct && len(fieldsOf(last).list) > 0
}

// arguments converts those of a call from Python. The first so many are a receiver, which messages leave out.
func (s *signature) arguments(c *interp.Caller, name string, hidden int, args []object.Value, kw *object.Tuple) ([]reflect.Value, error) {
	positional, _ := object.SplitArgs(args, kw)
	if s.takesKeywords() && len(positional) == len(s.params)-1 {
		positional = append(slices.Clone(positional), object.KeywordDict(c.T, args, kw).Value())
	} else if kw != nil && !s.takesKeywords() {
		return nil, object.TypeError.Errorf("%s() takes no keyword arguments", name)
	} else if err := s.checkCount(name, hidden, len(positional), kw != nil); err != nil {
		return nil, err
	}
	in, conversion := make([]reflect.Value, len(positional), len(positional)+1), converter{Caller: c}
	for i, arg := range positional {
		var err error
		if i < hidden && targetOf(arg) == nil {
			return nil, noStruct(arg)
		} else if in[i], err = conversion.toGo(arg, s.paramType(i)); err != nil {
			return nil, explain(err, argumentLabel(name, i-hidden))
		}
	}
	if s.contextAt >= 0 {
		in = slices.Insert(in, s.contextAt, reflect.ValueOf(c.Context()))
	}
	return in, nil
}

func (s *signature) checkCount(name string, hidden, given int, keywords bool) error {
	wanted, bound := len(s.params), ""
	if s.variadic {
		wanted, bound = wanted-1, "at least "
	} else if keywords {
		wanted--
	}
	if given == wanted || s.variadic && given > wanted {
		return nil
	}
	return object.TypeError.Errorf("%s() takes %s%d positional argument%s (%d given)", name, bound, wanted-hidden, object.Plural(wanted-hidden), given-hidden)
}

// resultsToPython returns None, the one result, or a tuple.
func (s *signature) resultsToPython(c *interp.Caller, name string, out []reflect.Value) (_ object.Value, err error) {
	if s.returnsError {
		if failure, ok := reflect.TypeAssert[error](out[len(s.results)]); ok {
			return object.Nil, raise(c, failure)
		}
	}
	values := make([]object.Value, len(s.results))
	for i := range values {
		if values[i], err = valueToPython(c, out[i]); err != nil {
			return object.Nil, explain(err, name+"() result")
		}
	}
	switch len(values) {
	case 0:
		return object.None, nil
	case 1:
		return values[0], nil
	}
	return object.NewTuple(values...).Value(), nil
}

// flatten separates the context of a call from Go from its arguments.
func (s *signature) flatten(in []reflect.Value) (ctx context.Context, args []any) {
	ctx = context.Background()
	for i, arg := range in {
		switch {
		case i == s.contextAt && !arg.IsNil():
			ctx = arg.Interface().(context.Context)
		case i == s.contextAt:
		case s.variadic && i == len(in)-1:
			for _, item := range arg.Seq2() {
				args = append(args, item.Interface())
			}
		default:
			args = append(args, arg.Interface())
		}
	}
	return ctx, args
}

func (s *signature) resultsToGo(c *interp.Caller, v object.Value) ([]reflect.Value, error) {
	out, err := unpack(c, v, s.results)
	return out, explain(err, "result")
}

// unpack converts v to one type, or its items to several.
func unpack(c *interp.Caller, v object.Value, types []reflect.Type) (out []reflect.Value, err error) {
	values := []object.Value{v}
	if len(types) > 1 {
		if values, _ = object.Snapshot(c.T, v); len(values) != len(types) || isMapping(v) || isSet(v) || object.IsStr(v) {
			return nil, &mismatch{class: object.TypeError, problem: fmt.Sprintf("cannot convert Python %s to the %d Go values %v", v.TypeName(), len(types), types)}
		}
	}
	out = make([]reflect.Value, len(types))
	for i, typ := range types {
		if out[i], err = toGo(c, values[i], typ); err != nil && len(types) > 1 {
			return nil, within(err, "[%d]", i)
		} else if err != nil {
			return nil, err
		}
	}
	return out, nil
}

// finish completes the results of a call from Go. Without a result for it, an error can only be a panic.
func (s *signature) finish(out []reflect.Value, err error) []reflect.Value {
	if err != nil && !s.returnsError {
		panic(relayed{err})
	} else if err != nil {
		out = nil
		for _, typ := range s.results {
			out = append(out, reflect.Zero(typ))
		}
	}
	if s.returnsError {
		out = append(out, reflect.ValueOf(&err).Elem())
	}
	return out
}
