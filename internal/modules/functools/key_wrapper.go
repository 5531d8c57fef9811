package functools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A keyWrapper is both what cmp_to_key returns and, with an operand, what calling that returns.
type keyWrapper struct {
	object.Header
	compare object.Value
	operand object.Field
}

var keyWrapperType = object.NewType[keyWrapper]("functools.KeyWrapper", object.ObjectType, 0)

func init() {
	keyWrapperType.Define(object.Spec{
		Slots: object.Slots{Call: wrapKey, Apply: wrapOperand, Compare: compareKeys},
		Members: func() []object.Member {
			return []object.Member{
				bind.Field("obj", func(k *keyWrapper) *object.Field { return &k.operand }),
				bind.Getter("__text_signature__", func(*object.Thread, object.Value) (object.Value, error) {
					return object.Intern("(obj)").Value(), nil
				}),
			}
		},
	})
}

func cmpToKey(_ *object.Thread, compare object.Value) (object.Value, error) {
	return (&keyWrapper{Header: keyWrapperType.ObjectHeader(), compare: compare}).Value(), nil
}

func wrapKey(t *object.Thread, callee object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) > 1 {
		return object.Nil, object.TypeError.Errorf("K() takes at most 1 argument (%d given)", len(args))
	} else if len(args) == 0 || kw != nil && object.Unchecked[object.Str](kw.At(0)).String() != "obj" {
		return object.Nil, object.TypeError.Errorf("K() missing required argument 'obj' (pos 1)")
	}
	return wrapOperand(t, callee, args[0], object.Nil)
}

func wrapOperand(_ *object.Thread, callee, operand, extra object.Value) (object.Value, error) {
	if !extra.IsNil() {
		return object.Nil, nil
	}
	key := object.NewWords[keyWrapper]()
	key.Header, key.compare, key.operand = keyWrapperType.ObjectHeader(), object.Unchecked[keyWrapper](callee).compare, object.FieldOf(operand)
	return key.Value(), nil
}

func compareKeys(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !b.Is(keyWrapperType) {
		return object.Nil, object.TypeError.Errorf("other argument must be K instance")
	}
	key := object.Unchecked[keyWrapper](a)
	x, y := key.operand.Load(), object.Unchecked[keyWrapper](b).operand.Load()
	if x.IsNil() || y.IsNil() {
		return object.Nil, object.AttributeError.Errorf("object")
	}
	order, err := object.Call2(t, key.compare, x, y)
	if err != nil {
		return object.Nil, err
	} else if order.IsSmall() {
		return object.Bool(op.Holds(order.Small())), nil
	}
	return object.Compare(t, order, object.Int(0), op)
}
