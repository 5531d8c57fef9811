package ssa

import (
	"fmt"
	"strings"
)

var (
	opNames = strings.Fields(`Const Thread Registers Param Address Add Sub Mul And Or Xor Shl Sar Shr Rotate MulHigh LowestBit HighestBit Div Select Cast
		AddChecked SubChecked MulChecked FAdd FSub FMul FDiv FSqrt IntToFloat FloatToInt
		Load Store StoreSeen Guard Helper Call Jump Branch SideExit Leave Transfer Deliver`)
	condNames = strings.Fields("== != < >= <= > <u >=u bit !bit ==f !=f <f !<f <=f !<=f preempted !preempted")
)

// String returns v as an operand.
func (v *Value) String() string {
	switch v.Op {
	case Const:
		return fmt.Sprintf("%#x", uint64(v.Aux))
	case Thread, Registers:
		return opNames[v.Op]
	}
	name := fmt.Sprintf("%c%d", "vrif"[v.Class], v.ID)
	if v.Place.Kind != Nowhere {
		name += fmt.Sprintf(":%c%d", " WFS"[v.Place.Kind], v.Place.Index)
	}
	return name
}

// String lists f's blocks.
func (f *Func) String() string {
	var out strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&out, "b%d%v:", b.ID, b.Params)
		if b.Cold {
			out.WriteString(" cold")
		}
		for _, v := range b.Values {
			out.WriteString("\n\t" + v.describe())
		}
		for _, succ := range b.Succs {
			fmt.Fprintf(&out, " b%d", succ.ID)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (v *Value) describe() string {
	text := fmt.Sprint(opNames[v.Op], v.Args)
	if v.Class != Void {
		text = v.String() + " = " + text
	}
	switch v.Op {
	case Select, Guard, Branch:
		text += " " + condNames[v.Cond]
	case Load, Store, StoreSeen, Leave:
		text += fmt.Sprintf(" %+d", v.Aux)
	case Address:
		text += fmt.Sprintf(" b%d", v.Target.ID)
	}
	if v.Exit != nil {
		text += fmt.Sprintf(" exit%d%v", v.Exit.ID, v.Exit.Values)
	}
	return text
}
