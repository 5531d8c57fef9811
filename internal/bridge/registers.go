package bridge

import (
	"context"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

// reflect.Value.Call takes ten times as long as the rest of a call from Python.
// But Go passes words and floats in two series of registers, each in order, and
// a function ignores the registers that it has no parameter for. So one function
// type can call any function whose parameters are scalars.
//
// Pointers travel as words, which is safe since they point into the heap and
// the caller keeps them. Results are declared with their true types.

const maxWords, maxFloats = 8, 4

type registers struct {
	words  [maxWords]uintptr
	floats [maxFloats]float64
}

func invoke[R any](closure unsafe.Pointer, r *registers) R {
	fn := *(*func(_, _, _, _, _, _, _, _ uintptr, _, _, _, _ float64) R)(unsafe.Pointer(&closure))
	w, f := &r.words, &r.floats
	return fn(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], f[0], f[1], f[2], f[3])
}

func invokeFor[R any](f *function, r *registers) (R, error) {
	if !f.returnsError {
		return invoke[R](f.closure, r), nil
	}
	both := invoke[struct {
		result R
		err    error
	}](f.closure, r)
	return both.result, both.err
}

// A scalar is a parameter or result that fits registers.
type scalar struct {
	class scalarClass
	// unused counts the high bits of an integer's register that it does not need.
	unused uint8
	at     uint8        // its first register
	typ    reflect.Type // of a pointer
}

type scalarClass uint8

const (
	classNone scalarClass = iota
	classSigned
	classUnsigned
	classBool
	classFloat
	classString
	classPointer
)

type registerPlan struct {
	params  []scalar
	context uint8 // its first register
	result  scalar
}

// scalarOf leaves out types with methods, since some have conversions of their own.
func scalarOf(typ reflect.Type) scalar {
	switch zero := reflect.Zero(typ); {
	case typ.Kind() == reflect.Pointer && typ.Elem().Kind() == reflect.Struct:
		return scalar{class: classPointer, typ: typ}
	case typ.NumMethod() > 0:
	case zero.CanInt():
		return scalar{class: classSigned, unused: uint8(64 - typ.Bits())}
	case zero.CanUint():
		return scalar{class: classUnsigned, unused: uint8(64 - typ.Bits())}
	case typ.Kind() == reflect.Bool:
		return scalar{class: classBool}
	case typ.Kind() == reflect.Float64:
		return scalar{class: classFloat}
	case typ.Kind() == reflect.String:
		return scalar{class: classString}
	}
	return scalar{}
}

func planRegisters(s *signature) *registerPlan {
	if s.variadic || len(s.results) > 1 {
		return nil
	}
	plan, words, floats := new(registerPlan), 0, 0
	if len(s.results) == 1 {
		if plan.result = scalarOf(s.results[0]); plan.result.class == classNone || plan.result.class == classPointer {
			return nil
		}
	}
	for i := 0; i <= len(s.params); i++ {
		if i == s.contextAt {
			plan.context, words = uint8(words), words+2
		}
		if i == len(s.params) {
			break
		}
		p := scalarOf(s.params[i])
		switch p.at = uint8(words); p.class {
		case classNone:
			return nil
		case classFloat:
			p.at, floats = uint8(floats), floats+1
		case classString:
			words += 2
		default:
			words++
		}
		plan.params = append(plan.params, p)
	}
	if words > maxWords || floats > maxFloats {
		return nil
	}
	return plan
}

// load reports false for an argument that needs the general conversion, if only for its error.
func (r *registers) load(p *scalar, v object.Value) (ok bool) {
	switch p.class {
	case classSigned:
		n := v.Small()
		r.words[p.at], ok = uintptr(n), v.IsSmall() && n<<p.unused>>p.unused == n
	case classUnsigned:
		n := v.Small()
		r.words[p.at], ok = uintptr(n), v.IsSmall() && n >= 0 && uint(n)<<p.unused>>p.unused == uint(n)
	case classBool:
		if ok = v.Is(object.BoolType); v == object.True {
			r.words[p.at] = 1
		}
	case classFloat:
		r.floats[p.at], ok = object.AsFloat(v)
	case classString:
		var text string
		text, ok = plainString(v)
		r.words[p.at], r.words[p.at+1] = uintptr(unsafe.Pointer(unsafe.StringData(text))), uintptr(len(text))
	case classPointer:
		to := targetOf(v)
		if ok = to != nil && to.pointer.Type() == p.typ; ok {
			r.words[p.at] = to.pointer.Pointer()
		}
	}
	return ok
}

// callInRegisters returns Nil and no error if it does not apply. There is an argument for each parameter.
func (f *function) callInRegisters(t *object.Thread, args []object.Value) (object.Value, error) {
	plan := f.registers
	if plan == nil {
		return object.Nil, nil
	}
	var r registers
	for i, arg := range args {
		if !r.load(&plan.params[i], arg) {
			return object.Nil, nil
		}
	}
	c, ctx := interp.CallerOf(t), context.Context(nil)
	if f.contextAt >= 0 {
		ctx = c.Context()
		*(*[2]uintptr)(r.words[plan.context:]) = *(*[2]uintptr)(unsafe.Pointer(&ctx))
	}
	var o outcome
	err := callGo(c, func() { o.fill(f, &r) })
	runtime.KeepAlive(ctx)
	for _, arg := range args {
		runtime.KeepAlive(arg)
	}
	if err != nil {
		return object.Nil, err
	} else if o.err != nil {
		return object.Nil, raise(c, o.err)
	}
	return o.value(&plan.result), nil
}

type outcome struct {
	word  uint64
	float float64
	text  string
	err   error
}

func (o *outcome) fill(f *function, r *registers) {
	switch class := f.registers.result.class; {
	case class == classFloat:
		o.float, o.err = invokeFor[float64](f, r)
	case class == classString:
		o.text, o.err = invokeFor[string](f, r)
	case class != classNone:
		o.word, o.err = invokeFor[uint64](f, r)
	case f.returnsError:
		o.err = invoke[error](f.closure, r)
	default:
		invoke[struct{}](f.closure, r)
	}
}

func (o *outcome) value(result *scalar) object.Value {
	switch result.class {
	case classSigned:
		return object.Int64(int64(o.word) << result.unused >> result.unused)
	case classUnsigned:
		return object.Uint64(o.word << result.unused >> result.unused)
	case classBool:
		return object.Bool(uint8(o.word) != 0)
	case classFloat:
		return object.Float(o.float)
	case classString:
		return stringToPython(o.text)
	}
	return object.None
}
