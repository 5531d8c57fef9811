package bind

//go:generate sh -c "go run ./gen > adapters.go"

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

type exactFunc = func(t *object.Thread, args []object.Value) (object.Value, error)

// Def declares a built-in function or method. A signature that starts with
// $self is a method, and one with $type a class method. Any other is a function,
// or in a type a static method.
type Def struct {
	declaration, doc string
	role             string // "__new__", "__init__" or ""
	operator         *object.BinaryOp
	pure             bool
	// Exactly one of these is set. The first two get the owner, or nil, to check the receiver.
	direct func(s *signature, owner *object.Type) object.DirectFunc
	adapt  func(s *signature, owner *object.Type) exactFunc
	raw    object.NativeFunc
}

// Raw declares a function that parses its own arguments, for one that takes any
// number and is too hot to build a tuple. The signature is only shown.
func Raw(declaration string, fn object.NativeFunc) Def { return Def{declaration: declaration, raw: fn} }

// Many declares a function with more parameters than F8 takes. It gets one
// Value for each.
func Many(declaration string, fn func(t *object.Thread, args []object.Value) (object.Value, error)) Def {
	return Def{declaration: declaration, adapt: func(*signature, *object.Type) exactFunc { return fn }}
}

// New makes d a type's __new__. Its signature starts with $type and is named
// for the type, as errors are: "deque($type, /, *args, **kwargs)".
func New(d Def) Def {
	d.role = "__new__"
	return d
}

// Init makes d a type's __init__. Its signature starts with $self and is named for the type.
func Init(d Def) Def {
	d.role = "__init__"
	return d
}

// Doc gives d a docstring.
func (d Def) Doc(text string) Def {
	d.doc = text
	return d
}

// Function returns d as a function that belongs to no module, such as a closure.
func (d Def) Function() object.Value {
	_, v := d.Build(nil, nil)
	return v
}

// Applies declares that the function is `a op b`.
func (d Def) Applies(op object.BinaryOp) Def {
	d.operator = &op
	return d
}

// Pure declares what object.Native.Pure describes.
func (d Def) Pure() Def {
	d.pure = true
	return d
}

// Build makes the built-in. Its signature is read when it is first called or inspected.
func (d Def) Build(owner *object.Type, module *object.Module) (string, object.Value) {
	name, list, _ := strings.Cut(d.declaration, "(")
	n := &object.Native{Name: object.Intern(cmp.Or(d.role, name)), Owner: owner, Module: module, Doc: d.doc, Prepare: d.prepare, Operator: d.operator, Pure: d.pure}
	typ := object.BuiltinType // in a type, Type.Namespace shows it as a staticmethod
	switch {
	case d.role == "__new__":
		n.Constructor = &object.Native{Name: n.Name, Owner: owner, Prepare: n.Prepare}
		n.Prepare = prepareNew
	case d.role == "__init__":
		typ = object.WrapperDescriptorType
	case strings.HasPrefix(list, "$self"):
		typ = object.MethodDescriptorType
	case strings.HasPrefix(list, "$type"):
		typ = object.ClassMethodDescriptorType
	}
	return n.Name.String(), object.NewBuiltin(typ, n).Value()
}

func prepareNew(n *object.Native) *object.Entry {
	return &object.Entry{Signature: n.Constructor.Entry().Signature, Call: object.CheckedNew(n.Owner, n.Constructor.Invoke)}
}

func (d Def) prepare(n *object.Native) *object.Entry {
	s := parseSignature(d.declaration)
	e := &object.Entry{Signature: s.text, Call: d.raw}
	if d.role == "" && n.Owner != nil {
		s.qualName = n.QualName()
	} else if n.Module != nil {
		if name, ok := object.AsStr(object.OwnAttr(n.Module.Value(), object.Intern("__name__")).OrNone()); ok && name.String() != "builtins" {
			s.qualName = name.String() + "." + s.name
		}
	}
	if d.direct != nil {
		s.implementDirect(e, d.direct(s, n.Owner))
	} else if d.adapt != nil {
		exact := d.adapt(s, n.Owner)
		if s.implement(e, exact); !s.varArgs && !s.varKeywords {
			e.Arranger = arranger{s, exact}
		}
	}
	return e
}

func (s *signature) implementDirect(e *object.Entry, direct object.DirectFunc) {
	s.implement(e, func(t *object.Thread, args []object.Value) (object.Value, error) {
		var x [object.MaxDirect]object.Value
		copy(x[:], args)
		return direct(t, x[0], x[1], x[2], x[3])
	})
	if s.varArgs || s.varKeywords {
		return
	}
	d := object.Direct{Func: direct, Needs: s.needs, Takes: s.positional}
	for i, p := range s.params {
		if i >= s.positional && !p.optional {
			return
		}
		if d.Defaults[i] = p.fallback; i >= s.posOnly {
			d.Keywords[i] = p.name
		}
	}
	e.Direct = d
}

func (s *signature) implement(e *object.Entry, exact exactFunc) {
	width := s.width()
	e.Call = func(t *object.Thread, args []object.Value, kw *object.Tuple) (result object.Value, err error) {
		if kw == nil && len(args) == width && width == s.positional {
			return exact(t, args)
		}
		arranged := t.Push(width)
		if err = s.arrange(t, arranged, args, kw); err == nil {
			result, err = exact(t, arranged)
		}
		t.Pop(arranged)
		return result, err
	}
}

func (s *signature) requireWidth(n int) {
	if s.width() != n {
		panic(fmt.Sprintf("bind: %s%s has %d values, and its Go function takes %d", s.name, s.text, s.width(), n))
	}
}

// NewBlank declares a __new__ that only allocates, and leaves the arguments to __init__.
func NewBlank() Def {
	return New(Raw("__new__($type, *args, **kwargs)", func(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.Alloc(t, object.Unchecked[object.Type](args[0])), nil
	}))
}
