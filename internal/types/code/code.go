// Package code is the Python face of code objects.
package code

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

func init() {
	object.CodeType.Define(object.Spec{
		Doc:     "Compiled code. compile() makes it, and so does a change to other code with replace().",
		Slots:   object.Slots{Repr: repr, Hash: hash, Compare: compare},
		Members: members,
	})
}

func members() []object.Member {
	list := []object.Member{
		bind.New(bind.Many(constructorSignature(), construct)),
		bind.Many(replaceSignature("replace"), replace),
		bind.Many(replaceSignature("__replace__"), replace),
		bind.F1("co_lines($self, /)", lines),
		bind.F1("co_positions($self, /)", positions),
		bind.F1("co_branches($self, /)", branches),
		bind.F2("_varname_from_oparg($self, /, oparg)", slotName),
		bind.Getter("co_lnotab", lnotab),
		bind.Getter("_co_code_adaptive", func(_ *thread, c *object.Code) (value, error) { return bytesOf(c.Code.Code), nil }),
	}
	for _, f := range fields {
		list = append(list, bind.ReadOnly(f.attribute, f.get))
	}
	return list
}

func slotName(_ *thread, c *object.Code, slot int) (value, error) {
	if slot < 0 || slot >= len(c.Complete().LocalsPlusNames) {
		return object.Nil, object.IndexError.Errorf("tuple index out of range")
	}
	return object.Intern(c.LocalsPlusNames[slot]).Value(), nil
}

func repr(t *thread, v value) (value, error) {
	c := object.Unchecked[object.Code](v)
	line := c.FirstLine
	if line == 0 {
		line = -1
	}
	return object.Sprintf(t, `<code object %s at %#x, file "%s", line %d>`, c.Name, v.ID(), c.Filename, line)
}

// identity returns what equal code objects share, apart from their constants.
func identity(c *object.Code) value {
	c.Complete()
	return object.NewTuple(
		object.NewStr(c.Name).Value(), object.Int(c.ArgCount), object.Int(c.PosOnlyArgCount), object.Int(c.KwOnlyArgCount),
		object.Int(int(c.Flags)), object.Int(c.FirstLine), bytesOf(c.Code.Code), bytesOf(c.LineTable), bytesOf(c.ExceptionTable),
		object.StrTuple(c.Names...).Value(), object.StrTuple(c.LocalsPlusNames...).Value(),
	).Value()
}

func hash(t *thread, v value) (int64, error) {
	c := object.Unchecked[object.Code](v).Complete()
	return object.HashItems(t, []value{identity(c), c.Constants.Value()})
}

func compare(t *thread, a, b value, op object.CompareOp) (value, error) {
	other, ok := object.AsCode(b)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	c := object.Unchecked[object.Code](a)
	equal, err := object.Equal(t, identity(c), identity(other))
	if equal {
		equal, err = sameConstant(t, c.Constants.Value(), other.Constants.Value())
	}
	return object.Bool(equal == (op == object.Eq)), err
}

// sameConstant tells apart equal values that behave differently, like 1 and 1.0.
func sameConstant(t *thread, a, b value) (bool, error) {
	if a == b || a.Type() != b.Type() {
		return a == b, nil
	}
	if x, ok := object.ExactTuple(a); ok {
		return sameConstants(t, x.Items(), object.Unchecked[object.Tuple](b).Items())
	}
	equal, err := object.Equal(t, a, b)
	if !equal || a.Is(object.StrType) || a.Is(object.BytesType) || a.Is(object.IntType) || a.Is(object.CodeType) {
		return equal, err
	}
	if a.Is(object.FloatType) || a.Is(object.ComplexType) {
		return object.SafeRepr(t, a) == object.SafeRepr(t, b), nil // for the signs of zeros
	}
	return a.Is(object.SliceType) || a.Is(object.FrozenSetType), nil
}

func sameConstants(t *thread, a, b []value) (same bool, err error) {
	if err := t.Enter(" in comparison"); err != nil {
		return false, err
	}
	defer t.Leave()
	same = len(a) == len(b)
	for i := 0; same && err == nil && i < len(a); i++ {
		same, err = sameConstant(t, a[i], b[i])
	}
	return same, err
}

func bytesOf(b []byte) value { return object.AdoptBytes(b).Value() }

func slotNames(c *object.Code, kind byte) value {
	return object.StrTuple(c.Complete().SlotNames(kind)...).Value()
}

func localCount(c *object.Code) int { return c.CountSlots(bytecode.KindLocal) }
