package imp

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Bootstrap starts the import system of a runtime that has only sys and builtins.
func Bootstrap(t *object.Thread, sys *object.Module) error {
	const name = "_frozen_importlib"
	if t.Runtime.Config.Verbose > 0 {
		sys.Set(t, "stderr", earlyStderr(t))
	}
	code, err := frozenCode(t, name)
	if err != nil {
		return err
	}
	importlib := object.NewModule(t, name)
	importlib.Set(t, "__origname__", object.NewStr(frozen[name]).Value())
	importlib.Set(t, "__builtins__", t.Runtime.Builtins.Value())
	t.Runtime.Modules.SetStr(t, object.Intern(name), importlib.Value())
	states.Get(t).importlib = importlib
	if _, err := vm.Eval(t, code, importlib.Dict(t), importlib.Dict(t).Value(), nil); err != nil {
		return err
	}
	imp, err := object.NewBuiltinModule(t, "_imp")
	if err != nil {
		return err
	}
	t.Runtime.Modules.SetStr(t, object.Intern("_imp"), imp.Value())
	if _, err := callImportlib(t, object.Intern("_install"), sys.Value(), imp.Value()); err != nil {
		return err
	}
	if _, err := callImportlib(t, object.Intern("_install_external_importers")); err != nil {
		return err
	}
	_, err = object.Import(t, "_library_importer")
	return err
}

func callImportlib(t *object.Thread, function *object.Str, args ...object.Value) (object.Value, error) {
	return object.CallMethod(t, states.Get(t).importlib.Value(), function, args...)
}

func frozenCode(t *object.Thread, name string) (*object.Code, error) {
	return libraries.Get(t).code(t, strings.ReplaceAll(frozen[name], ".", "/")+".py", frozenFilename(name))
}

func frozenFilename(name string) string { return "<frozen " + frozen[name] + ">" }

// earlyTypes are those whose namespaces start-up comes to need once importlib is running.
var earlyTypes = []*object.Type{
	object.TupleType, object.BytesType, object.IntType, object.SetType, object.FrozenSetType, object.CodeType,
	object.ByteArrayType, object.RangeType, object.MappingProxyType, object.OSError,
}

// Anticipate has another core prepare the import system, and then the library's modules with the names.
func Anticipate(t *object.Thread, names ...string) {
	l := libraries.Get(t)
	if l.ready(t) != nil || l.scout == nil {
		return
	}
	l.scout.send(func() {
		l.scout.visit(frozenFilename("_frozen_importlib"))
		l.scout.visit(frozenFilename("_frozen_importlib_external"))
		for _, typ := range earlyTypes {
			typ.Dict()
		}
		l.scout.visit(frozenFilename("_library_importer"))
		for _, name := range names {
			l.scout.visitModule(l.scout.root, name)
		}
	})
}

// earlyStderr takes importlib's messages until the standard streams are open.
func earlyStderr(t *object.Thread) object.Value {
	stream := object.NewNamespace(t)
	write := bind.F1("write(text, /)", func(t *object.Thread, text *object.Str) (object.Value, error) {
		_, _ = oscall.Write(t, unix.Stderr, []byte(text.String())) // it may be closed
		return object.None, nil
	})
	object.SetOwnAttr(t, stream, object.Intern("write"), write.Function())
	return stream
}
