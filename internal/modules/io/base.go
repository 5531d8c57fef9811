package io

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// stream begins every stream.
type stream struct {
	object.Header
	closed     object.Word // for the classes that inherit close
	finalizing object.Word // 1 if close was called by the finalizer
}

var baseType = object.NewType[stream]("_io._IOBase", object.ObjectType, object.Subclassable|object.HasDict|object.WeakRefable)

func init() {
	baseType.Define(object.Spec{
		Doc:   "The abstract base class for all I/O classes.",
		Slots: object.Slots{Iter: enterStream, Next: nextLine, Finalize: finalizeStream},
		Members: func() []object.Member {
			return []object.Member{
				constructor(object.Alloc), bind.DictAttr(),
				unsupported("seek($self, offset, whence=0, /)"),
				unsupported("truncate($self, size=None, /)"),
				unsupported("fileno($self, /)"),
				bind.F1("tell($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
					return object.CallMethod(t, self, nameSeek, object.Int(0), object.Int(1))
				}),
				bind.F1("flush($self, /)", baseFlush),
				bind.F1("close($self, /)", func(t *object.Thread, s *stream) (object.Value, error) { return orNone(s.close(t)) }),
				bind.Getter("closed", func(_ *object.Thread, s *stream) (object.Value, error) { return object.Bool(s.closed.Load() != 0), nil }),
				answer("readable", false), answer("writable", false), answer("seekable", false),
				checker("_checkReadable", requireReadable), checker("_checkWritable", requireWritable),
				checker("_checkSeekable", requireSeekable),
				bind.F1("_checkClosed($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) { return orNone(requireOpen(t, self)) }),
				bind.F1("isatty($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
					return object.Bool(false), requireOpen(t, self)
				}),
				bind.F1("__enter__($self, /)", enterStream),
				bind.Raw("__exit__($self, /, *args)", func(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
					return object.CallMethod(t, args[0], nameClose)
				}),
				bind.F2("readline($self, size=-1, /)", baseReadLine),
				bind.F2("readlines($self, hint=-1, /)", readLines),
				bind.F2("writelines($self, lines, /)", writeLines),
			}
		},
	})
}

// constructor declares a __new__ that leaves all arguments to __init__.
func constructor(create func(*object.Thread, *object.Type) object.Value) bind.Def {
	return bind.New(bind.Raw("__new__($type, /, *args, **kwargs)", func(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
		return create(t, object.Unchecked[object.Type](args[0])), nil
	}))
}

// unsupported declares a method that subclasses may provide.
func unsupported(declaration string) bind.Def {
	name, _, _ := strings.Cut(declaration, "(")
	return bind.Many(declaration, func(*object.Thread, []object.Value) (object.Value, error) {
		return object.Nil, unsupportedOperation.Errorf("%s", name)
	})
}

func answer(name string, yes bool) bind.Def {
	return bind.F1(name+"($self, /)", func(*object.Thread, object.Value) (object.Value, error) { return object.Bool(yes), nil })
}

func checker(name string, check func(*object.Thread, object.Value) error) bind.Def {
	return bind.F1(name+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(true), check(t, self)
	})
}

func unpicklable() bind.Def {
	return bind.F1("__getstate__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Nil, object.TypeError.Errorf("cannot pickle '%s' instances", self.Type().ShortName())
	})
}

// reducer lets a subclass with a __getstate__ use the old pickle protocols, which
// would otherwise try to copy the built-in part of the stream.
func reducer() bind.Def {
	return bind.F2("__reduce_ex__($self, protocol, /)", func(t *object.Thread, self object.Value, protocol int) (object.Value, error) {
		return object.CallMethod(t, object.ObjectType.Value(), object.Intern("__reduce_ex__"), self, object.Int(max(protocol, 2)))
	})
}

func finalizingAttr() bind.Attr {
	return bind.GetSet("_finalizing",
		func(_ *object.Thread, s *stream) (object.Value, error) {
			return object.Bool(s.finalizing.Load() != 0), nil
		},
		func(t *object.Thread, s *stream, v object.Value) error {
			if v.IsNil() {
				return object.TypeError.Errorf("can't delete numeric/char attribute")
			} else if !v.Is(object.BoolType) {
				return object.TypeError.Errorf("attribute value type must be bool")
			}
			n, err := object.Size(t, v, nil)
			s.finalizing.Store(n)
			return err
		})
}

func requireReadable(t *object.Thread, v object.Value) error { return require(t, v, nameReadable) }
func requireWritable(t *object.Thread, v object.Value) error { return require(t, v, nameWritable) }
func requireSeekable(t *object.Thread, v object.Value) error { return require(t, v, nameSeekable) }

func require(t *object.Thread, v object.Value, ability *object.Str) error {
	able, err := object.CallMethod(t, v, ability)
	if err == nil && able != object.Bool(true) {
		return unsupportedOperation.Errorf("File or stream is not %s.", ability)
	}
	return err
}

func errClosed() error { return object.ValueError.Errorf("I/O operation on closed file.") }

// requireOpen asks the attribute closed, which subclasses override.
func requireOpen(t *object.Thread, v object.Value) error {
	if isSurelyOpen(v) {
		return nil
	}
	attribute, err := object.LookupAttr(t, v, nameClosed)
	if err != nil || attribute.IsNil() {
		return err
	}
	closed, err := object.Truth(t, attribute)
	if closed {
		return errClosed()
	}
	return err
}

// isSurelyOpen reports whether v is made only of built-in layers, of which the lowest is open.
func isSurelyOpen(v object.Value) bool {
	const mostLayers = 3
	for range mostLayers {
		switch v.Type() {
		case bytesIOType:
			return object.Unchecked[bytesIO](v).closed.Load() == 0
		case fileType:
			return !object.Unchecked[file](v).state().closed()
		case textType:
			v, _ = object.Unchecked[textStream](v).buffer()
		case readerType, writerType, randomType:
			v, _ = object.Unchecked[buffered](v).raw()
		default:
			return false
		}
		v = v.OrNone()
	}
	return false
}

func enterStream(t *object.Thread, self object.Value) (object.Value, error) {
	return self, requireOpen(t, self)
}

func baseFlush(_ *object.Thread, s *stream) (object.Value, error) {
	if s.closed.Load() != 0 {
		return object.Nil, errClosed()
	}
	return object.None, nil
}

func (s *stream) close(t *object.Thread) error {
	if s.closed.Load() != 0 {
		return nil
	}
	_, err := object.CallMethod(t, s.Value(), nameFlush)
	s.closed.Store(1)
	return err
}

// closeLayer closes s by flushing it, then calling closeBelow whatever happens.
func (s *stream) closeLayer(t *object.Thread, below object.Value, closeBelow func() error) error {
	if s.finalizing.Load() != 0 {
		// A stream that is not a file has no such method, and needs no warning.
		_, _ = object.CallMethod(t, below, nameDeallocWarn, s.Value())
	}
	_, flushErr := object.CallMethod(t, s.Value(), nameFlush)
	if flushErr != nil && object.AsError(flushErr).Value().IsA(object.ValueError) {
		if closed, _ := attrTrue(t, below, nameClosed); closed {
			flushErr = nil // another thread has flushed and closed it meanwhile
		}
	}
	if err := closeBelow(); err != nil {
		return object.WithContext(err, flushErr)
	}
	s.unwatch(t)
	return flushErr
}

// unwatch spares a closed stream its finalizer, unless a subclass may have a use for it.
func (s *stream) unwatch(t *object.Thread) {
	if !s.Type().Has(object.Heap) {
		t.UnwatchLifetime(s.Value())
	}
}

func finalizeStream(t *object.Thread, self object.Value) error {
	// An error here means that the stream was never set up.
	if closed, err := attrTrue(t, self, nameClosed); closed || err != nil {
		return nil
	}
	object.Unchecked[stream](self).finalizing.Store(1)
	if _, err := object.CallMethod(t, self, nameClose); err != nil {
		reportFinalizing(t, self, err)
	}
	return nil
}

func reportFinalizing(t *object.Thread, stream object.Value, err error) {
	object.Hooks.Unraisable(t, err, "Exception ignored while finalizing file "+object.SafeRepr(t, stream), object.Nil)
}

// reportLoss reports a failure of the last flush. Shutdown has seen to the standard streams.
func reportLoss(t *object.Thread, f *file, err error) {
	if err != nil && f.state().fd.Load() > int64(unix.Stderr) {
		reportFinalizing(t, f.Value(), err)
	}
}

func nextLine(t *object.Thread, self object.Value) (object.Value, error) {
	line, err := object.CallMethod(t, self, nameReadLine)
	if err != nil {
		return object.Nil, err
	}
	if n, err := object.Len(t, line); err != nil || n == 0 {
		return object.Nil, err
	}
	return line, nil
}

// callForBytes calls a method that must return bytes.
func callForBytes(t *object.Thread, v object.Value, name *object.Str, size int) (string, error) {
	result, err := callPatiently(t, v, name, object.Int(size))
	if err != nil {
		return "", err
	}
	b, ok := object.AsBytes(result)
	if !ok {
		return "", object.OSError.Errorf("%s() should have returned a bytes object, not '%s'", name, result.TypeName())
	}
	return b.String(), nil
}

func baseReadLine(t *object.Thread, self object.Value, size limit) (object.Value, error) {
	peek, err := object.LookupAttr(t, self, namePeek)
	if err != nil {
		return object.Nil, err
	}
	var line []byte
	for size < 0 || len(line) < int(size) {
		count := 1
		if !peek.IsNil() {
			ahead, err := callForBytes(t, self, namePeek, 1)
			if err != nil {
				return object.Nil, err
			}
			count = max(1, size.of(len(line)+lineLength(ahead))-len(line))
		}
		piece, err := callForBytes(t, self, nameRead, count)
		if err != nil {
			return object.Nil, err
		}
		if line = append(line, piece...); piece == "" || strings.HasSuffix(piece, "\n") {
			break
		}
	}
	return object.NewBytes(line).Value(), nil
}

// lineLength returns the length of the first line of data, with its end.
func lineLength(data string) int {
	if end := strings.IndexByte(data, '\n'); end >= 0 {
		return end + 1
	}
	return len(data)
}

func readLines(t *object.Thread, self object.Value, hint limit) (object.Value, error) {
	lines, total := object.NewList(t), 0
	err := object.Each(t, self, func(line object.Value) error {
		if lines.Append(t, line); hint <= 0 {
			return nil
		}
		n, err := object.Len(t, line)
		if total += n; err == nil && total > int(hint) {
			return object.Break
		}
		return err
	})
	return lines.Value(), err
}

func writeLines(t *object.Thread, self, lines object.Value) (object.Value, error) {
	if err := requireOpen(t, self); err != nil {
		return object.Nil, err
	}
	return orNone(object.Each(t, lines, func(line object.Value) error {
		if text, ok := object.AsStr(line); ok && isBuiltIn(self, textType, nameWrite) && object.Unchecked[textStream](self).addPlain(t, text) {
			return nil
		}
		_, err := callPatiently(t, self, nameWrite, line)
		return err
	}))
}

// describe returns a repr made of the class's name and those of the attributes that self has.
func describe(t *object.Thread, self object.Value, attributes ...*object.Str) (object.Value, error) {
	if !t.EnterRepr(self) {
		return object.Nil, errReentrantRepr(self)
	}
	defer t.LeaveRepr()
	text := "<" + self.TypeName()
	for _, name := range attributes {
		v, err := object.LookupAttr(t, self, name)
		// A detached stream raises ValueError.
		if err != nil && !object.ErrorIs(err, object.ValueError) {
			return object.Nil, err
		}
		if err != nil || v.IsNil() {
			continue
		}
		shown, err := object.Repr(t, v)
		if err != nil {
			return object.Nil, err
		}
		text += " " + name.String() + "=" + shown.String()
	}
	return object.NewStr(text + ">").Value(), nil
}

func errReentrantRepr(self object.Value) error {
	return object.RuntimeError.Errorf("reentrant call inside %s.__repr__", self.TypeName())
}

// forwarded declares the methods and attributes that a layer leaves to the stream below it.
func forwarded[T any](below func(T) (object.Value, error), methods, attributes []*object.Str) (members []object.Member) {
	for _, name := range methods {
		members = append(members, bind.F1(name.String()+"($self, /)", func(t *object.Thread, self T) (object.Value, error) {
			target, err := below(self)
			if err != nil {
				return object.Nil, err
			}
			return object.CallMethod(t, target, name)
		}))
	}
	for _, name := range attributes {
		members = append(members, bind.Getter(name.String(), func(t *object.Thread, self T) (object.Value, error) {
			target, err := below(self)
			if err != nil {
				return object.Nil, err
			}
			return object.GetAttr(t, target, name)
		}))
	}
	return members
}
