package ops

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Recognizing an object.FieldMethod, by following its bytecode for two distinct instances of one class.

func init() { object.Hooks.PlanFieldMethod = planFieldMethod }

var (
	fieldMethodNames = [...]*object.Str{object.FieldHash: object.Intern("__hash__"), object.FieldEqual: object.CompareNames[object.Eq], object.FieldLess: object.CompareNames[object.Lt]}
	nameClassOf      = object.Intern("__class__")
)

// A term is what is known of a value on the method's stack.
type term struct {
	kind     termKind
	operand  int          // 0 for self and 1 for the other
	constant object.Value // or Nil, which a call has for a receiver
	object.FieldMethod
}

type termKind uint8

const (
	isConstant termKind = iota
	isOperand
	isFields // one, or a tuple of them
	isHash
	isComparison
	isSameness // `self is other`
)

type fieldReader struct {
	instance object.Value
	fn       *object.Function
	code     *object.Code
	instrs   []bytecode.Instr
	stack    []term
	// equal holds the fields that an `and` has found equal so far.
	equal []object.FieldPlace

	bindings []*object.Binding
	globals  []globalUse
}

type globalUse struct {
	*GlobalCache
	value object.Value
}

func planFieldMethod(v object.Value, role object.FieldRole) *object.FieldMethod {
	const longest = 1000
	binding, none := v.Type().Bind(fieldMethodNames[role]), new(object.FieldMethod)
	fn, ok := object.AsFunction(binding.Value().OrNone())
	if !ok || object.EverObserved.Load() || definer(v.Type(), nameGetAttribute) != object.ObjectType {
		return none
	}
	code := fn.Code.Load()
	code.Complete()
	if arity := min(int(role)+1, 2); code.ArgCount != arity || len(code.LocalsPlusNames) != arity || len(code.Code.Code) > longest {
		return none
	}
	listing, err := bytecode.Check(&code.Code, code.Constants.Len())
	if err != nil {
		return none
	}
	r := &fieldReader{instance: v, fn: fn, code: code, instrs: listing.Instrs, bindings: []*object.Binding{binding}}
	result := r.follow()
	if role == object.FieldHash && result.kind != isHash || role != object.FieldHash && (result.kind != isComparison || (result.Op == object.Eq) != (role == object.FieldEqual)) {
		return none
	}
	bindings, globals := r.bindings, r.globals
	result.Valid = func() bool {
		for _, b := range bindings {
			if !b.Valid() {
				return false
			}
		}
		for _, g := range globals {
			if !g.InBuiltins(fn) && !g.InGlobals(fn) || g.Place.Load() != g.value {
				return false
			}
		}
		return fn.Code.Load() == code
	}
	return &result.FieldMethod
}

// follow returns the method's result, or else a constant.
func (r *fieldReader) follow() term {
	for i := 0; i < len(r.instrs); i++ {
		switch in := &r.instrs[i]; in.Op {
		case bytecode.ReturnValue:
			result := r.pop(1)[0]
			if len(r.equal) > 0 && !result.isPlainEquality() {
				return term{}
			}
			result.Fields = append(r.equal, result.Fields...)
			return result
		case bytecode.PopJumpIfFalse, bytecode.PopJumpIfTrue:
			if jumps, ok := r.branch(i); !ok || in.Target <= i {
				return term{}
			} else if jumps {
				i = in.Target - 1
			}
		default:
			if !r.step(in) {
				return term{}
			}
		}
	}
	return term{}
}

func (x *term) isPlainEquality() bool {
	return x.kind == isComparison && x.Op == object.Eq && !x.InTuple
}

func (r *fieldReader) pop(n int) []term {
	rest := len(r.stack) - n
	popped := slices.Clone(r.stack[rest:])
	r.stack = r.stack[:rest]
	return popped
}

func (r *fieldReader) push(x term) bool {
	r.stack = append(r.stack, x)
	return true
}

func (r *fieldReader) branch(at int) (jumps, ok bool) {
	in, test := &r.instrs[at], r.pop(1)[0]
	switch ifFalse := in.Op == bytecode.PopJumpIfFalse; {
	case test.kind == isConstant && test.constant.OrNone().Is(object.BoolType):
		return (test.constant == object.False) == ifFalse, true
	case test.kind == isSameness:
		return true, ifFalse && r.returnsTrue(at+1)
	case test.isPlainEquality() && ifFalse && r.instrs[in.Target].Op == bytecode.ReturnValue && len(r.stack) == 1:
		r.equal = append(r.equal, test.Fields...)
		return false, r.stack[0].isPlainEquality() && slices.Equal(r.stack[0].Fields, test.Fields) // a failed `and` returns its operand
	}
	return false, false
}

func (r *fieldReader) returnsTrue(at int) bool {
	rest := r.instrs[at:]
	if rest[0].Op == bytecode.NotTaken {
		rest = rest[1:]
	}
	return rest[0].Op == bytecode.LoadConst && r.code.Constants.At(rest[0].Arg) == object.True && rest[1].Op == bytecode.ReturnValue
}

// step follows an instruction that does not jump, and reports whether it can.
func (r *fieldReader) step(in *bytecode.Instr) bool {
	switch in.Op {
	case bytecode.Resume, bytecode.Nop, bytecode.NotTaken:
		return true
	case bytecode.LoadFast, bytecode.LoadFastBorrow:
		return r.push(term{kind: isOperand, operand: in.Arg})
	case bytecode.LoadFastLoadFast, bytecode.LoadFastBorrowLoadFastBorrow:
		return r.push(term{kind: isOperand, operand: in.Arg >> 4}) && r.push(term{kind: isOperand, operand: in.Arg & 15})
	case bytecode.LoadGlobal:
		return r.global(r.name(in)) && (in.Arg&1 == 0 || r.push(term{}))
	case bytecode.LoadAttr:
		return in.Arg&1 == 0 && r.attribute(r.pop(1)[0], r.name(in))
	case bytecode.BuildTuple:
		return in.Arg > 0 && r.tuple(r.pop(in.Arg))
	case bytecode.Call:
		return r.call(r.pop(2 + in.Arg))
	case bytecode.IsOp:
		return r.identity(r.pop(2), in.Arg != 0)
	case bytecode.CompareOp:
		return r.comparison(r.pop(2), object.CompareOp(in.Arg>>bytecode.CompareShift))
	case bytecode.Copy:
		return r.push(r.stack[len(r.stack)-in.Arg])
	case bytecode.ToBool:
		top := r.stack[len(r.stack)-1]
		return top.kind == isComparison || top.kind == isConstant && top.constant.OrNone().Is(object.BoolType)
	case bytecode.PopTop:
		x := r.pop(1)[0]
		return x.kind == isConstant || x.isPlainEquality() && len(r.equal) > 0 && x.Fields[0] == r.equal[len(r.equal)-1]
	}
	return false
}

func (r *fieldReader) name(in *bytecode.Instr) *object.Str {
	return object.Intern(r.code.Names[in.Op.NameIndex(in.Arg)])
}

func (r *fieldReader) global(name *object.Str) bool {
	c := PlanGlobal(r.fn, name)
	if c == NoGlobal {
		return false
	}
	v := c.Place.Load()
	r.globals = append(r.globals, globalUse{c, v})
	return !v.IsNil() && r.push(term{constant: v})
}

func (r *fieldReader) attribute(of term, name *object.Str) bool {
	c := PlanGet(r.instance, name)
	r.bindings = append(r.bindings, c.Binding)
	switch {
	case of.kind != isOperand:
		return false
	case name == nameClassOf:
		return c.Binding.Value() == object.ObjectType.Lookup(name) && r.push(term{constant: c.Shape.Type.Value()})
	case c.Kind == AttrInDict:
		c.Offset = 0
	case c.Kind != AttrInline:
		return false
	}
	of.kind, of.Fields = isFields, []object.FieldPlace{{Name: name, Offset: c.Offset}}
	return r.push(of)
}

func (r *fieldReader) tuple(items []term) bool {
	whole := term{kind: isFields, operand: items[0].operand, FieldMethod: object.FieldMethod{InTuple: true}}
	for _, item := range items {
		if item.kind != isFields || item.InTuple || item.operand != whole.operand {
			return false
		}
		whole.Fields = append(whole.Fields, item.Fields...)
	}
	return r.push(whole)
}

func (r *fieldReader) call(parts []term) bool {
	callee, args := parts[0].constant.OrNone(), parts[2:]
	if parts[1].kind != isConstant || !parts[1].constant.IsNil() || !callee.Is(object.BuiltinType) {
		return false
	}
	switch name := builtinName(callee); {
	case name == "builtins.hash" && len(args) == 1 && args[0].kind == isFields:
		args[0].kind = isHash
		return r.push(args[0])
	case name == "builtins.isinstance" && len(args) == 2 && args[0].kind == isOperand:
		class, ok := object.AsType(args[1].constant.OrNone())
		typ := r.instance.Type()
		return ok && (class == typ || class.Value().Is(object.TypeType) && typ.IsSubtype(class)) && r.push(term{constant: object.True})
	}
	return false
}

func (r *fieldReader) identity(sides []term, negated bool) bool {
	x, y := sides[0], sides[1]
	if x.kind == isOperand && y.kind == isOperand {
		return x.operand != y.operand && !negated && r.push(term{kind: isSameness})
	}
	return x.kind == isConstant && y.kind == isConstant && r.push(term{constant: object.Bool((x.constant == y.constant) != negated)})
}

func (r *fieldReader) comparison(sides []term, op object.CompareOp) bool {
	x, y := sides[0], sides[1]
	if x.kind != isFields || y.kind != isFields || x.operand == y.operand || x.InTuple != y.InTuple || !slices.Equal(x.Fields, y.Fields) || op == object.Ne {
		return false
	} else if x.operand != 0 {
		op = op.Swapped()
	}
	x.kind, x.Op = isComparison, op
	return r.push(x)
}
