package bytecode

import (
	"errors"

	"github.com/gorgon-py/gorgon/internal/constant"
)

// Code is a code object as plain data. Offsets into Code count bytes.
type Code struct {
	Name, QualName, Filename string
	FirstLine                int
	ArgCount                 int // includes the positional-only parameters
	PosOnlyArgCount          int
	KwOnlyArgCount           int
	StackSize                int
	Flags                    Flags
	// Trusted marks the compiler's own output, of which Check proves less.
	Trusted bool
	Code    []byte
	Consts  []constant.Value
	Names   []string
	// LocalsPlusNames names the frame's slots: parameters, other locals, the
	// remaining cells, and last the free variables.
	LocalsPlusNames []string
	LocalsPlusKinds []byte
	LineTable       []byte
	ExceptionTable  []byte
}

// Flags is a code object's co_flags.
type Flags uint32

// The flags of a code object.
const (
	FlagOptimized         Flags = 0x1
	FlagNewLocals         Flags = 0x2
	FlagVarArgs           Flags = 0x4
	FlagVarKeywords       Flags = 0x8
	FlagNested            Flags = 0x10
	FlagGenerator         Flags = 0x20
	FlagCoroutine         Flags = 0x80
	FlagIterableCoroutine Flags = 0x100
	FlagAsyncGenerator    Flags = 0x200
	FlagFutureBarryAsBDFL Flags = 0x400000
	FlagFutureAnnotations Flags = 0x1000000
	FlagHasDocstring      Flags = 0x4000000
	FlagMethod            Flags = 0x8000000

	// FlagsFuture covers every __future__ feature, obsolete ones included.
	FlagsFuture Flags = 0x1fe0000
	// FlagsResumable covers code whose call makes a generator or coroutine.
	FlagsResumable = FlagGenerator | FlagCoroutine | FlagAsyncGenerator
)

// Bits of LocalsPlusKinds.
const (
	KindArgPos byte = 0x02 // a parameter that takes positional arguments
	KindArgKw  byte = 0x04 // a parameter that takes keyword arguments
	KindArgVar byte = 0x08 // *args or **kwargs
	KindHidden byte = 0x10 // a comprehension's variable in a module or class body
	KindLocal  byte = 0x20
	KindCell   byte = 0x40
	KindFree   byte = 0x80
)

// TotalArgs returns the number of parameters, with *args and **kwargs.
func (c *Code) TotalArgs() int {
	n := c.ArgCount + c.KwOnlyArgCount
	if c.Flags&FlagVarArgs != 0 {
		n++
	}
	if c.Flags&FlagVarKeywords != 0 {
		n++
	}
	return n
}

// Validate checks what every code object must satisfy, even one that never runs.
func (c *Code) Validate() error {
	switch {
	case min(c.PosOnlyArgCount, c.KwOnlyArgCount, c.StackSize, c.ArgCount-c.PosOnlyArgCount) < 0:
		return errors.New("a count is out of range")
	case len(c.LocalsPlusKinds) != len(c.LocalsPlusNames):
		return errors.New("variable names do not match their kinds")
	case len(c.Code)%2 != 0:
		return errors.New("co_code is malformed")
	case c.TotalArgs() > c.CountSlots(KindLocal):
		return errors.New("co_varnames is too small")
	}
	return nil
}

// CountSlots returns the number of slots of a kind.
func (c *Code) CountSlots(kind byte) int {
	n := 0
	for _, k := range c.LocalsPlusKinds {
		if k&kind != 0 {
			n++
		}
	}
	return n
}

// SlotNames returns the names of the slots of a kind, in order.
func (c *Code) SlotNames(kind byte) []string {
	var names []string
	for i, k := range c.LocalsPlusKinds {
		if k&kind != 0 {
			names = append(names, c.LocalsPlusNames[i])
		}
	}
	return names
}
