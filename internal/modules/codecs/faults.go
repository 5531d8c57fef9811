package codecs

import (
	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/object"
)

// faultClasses holds the exception class of each codec.Direction.
var faultClasses = [...]*object.Type{object.UnicodeEncodeError, object.UnicodeDecodeError, object.UnicodeTranslateError}

// raise turns the error of a codec into an exception.
func raise(err error) error {
	switch failure := err.(type) {
	case *codec.Fault:
		return exceptionOf(failure)
	case codec.EscapeError:
		return object.ValueError.Errorf("%s", failure)
	}
	return err
}

func exceptionOf(f *codec.Fault) *object.Exception {
	var input object.Value
	if f.Direction == codec.Decoding {
		input = object.NewBytesFromString(f.Input).Value()
	} else {
		input = object.NewStr(f.Input).Value()
	}
	name := object.NewStr(f.Codec).Value()
	e := object.NewException(faultClasses[f.Direction], name, input, object.Int(f.Start), object.Int(f.End), object.NewStr(f.Reason).Value())
	e.Set("encoding", name)
	e.Set("object", input)
	locate(e, f)
	return e
}

// locate points e at the fault.
func locate(e *object.Exception, f *codec.Fault) {
	e.Set("start", object.Int(f.Start))
	e.Set("end", object.Int(f.End))
	e.Set("reason", object.NewStr(f.Reason).Value())
}

// faultOf reads an exception that Python code may have altered. Its positions are clipped to the input.
func faultOf(t *object.Thread, e *object.Exception, direction codec.Direction) (f *codec.Fault, err error) {
	f = &codec.Fault{Direction: direction}
	if name, ok := object.AsStr(e.Get("encoding").OrNone()); ok {
		f.Codec = name.String()
	}
	if direction == codec.Decoding {
		if f.Input, err = bytesAttribute(e); err != nil {
			return nil, err
		}
		err = readPositions(t, e, f, len(f.Input))
		f.Rest = f.Input[f.Start:]
		return f, err
	}
	input := e.Get("object")
	s, ok := object.AsStr(input.OrNone())
	if !ok {
		return nil, badObjectAttribute(input, "string")
	}
	err = readPositions(t, e, f, s.Len())
	f.Input, f.Rest = s.String(), s.String()[s.Offset(f.Start):]
	return f, err
}

func readPositions(t *object.Thread, e *object.Exception, f *codec.Fault, length int) error {
	start, err := object.SliceIndex(t, e.Get("start"), 0)
	if err != nil {
		return err
	}
	end, err := object.SliceIndex(t, e.Get("end"), 0)
	f.Start, f.End = max(min(start, length-1), 0), min(max(end, 1), length)
	return err
}

func bytesAttribute(e *object.Exception) (string, error) {
	input := e.Get("object")
	if b, ok := object.AsBytes(input.OrNone()); ok {
		return b.String(), nil
	}
	return "", badObjectAttribute(input, "bytes")
}

func badObjectAttribute(v object.Value, want string) error {
	if v.IsNil() {
		return object.TypeError.Errorf("UnicodeError 'object' attribute is not set")
	}
	return object.TypeError.Errorf("UnicodeError 'object' attribute must be a %s", want)
}
