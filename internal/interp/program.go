package interp

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/frontend"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/modules/imp"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/report"
	"github.com/gorgon-py/gorgon/internal/syntax"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// program is the main program of a runtime.
type program struct {
	*config.Config
	t       *object.Thread
	globals *object.Dict
}

func runMain(t *object.Thread) int {
	main, ok := object.AsModule(t.Runtime.Modules.GetStr(object.Intern("__main__")).OrNone())
	if !ok {
		return statusOf(t, object.RuntimeError.Errorf("lost the __main__ module"))
	}
	p := program{t.Runtime.Config, t, main.Dict(t)}
	interactive := p.Interactive > 0 || host.IsTerminal(t.Runtime.Host, unix.Stdin)
	if p.Action == config.RunStdin && interactive {
		return statusOf(t, p.startSession())
	}
	err := p.run()
	if p.Inspect == 0 || !interactive {
		return statusOf(t, err)
	}
	if err != nil {
		_ = showUncaught(t, object.AsError(err)) // the prompt opens whatever the hook asks
	}
	return statusOf(t, p.prompt(true))
}

func (p program) run() error {
	switch p.Action {
	case config.RunCommand:
		p.searchFirst("")
		return p.runCommand()
	case config.RunModule:
		if cwd, err := p.t.Runtime.Host.Getwd(); err == nil {
			p.searchFirst(cwd)
		}
		return p.runModule(p.Target, true)
	case config.RunFile:
		return p.runPath(p.absolute(p.Target))
	}
	p.searchFirst("")
	return p.runStdin()
}

// searchFirst puts a folder at the front of sys.path, unless that is unsafe.
func (p program) searchFirst(folder string) {
	if !p.SafePath {
		p.prependToPath(folder)
		*object.ScriptFolder.Get(p.t) = p.absolute(folder)
	}
}

func (p program) prependToPath(entry string) {
	if path, ok := object.AsList(sysAttr(p.t, "path").OrNone()); ok {
		p.t.Acquire(&path.Lock)
		path.LockedSplice(0, 0, []object.Value{oscall.FSDecode(entry).Value()})
		p.t.Release(&path.Lock)
	}
}

func (p program) absolute(path string) string {
	cwd, err := p.t.Runtime.Host.Getwd()
	switch {
	case err != nil || filepath.IsAbs(path):
		return path
	case path == "" || path == ".":
		return cwd
	}
	return strings.TrimSuffix(cwd, "/") + "/" + path
}

func (p program) set(name string, v object.Value) { p.globals.SetStr(p.t, object.Intern(name), v) }

func (p program) compile(source object.Value, filename string) (*object.Code, error) {
	isFile := source.Is(object.BytesType)
	return frontend.Code(p.t, source, frontend.Options{Filename: filename, Mode: syntax.ModeExec, Optimize: -1, Script: isFile})
}

func (p program) execute(code *object.Code) error {
	_, err := vm.Eval(p.t, code, p.globals, p.globals.Value(), nil)
	return err
}

func (p program) runCommand() (err error) {
	source := oscall.FSDecode(p.Target + "\n").Value()
	if !utf8.ValidString(p.Target) { // compiling will say where
		report.Stderr(p.t, "Unable to decode the command from the command line:\n")
	}
	if first := strings.TrimLeft(p.Target, "\n"); strings.HasPrefix(first, " ") || strings.HasPrefix(first, "\t") {
		if source, err = call(p.t, "textwrap", "dedent", source); err != nil {
			return err
		}
	}
	code, err := p.compile(source, "<string>")
	if err != nil {
		return err
	}
	// This lets tracebacks show the command's lines.
	if _, err := call(p.t, "linecache", "_register_code", code.Value(), source, str("<string>")); err != nil {
		return err
	}
	return p.execute(code)
}

func (p program) runModule(name string, setArgv bool) error {
	_, err := call(p.t, "runpy", "_run_module_as_main", oscall.FSDecode(name).Value(), object.Bool(setArgv))
	return err
}

func (p program) runStdin() error {
	var source []byte
	for chunk := make([]byte, 32<<10); ; {
		n, err := oscall.Read(p.t, unix.Stdin, chunk)
		if _, interrupted := err.(*object.Exception); interrupted {
			return err
		}
		if n <= 0 {
			return p.runSource(source, "<stdin>")
		}
		source = append(source, chunk[:n]...)
	}
}

func (p program) runSource(source []byte, filename string) error {
	p.set("__file__", str(filename))
	p.set("__cached__", object.None)
	code, err := p.compile(object.AdoptBytes(source).Value(), filename)
	if err != nil {
		return err
	}
	return p.execute(code)
}

// runPath runs a script, a compiled file, or the __main__ module of a folder or zip file.
func (p program) runPath(path string) error {
	filename := oscall.FSDecode(path)
	data, err := host.ReadFile(p.t.Runtime.Host, path)
	if err == unix.EISDIR || err == unix.ENOTDIR && p.insideZip(path) || isZip(data) {
		p.prependToPath(path)
		return p.runModule("__main__", false)
	}
	if errno, ok := err.(unix.Errno); ok {
		report.Stderr(p.t, fmt.Sprintf("%s: can't open file %s: [Errno %d] %s\n",
			oscall.FSDecode(p.OrigArgv[0]), object.SafeRepr(p.t, filename.Value()), errno, object.Strerror(errno)))
		return object.Raise(p.t, object.SystemExit.Value(), object.Int(statusNoScript))
	}
	real, err := filepath.EvalSymlinks(path)
	if err != nil { // a pipe, for one
		real = path
	}
	p.searchFirst(filepath.Dir(real))
	if strings.HasSuffix(path, ".pyc") || bytes.HasPrefix(data, binary.LittleEndian.AppendUint32(nil, imp.MagicNumber)) {
		return p.runCompiled(filename)
	}
	if _, err := p.setLoader("SourceFileLoader", filename); err != nil {
		return err
	}
	if p.SkipFirstLine {
		_, rest, _ := bytes.Cut(data, []byte("\n"))
		data = append([]byte("\n"), rest...)
	}
	return p.runSource(data, filename.String())
}

func isZip(data []byte) bool { return bytes.Contains(data, []byte("PK\x05\x06")) }

// insideZip reports whether the file that path leads through is a zip file.
func (p program) insideZip(path string) bool {
	data, err := host.ReadFile(p.t.Runtime.Host, filepath.Dir(path))
	if err == unix.ENOTDIR {
		return p.insideZip(filepath.Dir(path))
	}
	return isZip(data)
}

func (p program) setLoader(class string, filename *object.Str) (object.Value, error) {
	loader, err := call(p.t, "_frozen_importlib_external", class, str("__main__"), filename.Value())
	if err == nil {
		p.set("__loader__", loader)
	}
	return loader, err
}

func (p program) runCompiled(filename *object.Str) error {
	p.set("__file__", filename.Value())
	p.set("__cached__", object.None)
	loader, err := p.setLoader("SourcelessFileLoader", filename)
	if err != nil {
		return err
	}
	v, err := object.CallMethod(p.t, loader, object.Intern("get_code"), str("__main__"))
	if err != nil {
		return err
	}
	code, ok := object.AsCode(v)
	if !ok {
		return object.RuntimeError.Errorf("Bad code object in .pyc file")
	}
	return p.execute(code)
}

// startSession opens the prompt when there is no program.
func (p program) startSession() error {
	p.searchFirst("")
	if p.Quiet == 0 {
		report.Stderr(p.t, "Python "+config.Build()+"\nType \"help\" for more information.\n")
	}
	if p.StartupFile != "" {
		source, err := host.ReadFile(p.t.Runtime.Host, p.StartupFile)
		filename := oscall.FSDecode(p.StartupFile)
		if err == nil {
			err = p.runSource(source, filename.String())
		}
		if object.ErrorIs(err, object.SystemExit) {
			return err
		} else if err != nil {
			_ = showUncaught(p.t, object.AsError(object.OSErrorFrom(p.t, err, filename.Value()))) // the prompt opens whatever the hook asks
		}
	}
	return p.prompt(false)
}

func (p program) prompt(afterProgram bool) error {
	_, err := call(p.t, "_prompt", "interact", object.Bool(afterProgram))
	return err
}
