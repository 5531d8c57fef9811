package integer

import (
	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() { ops.AddQuickCall("int", 1, quickInt) }

// quickInt is int(v), with the commonest conversions first.
func quickInt(t *object.Thread, v, _, _, _ object.Value) (object.Value, error) {
	const exactFloats = 1 << 53
	if v.IsSmall() {
		return v, nil
	} else if s, ok := object.ExactStr(v); ok {
		if n, size := numfmt.ScanShort(s.String()); size > 0 && size == len(s.String()) && n.Decimals == 0 {
			return object.SmallInt(int(n.Digits)), nil
		}
	} else if f := object.WordFloat(v.Word()); !v.IsObject() && -exactFloats < f && f < exactFloats {
		return object.SmallInt(int(f)), nil
	}
	return newInt(t, object.IntType, v, object.Nil)
}
