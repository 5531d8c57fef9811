package sqlite3

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type row struct {
	object.Header
	values, description *object.Tuple
}

var rowType = object.NewType[row]("sqlite3.Row", object.ObjectType, object.Subclassable)

func init() {
	rowType.Define(object.Spec{
		Slots: object.Slots{
			GetItem: rowItem, Hash: rowHash, Compare: rowCompare,
			Len: func(_ *object.Thread, v object.Value) (int, error) { return object.Unchecked[row](v).values.Len(), nil },
			Iter: func(t *object.Thread, v object.Value) (object.Value, error) {
				return object.Iter(t, object.Unchecked[row](v).values.Value())
			},
		},
		Members: func() []object.Member {
			return []object.Member{bind.New(bind.F3("Row($type, cursor, data, /)", newRow)), bind.F1("keys($self, /)", rowKeys)}
		},
	})
}

func newRow(t *object.Thread, cls *object.Type, c *cursor, values *object.Tuple) (object.Value, error) {
	r := object.New[row](t, cls)
	r.values, r.description = values, object.EmptyTuple
	if description, ok := object.AsTuple(c.description.Load().OrNone()); ok {
		r.description = description
	}
	return r.Value(), nil
}

func (r *row) name(i int) *object.Str {
	return object.Unchecked[object.Str](object.Unchecked[object.Tuple](r.description.At(i)).At(0))
}

func rowKeys(t *object.Thread, r *row) (object.Value, error) {
	keys, items := object.MakeList(t, r.description.Len())
	for i := range items {
		items[i] = r.name(i).Value()
	}
	return keys.Value(), nil
}

func rowItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	r := object.Unchecked[row](v)
	if wanted, ok := object.AsStr(key); ok {
		i := r.find(wanted)
		if i < 0 {
			return object.Nil, object.Raisef(t, object.IndexError, "No item with key %v", key)
		} else if i < r.values.Len() {
			return r.values.At(i), nil
		}
		key = object.Int(i)
	} else if _, isSlice := object.AsSlice(key); !isSlice && !object.HasIndex(key) {
		return object.Nil, object.IndexError.Errorf("Index must be int or string")
	}
	return object.TupleType.Slots().GetItem(t, r.values.Value(), key)
}

// find ignores case in ASCII names.
func (r *row) find(wanted *object.Str) int {
	text := wanted.String()
	for i := range r.description.Len() {
		name := r.name(i)
		if len(name.String()) == len(text) && (name.String() == text || name.IsASCII() && wanted.IsASCII() && strings.EqualFold(name.String(), text)) {
			return i
		}
	}
	return -1
}

func rowHash(t *object.Thread, v object.Value) (int64, error) {
	r := object.Unchecked[row](v)
	return object.HashItems(t, []object.Value{r.description.Value(), r.values.Value()})
}

func rowCompare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	x := object.Unchecked[row](a)
	y, ok := object.Cast[row](b, rowType)
	if !ok || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	if alike, err := object.Equal(t, x.description.Value(), y.description.Value()); err != nil || !alike {
		return object.Bool(op.Holds(1)), err
	}
	return object.Compare(t, x.values.Value(), y.values.Value(), op)
}
