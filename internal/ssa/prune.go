package ssa

import "slices"

// Prune removes the values and parameters that nothing needs.
func (f *Func) Prune() {
	needed := make([]bool, f.NumValues)
	var need func(v *Value)
	need = func(v *Value) {
		if needed[v.ID] {
			return
		}
		needed[v.ID] = true
		if v.Op == Param {
			i := slices.Index(v.Block.Params, v)
			for _, pred := range v.Block.Preds {
				need(pred.last().Args[i])
			}
		} else if v.Op != Jump {
			v.uses(need)
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.Op >= Store && v.Box == nil {
				need(v)
			}
		}
	}
	unneeded := func(v *Value) bool { return !needed[v.ID] }
	for _, b := range f.Blocks {
		for i, param := range slices.Backward(b.Params) {
			for _, pred := range b.Preds {
				if jump := pred.last(); unneeded(param) {
					jump.Args = slices.Delete(jump.Args, i, i+1)
				}
			}
		}
		b.Params, b.Values = slices.DeleteFunc(b.Params, unneeded), slices.DeleteFunc(b.Values, unneeded)
	}
}
