package compile

import (
	"slices"
	"sync"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// unit is a code object in the making.
type unit struct {
	*compiler
	parent *unit
	scope  *scope.Scope
	code   *bc.Code

	instrs []instr
	buffer *[]instr // what instrs came in
	labels []int    // the index in instrs of each label
	consts constPool
	names  pool[string]
	// Until assembly, a cell's argument is its number among cells and then frees.
	locals, cells, frees pool[string]

	enclosures     []enclosure
	comprehensions []*scope.Scope // the inlined ones around the current expression
	conditional    bool           // the current statement might not run
	annotations    []deferredAnnotation
	// staticAttributes collects the names that a class's methods assign on self.
	staticAttributes pool[string]
}

var instrBuffers = sync.Pool{New: func() any { return new([]instr) }}

func (c *compiler) newUnit(parent *unit, s *scope.Scope, name string, line int32) *unit {
	u := &unit{compiler: c, parent: parent, scope: s}
	u.code = &bc.Code{Name: name, QualName: u.qualify(name), Filename: c.Filename, FirstLine: int(line), Flags: u.flags()}
	u.buffer = instrBuffers.Get().(*[]instr)
	u.instrs = *u.buffer
	u.declareVariables()
	start := lineStart(line)
	if parent == nil {
		start.Line = 0
	}
	u.at(start).arg(bc.Resume, bc.ResumeAtStart)
	return u
}

func lineStart(line int32) syntax.Span { return syntax.Span{Line: line, EndLine: line} }

// child returns the code of a nested scope, which body generates.
func (u *unit) child(s *scope.Scope, name string, line int32, body func(*unit)) *bc.Code {
	code := u.compiled[s]
	if code == nil {
		inner := u.newUnit(u, s, name, line)
		body(inner)
		code = inner.finish()
		u.compiled[s] = code
	}
	return code
}

func (u *unit) finish() *bc.Code {
	g := newGraph(u.instrs, u.labels, &u.consts)
	g.optimize(u.code.TotalArgs())
	u.assemble(g)
	*u.buffer = u.instrs[:0]
	instrBuffers.Put(u.buffer)
	return u.code
}

func (u *unit) declareVariables() {
	var cells, frees []string
	for _, sym := range u.scope.Symbols {
		if sym.Flags&scope.Param != 0 {
			u.locals.add(sym.Name)
		}
		if sym.IsCell() {
			cells = append(cells, sym.Name)
		}
		if sym.IsFree() {
			frees = append(frees, sym.Name)
		}
	}
	slices.Sort(cells)
	slices.Sort(frees)
	if u.scope.HasClassCell {
		cells = append(cells, scope.ClassCell)
	}
	if u.scope.HasClassDictCell {
		cells = append(cells, scope.ClassDictCell)
	}
	if u.scope.HasConditionalsCell {
		cells = append(cells, scope.ConditionalsCell)
	}
	for _, name := range cells {
		u.cells.add(name)
	}
	for _, name := range frees {
		u.frees.add(name)
	}
}

func (u *unit) flags() bc.Flags {
	s, flags := u.scope, u.Futures
	if s.IsFunction() {
		flags |= bc.FlagOptimized | bc.FlagNewLocals
		if s.Nested {
			flags |= bc.FlagNested
		}
	}
	if s.IsMethod() {
		flags |= bc.FlagMethod
	}
	switch {
	case s.Generator && s.Coroutine:
		flags |= bc.FlagAsyncGenerator
	case s.Generator:
		flags |= bc.FlagGenerator
	case s.Coroutine:
		flags |= bc.FlagCoroutine
	}
	return flags
}

// qualify returns the qualified form of the unit's name.
func (u *unit) qualify(name string) string {
	outer := u.parent
	if outer != nil && outer.scope.IsFunction() && outer.scope.Kind != scope.Function {
		outer = outer.parent
	}
	switch {
	case outer == nil || outer.parent == nil:
		return name
	case u.scope.Kind <= scope.Class && outer.scope.Lookup(outer.scope.Mangle(name)).Binding == scope.GlobalExplicit:
		return name
	case outer.scope.Kind == scope.Function && outer.locals.find(iteratorParam) < 0:
		return outer.code.QualName + ".<locals>." + name
	}
	return outer.code.QualName + "." + name
}
