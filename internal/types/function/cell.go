package function

import (
	"cmp"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.CellType.Define(object.Spec{
		Doc:   "Create a cell, empty or with the given contents.",
		Slots: object.Slots{Repr: cellRepr, Compare: compareCells},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F2("cell($type, contents=?, /)", func(t *object.Thread, _ *object.Type, v object.Value) (object.Value, error) {
					return object.NewCell(t, v).Value(), nil
				})),
				bind.GetSet("cell_contents", cellContents, func(t *object.Thread, c *object.Cell, v object.Value) error {
					c.Set(t, v)
					return nil
				}),
			}
		},
	})
}

func cellContents(_ *object.Thread, c *object.Cell) (object.Value, error) {
	if v := c.Content.Load(); !v.IsNil() {
		return v, nil
	}
	return object.Nil, object.ValueError.Errorf("Cell is empty")
}

func cellRepr(t *object.Thread, cell object.Value) (object.Value, error) {
	v := object.Unchecked[object.Cell](cell).Content.Load()
	if v.IsNil() {
		return object.Sprintf(t, "<cell at %#x: empty>", cell.ID())
	}
	return object.Sprintf(t, "<cell at %#x: %s object at %#x>", cell.ID(), v.TypeName(), v.ID())
}

// compareCells compares contents. An empty cell is the least.
func compareCells(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.AsCell(b)
	if !ok {
		return object.NotImplemented, nil
	}
	x, y := object.Unchecked[object.Cell](a).Content.Load(), other.Content.Load()
	if x.IsNil() || y.IsNil() {
		return object.Bool(op.Holds(cmp.Compare(x.Word(), y.Word()))), nil
	}
	return object.Compare(t, x, y, op)
}
