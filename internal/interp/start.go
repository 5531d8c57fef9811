package interp

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/modules/imp"
	"github.com/gorgon-py/gorgon/internal/modules/signal"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/signals"
)

func start(t *object.Thread, table *signals.Table) error {
	c := t.Runtime.Config
	t.Runtime.MaxStrDigits.Store(c.IntMaxStrDigits)
	imp.Anticipate(t, "encodings", "site")
	for _, step := range []struct {
		wanted bool
		run    func(*object.Thread) error
	}{
		{true, addCoreModules},
		{true, startImports},
		{true, importing("encodings")},
		{table != nil, func(t *object.Thread) error { return signal.Install(t, table) }},
		{true, openStreams},
		{c.FaultHandler, enableFaultHandler},
		{c.TracemallocFrames > 0, startTracemalloc},
		{true, addMainModule},
		{len(c.WarnOptions) > 0, importing("warnings")},
		{!c.NoSite, importing("site")},
	} {
		if !step.wanted {
			continue
		}
		if err := step.run(t); err != nil {
			return err
		}
	}
	imp.NoteUsage(t)
	return nil
}

func importing(name string) func(*object.Thread) error {
	return func(t *object.Thread) error {
		_, err := object.Import(t, name)
		return err
	}
}

func startImports(t *object.Thread) error {
	sys, _ := object.AsModule(t.Runtime.Modules.GetStr(object.Intern("sys")))
	return imp.Bootstrap(t, sys)
}

func addCoreModules(t *object.Thread) error {
	builtins, err := object.NewBuiltinModule(t, "builtins")
	if err != nil {
		return err
	}
	sys, err := object.NewBuiltinModule(t, "sys")
	if err != nil {
		return err
	}
	t.Runtime.Modules.SetStr(t, object.Intern("sys"), sys.Value())
	t.Runtime.Modules.SetStr(t, object.Intern("builtins"), builtins.Value())
	return nil
}

func enableFaultHandler(t *object.Thread) error {
	_, err := call(t, "faulthandler", "enable", object.Int(unix.Stderr))
	return err
}

func startTracemalloc(t *object.Thread) error {
	_, err := call(t, "_tracemalloc", "start", object.Int(t.Runtime.Config.TracemallocFrames))
	return err
}

func addMainModule(t *object.Thread) error {
	loader, err := object.ImportFrom(t, "_frozen_importlib", "BuiltinImporter")
	if err != nil {
		return err
	}
	main := object.NewModule(t, "__main__")
	main.Set(t, "__loader__", loader)
	main.Set(t, "__builtins__", t.Runtime.Modules.GetStr(object.Intern("builtins")))
	t.Runtime.Modules.SetStr(t, object.Intern("__main__"), main.Value())
	return nil
}

// openStreams needs no import system, unless the settings name an encoding.
func openStreams(t *object.Thread) error {
	io, ok := object.AsModule(t.Runtime.Modules.GetStr(object.Intern("_io")).OrNone())
	if !ok {
		var err error
		if io, err = object.NewBuiltinModule(t, "_io"); err != nil {
			return err
		}
		t.Runtime.Modules.SetStr(t, object.Intern("_io"), io.Value())
	}
	t.Runtime.Builtins.SetStr(t, object.Intern("open"), io.Dict(t).GetStr(object.Intern("open")))
	encoding, err := streamEncoding(t)
	if err != nil {
		return err
	}
	for fd, name := range []string{"stdin", "stdout", "stderr"} {
		stream, err := openStream(t, io.Value(), fd, name, encoding)
		if err != nil {
			return err
		}
		setSysAttr(t, name, stream)
		setSysAttr(t, "__"+name+"__", stream)
	}
	return nil
}

func streamEncoding(t *object.Thread) (object.Value, error) {
	if t.Runtime.Config.IOEncoding == "" {
		return str("utf-8"), nil
	}
	codec, err := call(t, "_codecs", "lookup", oscall.FSDecode(t.Runtime.Config.IOEncoding).Value())
	if err != nil {
		return object.Nil, err
	}
	return object.GetAttr(t, codec, object.Intern("name"))
}

// openStream returns a standard stream, or None if its descriptor is closed.
func openStream(t *object.Thread, io object.Value, fd int, name string, encoding object.Value) (object.Value, error) {
	c, h := t.Runtime.Config, t.Runtime.Host
	if _, err := h.Fcntl(fd, unix.F_GETFD, 0); err != nil {
		return object.None, nil
	}
	mode, errors := "w", c.IOErrors
	switch {
	case fd == unix.Stderr:
		errors = "backslashreplace"
	case errors == "":
		errors = "strict"
	}
	if fd == unix.Stdin {
		mode = "r"
	}
	buffer, err := openBinary(t, io, fd, name, mode, !c.Unbuffered || fd == unix.Stdin)
	if err != nil {
		return object.Nil, err
	}
	byLine := !c.Unbuffered && (fd == unix.Stderr || host.IsTerminal(h, fd))
	stream, err := object.CallMethod(t, io, object.Intern("TextIOWrapper"), buffer, encoding, oscall.FSDecode(errors).Value(), str("\n"), object.Bool(byLine), object.Bool(c.Unbuffered))
	if err != nil {
		return object.Nil, err
	}
	return stream, object.SetAttr(t, stream, object.Intern("mode"), str(mode))
}

func openBinary(t *object.Thread, io object.Value, fd int, name, mode string, buffered bool) (object.Value, error) {
	buffering, none := 0, object.None
	if buffered {
		buffering = -1
	}
	file, err := object.CallMethod(t, io, object.Intern("open"), object.Int(fd), str(mode+"b"), object.Int(buffering), none, none, none, object.False)
	raw := file
	if err == nil && buffered {
		raw, err = object.GetAttr(t, file, object.Intern("raw"))
	}
	if err != nil {
		return object.Nil, err
	}
	return file, object.SetAttr(t, raw, object.Intern("name"), str("<"+name+">"))
}
