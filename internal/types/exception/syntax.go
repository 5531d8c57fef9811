package exception

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

func init() { define(object.SyntaxError, syntaxErrorStr, initializer(initSyntaxError)) }

// locationFields are the items of SyntaxError's second argument.
var locationFields = [...]string{"filename", "lineno", "offset", "text", "end_lineno", "end_offset", "_metadata"}

func initSyntaxError(t *object.Thread, e *object.Exception, args []object.Value) error {
	if len(args) > 0 {
		e.Set("msg", args[0])
	}
	if len(args) != 2 {
		return nil
	}
	location, err := object.ToTuple(t, args[1])
	if err != nil {
		return err
	}
	switch n := location.Len(); {
	case n < 4:
		return object.TypeError.Errorf("function takes at least 4 arguments (%d given)", n)
	case n > len(locationFields):
		return object.TypeError.Errorf("function takes at most %d arguments (%d given)", len(locationFields), n)
	case n == 5:
		return object.TypeError.Errorf("end_offset must be provided when end_lineno is provided")
	}
	for i, name := range locationFields {
		e.Set(name, location.Get(i))
	}
	return nil
}

func syntaxErrorStr(t *object.Thread, v object.Value) (object.Value, error) {
	e := asException(v)
	var where []string
	if path, ok := object.AsStr(e.Get("filename").OrNone()); ok {
		where = append(where, path.String()[strings.LastIndexByte(path.String(), '/')+1:])
	}
	if line := e.Get("lineno").OrNone(); line.Is(object.IntType) {
		where = append(where, "line "+object.BigOf(line).String())
	}
	if where == nil {
		return object.Sprintf(t, "%s", e.Get("msg").OrNone())
	}
	return object.Sprintf(t, "%s (%s)", e.Get("msg").OrNone(), strings.Join(where, ", "))
}
