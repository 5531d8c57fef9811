package compile

import (
	"math/big"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/wire"
)

// marshal encodes a constant for the oracle.
func marshal(v constant.Value) []byte {
	w := wire.Writer{Version: wire.Version}
	writeConstant(&w, v)
	return w.Buf
}

func writeConstant(w *wire.Writer, v constant.Value) {
	var items []constant.Value
	switch v := v.(type) {
	case constant.None:
		w.Tag(wire.TagNone)
	case constant.Ellipsis:
		w.Tag(wire.TagEllipsis)
	case bool:
		w.Tag(map[bool]byte{false: wire.TagFalse, true: wire.TagTrue}[v])
	case int64:
		w.Int(v)
	case *big.Int:
		w.BigInt(v)
	case float64:
		w.Floats(wire.TagFloat, v)
	case complex128:
		w.Floats(wire.TagComplex, real(v), imag(v))
	case string:
		w.Str(v, false)
	case constant.Bytes:
		w.Bytes([]byte(v))
	case constant.Tuple:
		w.Tuple(len(v))
		items = v
	case constant.FrozenSet:
		w.Counted(wire.TagFrozenSet, len(v))
		items = v
	case constant.Slice:
		w.Tag(wire.TagSlice)
		items = []constant.Value{v.Start, v.Stop, v.Step}
	case *bc.Code:
		w.Code(v, func() { writeConstant(w, constant.Tuple(v.Consts)) }, func(s string) { w.Str(s, true) })
	}
	for _, item := range items {
		writeConstant(w, item)
	}
}
