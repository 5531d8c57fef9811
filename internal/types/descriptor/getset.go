package descriptor

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	defineGetSet(object.GetSetType, "attribute")
	defineGetSet(object.MemberType, "member", bind.F1("__reduce__($self, /)", func(t *object.Thread, g *object.GetSet) (object.Value, error) {
		return reduceToGetattr(t, g.Owner.Value(), g.Name)
	}))
}

func defineGetSet(typ *object.Type, kind string, members ...object.Member) {
	typ.Define(object.Spec{
		Slots: object.Slots{Repr: func(_ *object.Thread, v object.Value) (object.Value, error) {
			g := object.Unchecked[object.GetSet](v)
			return describe(kind, g.Name, g.Owner), nil
		}},
		Members: func() []object.Member {
			return append(members,
				bind.ReadOnly("__objclass__", func(g *object.GetSet) object.Value { return g.Owner.Value() }),
				bind.ReadOnly("__name__", func(g *object.GetSet) object.Value { return g.Name.Value() }),
				textAttr("__qualname__", func(g *object.GetSet) string { return g.Owner.QualName().String() + "." + g.Name.String() }),
				textAttr("__doc__", func(g *object.GetSet) string { return g.Doc }),
			)
		},
	})
}
