package builtins

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/text"
)

var (
	nameEditLine = object.Intern("_edit_line")
	nameFlush    = object.Intern("flush")
	nameReadline = object.Intern("readline")
	nameStderr   = object.Intern("stderr")
	nameStdin    = object.Intern("stdin")
	nameStdout   = object.Intern("stdout")
	nameWrite    = object.Intern("write")
)

func consoleMembers() []object.Member {
	return []object.Member{
		bind.F5(`print(*args, sep=' ', end='\n', file=None, flush=False)`, printValues).Doc("Write the values to a stream, by default sys.stdout."),
		bind.F1("input(prompt='', /)", input).Doc("Read a line from sys.stdin and return it without its newline."),
	}
}

func init() {
	for n := 1; n <= object.MaxDirect; n++ {
		ops.AddQuickCall("builtins.print", n, func(t *object.Thread, w, x, y, z object.Value) (object.Value, error) {
			return printItems(t, []object.Value{w, x, y, z}[:n], object.None, object.None, object.None, false)
		})
	}
}

func printValues(t *object.Thread, values *object.Tuple, sep, end, file object.Value, flush bool) (object.Value, error) {
	return printItems(t, values.Items(), sep, end, file, flush)
}

func printItems(t *object.Thread, values []object.Value, sep, end, file object.Value, flush bool) (_ object.Value, err error) {
	if file.IsNone() {
		if file, err = fromSys(t, nameStdout); err != nil || file.IsNone() {
			return object.None, err
		}
	}
	held := t.Push(1) // showing a value could replace sys.stdout
	defer t.Pop(held)
	held[0] = file
	if sep, err = punctuation("sep", sep, ' '); err != nil {
		return object.Nil, err
	}
	if end, err = punctuation("end", end, '\n'); err == nil && isBuiltInStream(file) {
		if line := plainLine(t, values, sep, end); line != nil {
			values, end = nil, line.Value()
		}
	}
	for i := 0; err == nil && i < len(values); i++ {
		if i > 0 {
			err = write(t, file, sep)
		}
		if err == nil {
			err = write(t, file, values[i])
		}
	}
	if err == nil {
		err = write(t, file, end)
	}
	if err == nil && flush {
		_, err = object.CallMethod(t, file, nameFlush)
	}
	return object.None, err
}

// isBuiltInStream reports whether no Python code can tell how many writes to file a text takes.
func isBuiltInStream(file object.Value) bool {
	typ := file.Type()
	return !typ.Has(object.Heap) && (typ.Name() == "_io.TextIOWrapper" || typ.Name() == "_io.StringIO") && object.OwnAttr(file, nameWrite).IsNil()
}

// plainLine returns all that print is to write, if that is short and only numbers and ASCII, or else nil.
func plainLine(t *object.Thread, values []object.Value, sep, end object.Value) *object.Str {
	const longest = 256
	line := make([]byte, 0, longest)
	add := func(v object.Value) bool {
		if s, ok := object.ExactStr(v); ok && s.IsASCII() && len(line)+s.Len() <= longest {
			line = append(line, s.String()...)
		} else if v.IsObject() {
			return false
		} else {
			line, _ = object.AppendFormat(t, line, v, "")
		}
		return true
	}
	for i, v := range values {
		if i > 0 && !add(sep) || !add(v) {
			return nil
		}
	}
	if !add(end) {
		return nil
	}
	return object.NewStrLen(text.View(line), len(line))
}

func punctuation(name string, v object.Value, usual rune) (object.Value, error) {
	if v.IsNone() {
		return object.Char(usual).Value(), nil
	}
	if !object.IsStr(v) {
		return object.Nil, object.TypeError.Errorf("%s must be None or a string, not %s", name, v.TypeName())
	}
	return v, nil
}

func write(t *object.Thread, file, v object.Value) error {
	text, err := object.StrOf(t, v)
	if err == nil {
		_, err = object.CallMethod(t, file, nameWrite, text.Value())
	}
	return err
}

func input(t *object.Thread, prompt object.Value) (object.Value, error) {
	streams := t.Push(3) // showing the prompt could replace them in sys
	defer t.Pop(streams)
	for i, name := range [...]*object.Str{nameStdin, nameStdout, nameStderr} {
		if streams[i] = t.Runtime.Sys.GetStr(name); streams[i].IsNilOrNone() {
			return object.Nil, object.RuntimeError.Errorf("lost sys.%s", name)
		}
	}
	stdin, stdout, stderr := streams[0], streams[1], streams[2]
	if err := object.Hooks.Audit(t, "builtins.input", prompt); err != nil {
		return object.Nil, err
	}
	// A stream that cannot be flushed is no reason not to read.
	_, _ = object.CallMethod(t, stderr, nameFlush)
	if line, err := editedLine(t, prompt); err != nil || !line.IsNone() {
		return line, err
	}
	if err := write(t, stdout, prompt); err != nil {
		return object.Nil, err
	}
	_, _ = object.CallMethod(t, stdout, nameFlush)
	line, err := object.CallMethod(t, stdin, nameReadline)
	if err != nil {
		return object.Nil, err
	}
	return withoutNewline(line)
}

// editedLine reads a line with the readline module, if that has been imported and has a terminal. Otherwise it returns None.
func editedLine(t *object.Thread, prompt object.Value) (object.Value, error) {
	module, ok := object.AsModule(t.Runtime.Modules.GetStr(nameReadline).OrNone())
	if !ok {
		return object.None, nil
	}
	edit := module.Dict(t).GetStr(nameEditLine)
	if edit.IsNilOrNone() {
		return object.None, nil
	}
	return object.Call(t, edit, prompt)
}

func withoutNewline(line object.Value) (object.Value, error) {
	if s, ok := object.AsStr(line); ok && s.Len() > 0 {
		return object.NewStr(strings.TrimSuffix(s.String(), "\n")).Value(), nil
	}
	if b, ok := object.AsBytes(line); ok && b.Len() > 0 {
		return object.NewBytesFromString(strings.TrimSuffix(b.String(), "\n")).Value(), nil
	}
	if object.IsStr(line) || line.IsA(object.BytesType) {
		return object.Nil, object.EOFError.Errorf("EOF when reading a line")
	}
	return object.Nil, object.TypeError.Errorf("object.readline() returned non-string")
}
