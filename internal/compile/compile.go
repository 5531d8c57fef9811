// Package compile turns a syntax tree into CPython 3.14 bytecode.
//
// The gen_*.go files walk the tree and append instructions to a unit, one for
// each code object. A finished unit becomes a graph of basic blocks, goes through
// the passes in pass_*.go, in the order that graph.optimize gives, and is assembled.
//
// The output follows CPython's choice of instructions and positions, because
// tracers, coverage tools and tracebacks depend on them.
package compile

import (
	"errors"
	"fmt"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

// Options are the settings of one compilation.
type Options struct {
	Filename string
	// Futures holds the __future__ features inherited from the caller.
	Futures bc.Flags
	// Optimize drops assertions from 1, and docstrings too from 2.
	Optimize      int
	TopLevelAwait bool
	// Warn receives each SyntaxWarning. It may be nil.
	Warn syntax.WarnFunc
}

// compiler holds what the units of one program share.
type compiler struct {
	Options
	table       *scope.Table
	interactive bool
	// futureEnd is the last statement that may import from __future__.
	futureEnd syntax.Span
	// A finally clause is compiled once for each way out of it. These keep its
	// warnings and its functions from being repeated.
	warned   map[syntax.Warning]bool
	compiled map[*scope.Scope]*bc.Code
}

// failure carries an error up to Compile.
type failure struct{ err error }

func fail(at syntax.Span, format string, args ...any) {
	panic(failure{syntax.Errorf(at, format, args...)})
}

func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case failure:
		*err = r.err
	default:
		panic(r)
	}
}

// Compile compiles a valid tree, which it does not change. An error is a
// *syntax.Error, or else one that opts.Warn returned.
func Compile(root syntax.Root, opts Options) (code *bc.Code, err error) {
	defer catch(&err)
	c := newCompiler(root, opts)
	return c.module(root), nil
}

// Scopes returns the scopes that Compile would use.
func Scopes(root syntax.Root, opts Options) (table *scope.Table, err error) {
	defer catch(&err)
	return newCompiler(root, opts).table, nil
}

func newCompiler(root syntax.Root, opts Options) *compiler {
	c := &compiler{Options: opts, warned: map[syntax.Warning]bool{}, compiled: map[*scope.Scope]*bc.Code{}}
	c.Futures &= bc.FlagsFuture
	_, c.interactive = root.(*syntax.Interactive)
	c.readFutures(topLevel(root))
	table, err := scope.Analyze(root, scope.Options{FutureAnnotations: c.stringAnnotations(), TopLevelAwait: c.TopLevelAwait})
	if err != nil {
		panic(failure{err})
	}
	c.table = table
	c.checkFinally(topLevel(root), finallyContext{})
	return c
}

func topLevel(root syntax.Root) []syntax.Stmt {
	switch root := root.(type) {
	case *syntax.Module:
		return root.Body
	case *syntax.Interactive:
		return root.Body
	}
	return nil
}

func (c *compiler) warn(at syntax.Span, format string, args ...any) {
	w := syntax.Warning{Span: at, Msg: fmt.Sprintf(format, args...)}
	if c.Warn == nil || c.warned[w] {
		return
	}
	c.warned[w] = true
	if err := c.Warn(w); errors.Is(err, syntax.ErrWarningIsError) {
		fail(at, "%s", w.Msg)
	} else if err != nil {
		panic(failure{err})
	}
}
