// Package frontend connects the parser and the compiler to Python's objects. It
// turns source or an ast tree into code or a tree, and defines the ast classes.
package frontend

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/compile"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/syntax"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// The flags of compile() that neither the parser nor the compiler names.
const (
	OnlyAST            = 0x400
	AllowTopLevelAwait = 0x2000
	OptimizedAST       = 0x8000 | OnlyAST

	knownFlags = OptimizedAST | AllowTopLevelAwait | int(bytecode.FlagsFuture|bytecode.FlagNested) |
		int(syntax.DontImplyDedent|syntax.TypeComments|syntax.AllowIncompleteInput)
)

// Options are the arguments of compile().
type Options struct {
	Filename string
	Mode     syntax.Mode
	// Flags includes the inherited __future__ features.
	Flags int
	// Optimize is -1 for the runtime's level.
	Optimize int
	// FeatureVersion, if positive, is the minor version whose grammar a tree is parsed with.
	FeatureVersion int
	// Script says that the source is the main program's file.
	Script bool
}

var modes = map[string]syntax.Mode{
	"exec": syntax.ModeExec, "eval": syntax.ModeEval, "single": syntax.ModeSingle, "func_type": syntax.ModeFuncType,
}

// Configure checks the arguments of compile().
func Configure(modeName string, flags, optimize int) (Options, error) {
	mode, known := modes[modeName]
	problem := ""
	switch wantTree := flags&OnlyAST != 0; {
	case flags&^knownFlags != 0:
		problem = "compile(): unrecognised flags"
	case optimize < -1 || optimize > 2:
		problem = "compile(): invalid optimize value"
	case mode == syntax.ModeFuncType && !wantTree:
		problem = "compile() mode 'func_type' requires flag PyCF_ONLY_AST"
	case !known && wantTree:
		problem = "compile() mode must be 'exec', 'eval', 'single' or 'func_type'"
	case !known:
		problem = "compile() mode must be 'exec', 'eval' or 'single'"
	default:
		return Options{Mode: mode, Flags: flags, Optimize: optimize}, nil
	}
	return Options{}, object.ValueError.Errorf("%s", problem)
}

// Compile is compile(): it returns code, or a tree if the flags ask for one.
func Compile(t *object.Thread, source object.Value, opts Options) (object.Value, error) {
	if opts.Flags&OnlyAST == 0 {
		code, err := Code(t, source, opts)
		if err != nil {
			return object.Nil, err
		}
		return code.Value(), nil
	}
	j := job{t: t, Options: opts}
	root, err := j.tree(source)
	if err == nil {
		err = compile.Preprocess(root, j.compileOptions(), opts.Flags&OptimizedAST == OptimizedAST)
	}
	if err != nil {
		return object.Nil, j.raise(err)
	}
	return exportTree(t, root)
}

// Code compiles a str, a bytes-like object or an ast tree.
func Code(t *object.Thread, source object.Value, opts Options) (*object.Code, error) {
	j := job{t: t, Options: opts}
	root, err := j.tree(source)
	if err != nil {
		return nil, j.raise(err)
	}
	compiled, err := compile.Compile(root, j.compileOptions())
	if err != nil {
		return nil, j.raise(err)
	}
	return object.Unchecked[object.Code](object.FromConstant(t, compiled)), nil
}

// Scopes returns the scopes of a program.
func Scopes(t *object.Thread, source object.Value, opts Options) (*scope.Table, error) {
	j := job{t: t, Options: opts}
	root, err := j.tree(source)
	if err != nil {
		return nil, j.raise(err)
	}
	table, err := compile.Scopes(root, j.compileOptions())
	return table, j.raise(err)
}

// A job is one compilation.
type job struct {
	t *object.Thread
	Options
	text string // the decoded source, if there is one
}

func (j *job) compileOptions() compile.Options {
	opts := compile.Options{
		Filename:      j.Filename,
		Futures:       bytecode.Flags(j.Flags) & bytecode.FlagsFuture,
		Optimize:      j.Optimize,
		TopLevelAwait: j.Flags&AllowTopLevelAwait != 0,
		Warn:          Warner(j.t, j.Filename),
	}
	if opts.Optimize < 0 {
		opts.Optimize = j.t.Runtime.Config.Optimize
	}
	return opts
}

// tree parses source, or converts it if it is an ast node.
func (j *job) tree(source object.Value) (_ syntax.Root, err error) {
	if source.IsA(nodeType) {
		if err := j.audit(source, object.None); err != nil {
			return nil, err
		}
		return importTree(j.t, source, j.Mode)
	}
	if j.text, err = j.decode(source); err != nil {
		return nil, err
	}
	if err := j.audit(object.NewBytesFromString(j.text).Value(), object.NewStr(j.Filename).Value()); err != nil {
		return nil, err
	}
	opts := syntax.Options{
		Mode: j.Mode, Flags: syntax.Flags(j.Flags),
		MaxDigits: j.t.Runtime.MaxStrDigits.Load(), Warn: Warner(j.t, j.Filename),
	}
	if j.Flags&OnlyAST != 0 && j.FeatureVersion > 0 {
		opts.FeatureVersion = j.FeatureVersion
	}
	return syntax.Parse(j.text, opts)
}

func (j *job) audit(source, filename object.Value) error {
	return object.Hooks.Audit(j.t, "compile", source, filename)
}

func (j *job) decode(source object.Value) (string, error) {
	if s, ok := object.AsStr(source); ok {
		return Text(j.t, s)
	}
	if !object.HasBuffer(source) {
		return "", object.TypeError.Errorf("compile() arg 1 must be a string, bytes or AST object")
	}
	data, err := object.BytesOf(j.t, source)
	if err != nil {
		return "", err
	}
	script := ""
	if j.Script {
		script = j.Filename
	}
	return syntax.Decode(string(data), script, j.decodeAs)
}

// Text returns the text of a source, which may not hold surrogates.
func Text(t *object.Thread, s *object.Str) (string, error) {
	if s.IsASCII() || !wtf8.HasSurrogate(s.String()) {
		return s.String(), nil
	}
	_, err := object.Hooks.Encode(t, s, "utf-8", "strict")
	return "", err
}

// decodeAs applies the codec that a coding line names.
func (j *job) decodeAs(data, encoding string) (string, error) {
	text := ""
	s, err := object.Hooks.Decode(j.t, []byte(data), encoding, "strict")
	if err == nil {
		text, err = Text(j.t, s)
	}
	if !object.ErrorIs(err, object.LookupError) && !object.ErrorIs(err, object.ValueError) {
		return text, err
	}
	msg, err := object.StrOf(j.t, object.AsError(err).Value())
	if err != nil {
		return "", err
	}
	return "", &syntax.Error{Class: syntax.SyntaxError, Msg: msg.String(), Offset: -1}
}
