package object

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"unicode"
	"unsafe"
)

// Exception is an instance of BaseException. It is the only kind of error that
// may reach Python code. A Field that has no value is Nil.
type Exception struct {
	Header
	// args is a tuple, or Nil for none, or a lone argument until somebody asks for the tuple.
	args                      Field
	Traceback, Context, Cause Field
	SuppressContext           Word
	// Fresh is 1 until the VM first sees the exception and sets its Context.
	Fresh Word
	// fields holds the attributes that the built-in class declares.
	fields Ref[Field]
}

// Traceback is an entry of a traceback.
type Traceback struct {
	Header
	Next  Ref[Traceback]
	Frame Value
	Lasti int
	// Line is -1 if it is to be derived from Lasti.
	Line int
}

// AllocException is BaseException.__new__. t may be nil for a static class.
func AllocException(t *Thread, cls *Type, args []Value) *Exception {
	// One block holds the prefix, the struct, its fields and its attributes. None of its plain words can pass for a pointer.
	const words = (prefixSize + int(unsafe.Sizeof(Exception{}))) / int(wordSize)
	fields := len(cls.layout.fields)
	shape := cls.inline.Load()
	if shape == nil {
		shape = &cls.root
	}
	block := allocWords(words + fields + shape.room)
	e := (*Exception)(unsafe.Add(block, prefixSize))
	if cls.initPrefixed(t, e.Value()); fields > 0 {
		e.fields = RefOf(fieldAt(block, words))
	}
	if len(args) > 0 {
		e.SetArgs(args)
	}
	if cls.Has(Heap) {
		e.Value().SetShape(shape)
		cls.watch(t, e.Value())
	}
	return e
}

// SetArgs sets e.args. It keeps the tuple that e has, if that will do.
func (e *Exception) SetArgs(args []Value) {
	if len(args) == 1 && !args[0].hasKind(kindTuple) {
		e.args.Store(args[0])
	} else if old, ok := AsTuple(e.args.Load().OrNone()); !ok || !slices.Equal(old.Items(), args) {
		e.args.Store(NewTuple(args...).Value())
	}
}

// SetArgTuple is SetArgs for a tuple that exists.
func (e *Exception) SetArgTuple(args *Tuple) { e.args.Store(args.Value()) }

// OnlyArg returns e's argument if it has exactly one, or Nil.
func (e *Exception) OnlyArg() Value {
	args := e.args.Load()
	if args.IsNil() || !args.hasKind(kindTuple) {
		return args
	} else if tuple := (*Tuple)(args.p); tuple.Len() == 1 {
		return tuple.At(0)
	}
	return Nil
}

// onlyStoresArgs reports whether calling the exception class amounts to AllocException.
func (typ *Type) onlyStoresArgs() bool {
	return typ.layout == BaseException.layout && typ.Lookup(nameInit) == plainMethods().init && typ.Lookup(nameNew) == plainMethods().new
}

type constructors struct{ init, new Value }

var baseConstructors Ref[constructors]

// plainMethods returns BaseException's __init__ and __new__.
func plainMethods() *constructors {
	if baseConstructors.Load() == nil {
		baseConstructors.Store(&constructors{BaseException.Lookup(nameInit), BaseException.Lookup(nameNew)})
	}
	return baseConstructors.Load()
}

// NewException makes an instance of cls without calling __new__ or __init__.
// Unless cls is built in, use Raise.
func NewException(cls *Type, args ...Value) *Exception {
	e := AllocException(nil, cls, args)
	e.Fresh = WordOf(1)
	if len(args) > 0 {
		for _, name := range cls.layout.fields {
			if name == "msg" || name == "value" || name == "code" {
				e.Set(name, args[0])
			}
		}
	}
	return e
}

// Errorf returns an instance of the exception class typ with a formatted
// message. Like NewException, it runs no Python code.
func (typ *Type) Errorf(format string, args ...any) error {
	message, simple, _ := appendMessage(nil, make([]byte, 0, 128), format, args) // only a Value can fail
	if !simple {
		return NewException(typ, NewStr(fmt.Sprintf(format, args...)).Value())
	}
	return NewException(typ, NewStrFromBytes(message).Value())
}

// Raise calls the exception class cls, and returns the instance or the call's own error.
func Raise(t *Thread, cls Value, args ...Value) error {
	v, err := Call(t, cls, args...)
	if err != nil {
		return err
	}
	e, ok := AsException(v)
	if !ok {
		return TypeError.Errorf("calling %s should have returned an instance of BaseException, not %s", SafeRepr(t, cls), v.TypeName())
	}
	e.Fresh.Store(1)
	return e
}

// KeyErrorFor returns KeyError(key).
func KeyErrorFor(key Value) error { return NewException(KeyError, key) }

// OSErrorFrom converts an error of the host, with up to two file names. A Python
// exception passes through.
func OSErrorFrom(t *Thread, err error, filenames ...Value) error {
	if _, ok := err.(*Exception); ok {
		return err
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return OSError.Errorf("%s", err)
	}
	args := append(make([]Value, 0, 5), Int(int(errno)), errnoText(errno).Value())
	if len(filenames) > 0 {
		args = append(args, filenames[0])
	}
	if len(filenames) > 1 {
		args = append(args, None, filenames[1])
	}
	return Raise(t, OSError.Value(), args...)
}

var errnoTexts [256]Ref[Str]

func errnoText(errno syscall.Errno) *Str {
	if errno >= syscall.Errno(len(errnoTexts)) {
		return NewStr(Strerror(errno))
	} else if errnoTexts[errno].Load() == nil {
		errnoTexts[errno].Store(NewStr(Strerror(errno)))
	}
	return errnoTexts[errno].Load()
}

// Strerror returns the C library's text for errno, which Go has in lower case.
func Strerror(errno syscall.Errno) string {
	message := errno.Error()
	if errno == 0 {
		return "Success"
	} else if strings.HasPrefix(message, "errno ") {
		return fmt.Sprintf("Unknown error %d", int(errno))
	}
	return string(unicode.ToUpper(rune(message[0]))) + message[1:]
}

// AsException returns v if it is an exception.
func AsException(v Value) (*Exception, bool) {
	if v.hasKind(kindException) {
		return (*Exception)(v.p), true
	}
	return nil, false
}

// AsExceptionClass returns v if it is a subclass of BaseException.
func AsExceptionClass(v Value) (*Type, bool) {
	typ, ok := AsType(v)
	return typ, ok && typ.root.kind == kindException
}

// AsError returns err as an exception. Any other error is a fault in a
// built-in, and becomes a SystemError.
func AsError(err error) *Exception {
	if e, ok := err.(*Exception); ok {
		return e
	}
	return NewException(SystemError, NewStr(err.Error()).Value())
}

// ErrorIs reports whether err, which may be nil, is an instance of the exception class.
func ErrorIs(err error, cls *Type) bool {
	e, ok := err.(*Exception)
	return ok && e.Type().IsSubtype(cls)
}

// Chain makes cause the __cause__ and __context__ of err, as `raise err from cause` in a handler does.
func Chain(err, cause error) error {
	e := AsError(WithContext(err, cause))
	e.Cause.Store(AsError(cause).Value())
	e.SuppressContext.Store(1)
	return e
}

// WithContext makes context, which may be nil, the __context__ of err.
func WithContext(err, context error) error {
	if context != nil {
		AsError(err).SetContext(AsError(context))
	}
	return err
}

// SetContext sets __context__ as raising e while handling context does, cutting
// any cycle that this would make.
func (e *Exception) SetContext(context *Exception) {
	e.Fresh.Store(0)
	if e == context {
		return
	}
	// The slow pointer ends the walk if the chain has a cycle of its own.
	slow := context
	for link, step := context, 0; ; step++ {
		next := (*Exception)(link.Context.Load().p)
		if next == e {
			link.Context.Store(Nil)
		}
		if next == nil || next == e || next == slow {
			break
		}
		if link = next; step&1 == 1 {
			if slow = (*Exception)(slow.Context.Load().p); slow == nil {
				break
			}
		}
	}
	e.Context.Store(context.Value())
}

// AddNote adds a line to err's __notes__, and returns err.
func AddNote(t *Thread, err error, format string, args ...any) error {
	if _, failure := CallMethod(t, AsError(err).Value(), Intern("add_note"), NewStr(fmt.Sprintf(format, args...)).Value()); failure != nil {
		return WithContext(failure, err)
	}
	return err
}

// Error describes e without running Python code.
func (e *Exception) Error() string {
	if args := e.ArgTuple(); args.Len() > 0 {
		if message, ok := AsStr(args.At(0)); ok {
			return e.Type().Name() + ": " + message.s
		}
	}
	return e.Type().Name()
}

// State returns e's __dict__, or nil if it has never had an attribute.
func (e *Exception) State(t *Thread) *Dict {
	if len(e.Value().Shape().names) > 0 {
		return InstanceDict(t, e.Value())
	}
	return ExistingDict(e.Value())
}

// ArgTuple returns e.args.
func (e *Exception) ArgTuple() *Tuple {
	switch args := e.args.Load(); {
	case args.IsNil():
		return EmptyTuple
	case args.hasKind(kindTuple):
		return (*Tuple)(args.p)
	default:
		tuple := NewTuple(args)
		e.args.CompareAndSwap(args, tuple.Value())
		return tuple
	}
}

// Field returns the attribute that e's built-in class declares under name, such as "errno".
func (e *Exception) Field(name string) *Field {
	names := e.Type().layout.fields
	i := slices.Index(names, name)
	if i < 0 {
		panic(e.Type().Name() + " has no field " + name)
	}
	if e.fields.Load() == nil { // it came from Alloc
		e.fields.CompareAndSwap(nil, (*Field)(allocWords(len(names))))
	}
	return fieldAt(unsafe.Pointer(e.fields.Load()), i)
}

// Get returns the value of e.Field(name), or Nil.
func (e *Exception) Get(name string) Value { return e.Field(name).Load() }

// Set stores v in e.Field(name).
func (e *Exception) Set(name string, v Value) { e.Field(name).Store(v) }

// StopValue returns the value of err if it is a StopIteration.
func StopValue(err error) (Value, bool) {
	if !ErrorIs(err, StopIteration) {
		return Nil, false
	}
	if e := AsError(err); e.Type().layout.extends(StopIteration.layout) {
		return e.Get("value").OrNone(), true
	}
	return None, true
}

// NewExceptionType declares a static exception class, with the names of the
// attributes that it adds. Call it only to initialize a package variable.
func NewExceptionType(name string, base *Type, fields ...string) *Type {
	typ := NewType[Exception](name, base, Subclassable)
	if len(fields) > 0 {
		extended := *base.layout
		extended.fields = slices.Concat(base.layout.fields, fields)
		typ.layout = extended.extending(base.layout)
	}
	return typ
}

// AlsoDerivingFrom gives a static exception class a second base, which adds no attributes.
func (typ *Type) AlsoDerivingFrom(second *Type) *Type {
	a := typ.ancestry.Load()
	a.bases = append(a.bases, second)
	own := slices.DeleteFunc(a.mro, second.IsSubtype)
	a.mro = append(own, second.MRO()...)
	return typ
}

// ExceptionFields returns the attributes that a built-in exception class adds to its base's.
func (typ *Type) ExceptionFields() []string { return typ.layout.fields[len(typ.Base().layout.fields):] }
