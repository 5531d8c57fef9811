package object

import (
	"fmt"
	"math/big"
	"sync"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
)

// Code is a code object. It is immutable, but for what the VM derives from it.
//
// Constants, Names and LocalsPlusNames may be read only after Complete, which any code that has been called has had.
type Code struct {
	Header
	// Lowered belongs to the VM, which fills it on the first call.
	Lowered Ref[struct{}]
	// Code's Consts is nil: Constants holds them.
	bytecode.Code
	Constants *Tuple
	Lines     Ref[[]int32]    // the line of each two bytes of bytecode; see LineAt
	source    Ref[CodeSource] // nil once complete
	place     int
}

// A CodeSource supplies the constants and names of code objects when they are first needed.
type CodeSource struct {
	mu sync.Mutex
	// Fill serves one code object at a time, and gets the place that it was made with.
	Fill func(place int) (constants *Tuple, names, localNames []string)
}

// NewCode returns a code object. The VM checks the bytecode before it runs any.
func NewCode(data bytecode.Code, constants *Tuple) *Code {
	data.Consts = nil
	return &Code{Header: CodeType.ObjectHeader(), Code: data, Constants: constants}
}

// NewDeferredCode is NewCode for data that lacks its constants and names.
func NewDeferredCode(data bytecode.Code, source *CodeSource, place int) *Code {
	return &Code{Header: CodeType.ObjectHeader(), Code: data, source: RefOf(source), place: place}
}

// Complete returns c, with its constants and names in place.
func (c *Code) Complete() *Code {
	if source := c.source.Load(); source != nil {
		source.mu.Lock()
		defer source.mu.Unlock()
		if c.source.Load() != nil {
			var constants *Tuple
			constants, c.Names, c.LocalsPlusNames = source.Fill(c.place)
			c.sharedConstants().Store(constants)
			c.source.Store(nil)
		}
	}
	return c
}

// sharedConstants is for Complete and a search for values, which may run at once.
func (c *Code) sharedConstants() *Ref[Tuple] { return (*Ref[Tuple])(unsafe.Pointer(&c.Constants)) }

func init() { CodeType.Define(Spec{Slots: Slots{Traverse: traverseCode}}) }

// traverseCode treats a short tuple of constants as part of the code. Otherwise
// each function's first call would seem to leave a new object behind.
func traverseCode(v Value, visit func(Value)) {
	const short = 64
	switch constants := Unchecked[Code](v).sharedConstants().Load(); {
	case constants == nil:
	case constants.Len() > short || !constants.Value().Is(TupleType):
		visit(constants.Value())
	default:
		for _, constant := range constants.Items() {
			visit(constant)
		}
	}
}

// AsCode returns v if it is a code object.
func AsCode(v Value) (*Code, bool) { return Cast[Code](v, CodeType) }

// Doc returns the docstring, or None.
func (c *Code) Doc() Value {
	if c.Flags&bytecode.FlagHasDocstring != 0 && c.Complete().Constants.Len() > 0 && IsStr(c.Constants.At(0)) {
		return c.Constants.At(0)
	}
	return None
}

// FromConstant returns the object for a literal or for compiled code.
func FromConstant(t *Thread, c constant.Value) Value {
	switch c := c.(type) {
	case constant.None:
		return None
	case constant.Ellipsis:
		return Ellipsis
	case bool:
		return Bool(c)
	case int64:
		return Int64(c)
	case *big.Int:
		return Big(c)
	case float64:
		return Float(c)
	case complex128:
		return NewComplex(c)
	case string:
		return ConstantStr(c).Value()
	case constant.Bytes:
		return NewBytesFromString(string(c)).Value()
	case constant.Tuple:
		return tupleFromConstants(t, c).Value()
	case constant.FrozenSet:
		set, err := NewFrozenSet(t, tupleFromConstants(t, c).Items())
		if err != nil {
			panic(err) // constants are hashable
		}
		return set.Value()
	case constant.Slice:
		return NewSlice(FromConstant(t, c.Start), FromConstant(t, c.Stop), FromConstant(t, c.Step)).Value()
	case *bytecode.Code:
		code := NewCode(*c, tupleFromConstants(t, c.Consts))
		code.Trusted = true
		return code.Value()
	}
	panic(fmt.Sprintf("unknown constant %T", c))
}

func tupleFromConstants(t *Thread, items []constant.Value) *Tuple {
	tuple := MakeTuple(len(items))
	for i, item := range items {
		tuple.Items()[i] = FromConstant(t, item)
	}
	return tuple
}
