package sys

import (
	"io/fs"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/stdlib"
)

// absentModules belong to the standard library wherever they exist, and tools that sort imports want to know.
const absentModules = `_curses _curses_panel _dbm _frozen_importlib _frozen_importlib_external _gdbm _interpchannels _overlapped
	_remote_debugging _scproxy _tkinter _uuid _winapi _wmi idlelib msvcrt nt turtledemo winreg winsound`

func addModuleNames(t *object.Thread, m *object.Module) error {
	builtin := object.StrTuple(object.BuiltinModuleNames()...)
	library, err := stdlib.Open()
	if err != nil {
		return err
	}
	entries, err := fs.ReadDir(library, ".")
	if err != nil {
		return err
	}
	names := append(make([]object.Value, 0, 2*len(entries)), builtin.Items()...)
	for name := range strings.FieldsSeq(absentModules) {
		names = append(names, str(name))
	}
	for _, entry := range entries {
		if name := strings.TrimSuffix(entry.Name(), ".py"); !strings.ContainsAny(name, ".-") && !strings.HasSuffix(name, "hello__") {
			names = append(names, str(name))
		}
	}
	all, err := object.NewFrozenSet(t, names)
	if err == nil {
		m.Add(t, bind.Const("builtin_module_names", builtin), bind.Const("stdlib_module_names", all))
	}
	return err
}
