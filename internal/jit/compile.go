// Package jit compiles hot register code to machine code. It follows the code
// with what the interpreter has seen, emitting guards and fast paths as SSA;
// every slow path is the interpreter's own handler. docs/jit.md explains the tier.
package jit

import (
	"errors"
	"fmt"
	"io"
	"time"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/amd64"
	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Options are the settings of a runtime's tier.
type Options struct {
	// Eager compiles at once, and Chaos leaves machine code at random. Both are for tests.
	Eager, Chaos bool
	// OmitBarriers makes wrong code, so that a test can show that it would notice.
	OmitBarriers bool
	// Each of these, if set, receives: a line for each compilation and its cause;
	// the SSA; the machine code; and the lines of a perf map.
	Log, SSA, Code, PerfMap io.Writer
}

// Enable turns the tier on for r, on the targets that have one. r must have no threads yet.
func Enable(r *object.Runtime, options Options) {
	if !execmem.Supported {
		return
	}
	tier := vm.Tiers.Of(r)
	tier.Eager = options.Eager
	tier.Budget.Begin(12*time.Millisecond, 6)
	tier.Compile = func(listing *vm.Listing, fn *object.Function, final bool) *vm.Native {
		c := &compilation{Options: options, runtime: r, fn: fn, final: final, sources: map[*object.Code]*source{}}
		c.root = c.adopt(listing)
		native, err := c.run()
		if c.crowded = err != nil && c.hasInnerLoops; c.crowded && !errors.Is(err, ssa.ErrMalformed) {
			native, err = c.run()
		}
		if c.frugal = errors.Is(err, ssa.ErrTooManyLive); c.frugal {
			native, err = c.run()
		}
		if options.Eager && errors.Is(err, ssa.ErrMalformed) {
			panic(err)
		} else if err != nil {
			options.log("%s stays interpreted: %s", describe(listing.Code, 0), err)
		}
		return native
	}
	if options.Log != nil {
		tier.OnExit = func(code *object.Code, offset int, op vm.Opcode) {
			options.log("left machine code in %s, for instruction %d at offset %d", describe(code, offset), op, offset)
		}
	}
}

func (o *Options) log(format string, args ...any) {
	if o.Log != nil {
		_, _ = fmt.Fprintf(o.Log, "jit: "+format+"\n", args...)
	}
}

func describe(code *object.Code, offset int) string {
	return fmt.Sprintf("%s (%s:%d)", code.QualName, code.Filename, max(code.PositionAt(offset).Line, code.FirstLine))
}

// compilation holds what lasts from one pass over the code to the next.
type compilation struct {
	Options
	runtime *object.Runtime
	fn      *object.Function
	final   bool
	frugal  bool // whether to keep few values in hand, as an attempt has had too many
	// crowded is set once an attempt that hasInnerLoops has failed. The next has none.
	crowded, hasInnerLoops bool
	root                   *source
	sources                map[*object.Code]*source

	plans      map[int][]plan // by loop header, then by register
	innerPlans map[loopSite]*innerPlan
	unsettled  bool // whether this pass has changed a plan
	notInlined map[site]bool
}

const (
	maxPasses = 10
	maxInstrs = 3000
	// maxTemps is as many as vm.Instr.Live can describe.
	maxTemps = 64
)

func (c *compilation) run() (_ *vm.Native, err error) {
	if !c.Eager { // the interpreter can still run the code; only tests should fail
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the compiler has a fault: %v", cause)
			}
		}()
	}
	if len(c.root.Instrs)-c.root.first > maxInstrs || c.root.Size-c.root.FirstTemp > maxTemps {
		return nil, errors.New("it is too large")
	}
	c.plans, c.innerPlans, c.notInlined = map[int][]plan{}, map[loopSite]*innerPlan{}, map[site]bool{}
	// What a loop assumes on entry depends on what it does, so the graph is built until that settles.
	var work int64
	w := takeWorkspace()
	defer w.giveBack()
	for range maxPasses {
		c.unsettled = false
		b := newBuilder(c, w)
		b.build()
		if work += int64(b.f.NumValues); !c.unsettled {
			b.native.Work = work
			return b.assemble()
		}
	}
	return nil, errors.New("the types in its loops do not settle")
}

func (b *builder) assemble() (*vm.Native, error) {
	b.f.Prune()
	code, offsets, err := amd64.Generate(b.f, amd64.Config{
		Scratch: int(vm.ThreadScratch), OmitBarriers: b.OmitBarriers,
		ExitRequest: func(e *ssa.Exit) uint64 {
			b.native.Exits = append(b.native.Exits, b.exits[e.ID])
			return uint64(uintptr(unsafe.Pointer(b.exits[e.ID])))
		},
	})
	name := describe(b.root.Code, 0)
	if b.SSA != nil {
		_, _ = fmt.Fprintf(b.SSA, "%s\n%s\n", name, b.f)
	}
	if err == nil {
		b.native.Pages, err = execmem.Load(code)
	}
	if err != nil {
		return nil, err
	}
	b.native.HasLoops = len(b.root.headers) > 0
	b.native.Entries = make([]uintptr, len(b.root.Instrs))
	for at, block := range b.entries {
		b.native.Entries[at] = b.native.Pages.Address(offsets[block.ID])
	}
	if start := b.root.start(); start != 0 && b.root.first == 1 {
		b.native.Start = b.native.Entries[start+1]
	}
	b.log("compiled %s: %d instructions, %d values, %d bytes", name, len(b.root.Instrs), b.native.Work, len(code))
	if b.Code != nil {
		_, _ = fmt.Fprintf(b.Code, "%s\n%s\n", name, amd64.Disassemble(code))
	}
	if b.PerfMap != nil {
		_, _ = fmt.Fprintf(b.PerfMap, "%x %x py::%s\n", b.native.Pages.Address(0), len(code), name)
	}
	return b.native, nil
}
