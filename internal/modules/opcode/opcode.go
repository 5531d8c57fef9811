// Package opcode implements _opcode, the facts about instructions that the dis
// module needs.
package opcode

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

func init() {
	object.RegisterModule("_opcode", func(t *thread, m *object.Module) error {
		m.Add(t,
			// Code objects never show specialized instructions.
			bind.Const("ENABLE_SPECIALIZATION", 0),
			bind.Const("ENABLE_SPECIALIZATION_FT", 0),
			bind.F0("get_specialization_stats()", func(*thread) (value, error) { return object.None, nil }),
			bind.F2("get_executor(code, offset)", func(*thread, value, int32) (value, error) {
				return object.Nil, object.RuntimeError.Errorf("Executors not available in this build")
			}),
			bind.F3("stack_effect(opcode, oparg=None, /, *, jump=None)", stackEffect),
			bind.F1("is_valid(opcode)", func(_ *thread, n int32) (value, error) { return object.Bool(isValid(n)), nil }),
			predicate("has_arg", bytecode.HasArg), predicate("has_const", bytecode.HasConst),
			predicate("has_name", bytecode.HasName), predicate("has_jump", bytecode.HasJump),
			predicate("has_free", bytecode.HasFree), predicate("has_local", bytecode.HasLocal),
			predicate("has_exc", bytecode.HasHandler),
			bind.F0("get_nb_ops()", binaryOperators),
			listing("get_special_method_names", "", strings.Join(bytecode.SpecialNames[:], " ")),
			listing("get_intrinsic1_descs", "INTRINSIC_", `1_INVALID PRINT IMPORT_STAR STOPITERATION_ERROR ASYNC_GEN_WRAP
				UNARY_POSITIVE LIST_TO_TUPLE TYPEVAR PARAMSPEC TYPEVARTUPLE SUBSCRIPT_GENERIC TYPEALIAS`),
			listing("get_intrinsic2_descs", "INTRINSIC_", `2_INVALID PREP_RERAISE_STAR TYPEVAR_WITH_BOUND
				TYPEVAR_WITH_CONSTRAINTS SET_FUNCTION_TYPE_PARAMS SET_TYPEPARAM_DEFAULT`),
		)
		return nil
	})
}

func isValid(n int32) bool { return 0 <= n && n < int32(bytecode.NumOps) && bytecode.Op(n).Defined() }

func predicate(name string, trait bytecode.Trait) bind.Def {
	return bind.F1(name+"(opcode)", func(_ *thread, n int32) (value, error) {
		return object.Bool(isValid(n) && bytecode.Op(n).Is(trait)), nil
	})
}

// listing declares a function that returns a list of words, each with a prefix.
func listing(name, prefix, words string) bind.Def {
	return bind.F0(name+"()", func(t *thread) (value, error) {
		list := object.NewList(t)
		for word := range strings.FieldsSeq(words) {
			list.Append(t, object.NewStr(prefix+word).Value())
		}
		return list.Value(), nil
	})
}

func binaryOperators(t *thread) (value, error) {
	names := strings.Fields("ADD AND FLOOR_DIVIDE LSHIFT MATRIX_MULTIPLY MULTIPLY REMAINDER OR POWER RSHIFT SUBTRACT TRUE_DIVIDE XOR")
	symbols := strings.Fields("+ & // << @ * % | ** >> - / ^")
	list, items := object.MakeList(t, bytecode.NbSubscr+1)
	for i, name := range names {
		items[i] = object.StrTuple("NB_"+name, symbols[i]).Value()
		items[i+bytecode.NbInplace] = object.StrTuple("NB_INPLACE_"+name, symbols[i]+"=").Value()
	}
	items[bytecode.NbSubscr] = object.StrTuple("NB_SUBSCR", "[]").Value()
	return list.Value(), nil
}

func stackEffect(t *thread, op int32, argument, jump value) (_ value, err error) {
	arg := 0
	if !argument.IsNone() {
		if arg, err = object.Size(t, argument, object.OverflowError); err != nil {
			return object.Nil, err
		}
	}
	switch {
	case !jump.IsNone() && !jump.Is(object.BoolType):
		return object.Nil, object.ValueError.Errorf("stack_effect: jump must be False, True or None")
	case !isValid(op):
		return object.Nil, object.ValueError.Errorf("invalid opcode or oparg")
	}
	return object.Int(bytecode.Op(op).Effect(arg, jump != object.False)), nil
}
