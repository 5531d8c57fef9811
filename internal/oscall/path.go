package oscall

import (
	"math"
	"strings"

	"github.com/gorgon-py/gorgon/internal/codec"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameFSPath = object.Intern("__fspath__")
	nameFileno = object.Intern("fileno")
)

// FSDecode is os.fsdecode. The file system's encoding is always UTF-8.
func FSDecode(name string) *object.Str {
	text, _, _ := codec.DecodeUTF8(name, true, codec.SurrogateEscape)
	return object.NewStr(text)
}

// FSEncode is os.fsencode.
func FSEncode(t *object.Thread, s *object.Str) (string, error) {
	if s.IsASCII() {
		return s.String(), nil
	}
	encoded, err := object.Hooks.Encode(t, s, "utf-8", "surrogateescape")
	if err != nil {
		return "", err
	}
	return encoded.String(), nil
}

func isStrOrBytes(v object.Value) bool {
	_, isBytes := object.AsBytes(v)
	return isBytes || object.IsStr(v)
}

// IsPathLike reports whether FSPath would try v.
func IsPathLike(v object.Value) bool {
	return isStrOrBytes(v) || !v.Type().Lookup(nameFSPath).IsNilOrNone()
}

// FSPath is os.fspath.
func FSPath(t *object.Thread, v object.Value) (object.Value, error) {
	if isStrOrBytes(v) {
		return v, nil
	}
	if !IsPathLike(v) {
		return object.Nil, object.TypeError.Errorf("expected str, bytes or os.PathLike object, not %s", v.Type().ShortName())
	}
	path, err := object.CallSpecial(t, v, nameFSPath)
	if err == nil && !isStrOrBytes(path) {
		err = object.TypeError.Errorf("expected %s.__fspath__() to return str or bytes, not %s", v.Type().ShortName(), path.Type().ShortName())
	}
	return path, err
}

// Encode returns the bytes of a str, bytes or path-like object, which has no NUL.
func Encode(t *object.Thread, v object.Value) (string, error) {
	var p Path
	if err := p.set(t, v); err != nil {
		return "", err
	}
	if strings.IndexByte(p.Name, 0) >= 0 {
		return "", object.ValueError.Errorf("embedded null byte")
	}
	return p.Name, nil
}

// EncodeAll is Encode for the items of an iterable.
func EncodeAll(t *object.Thread, items object.Value) (names []string, err error) {
	err = object.Each(t, items, func(item object.Value) error {
		name, err := Encode(t, item)
		names = append(names, name)
		return err
	})
	return names, err
}

// Encoded is a parameter that takes what Encode does.
type Encoded string

// FromValue implements bind.Converter.
func (e *Encoded) FromValue(t *object.Thread, v object.Value, _ string) error {
	name, err := Encode(t, v)
	*e = Encoded(name)
	return err
}

// Path is a parameter that takes a str, bytes or path-like object.
type Path struct {
	Name   string
	Object object.Value // the str or bytes, for errors
}

func (p *Path) set(t *object.Thread, v object.Value) (err error) {
	if p.Object, err = FSPath(t, v); err != nil {
		return err
	}
	if b, ok := object.AsBytes(p.Object); ok {
		p.Name = b.String()
		return nil
	}
	p.Name, err = FSEncode(t, object.Unchecked[object.Str](p.Object))
	return err
}

// FromValue implements bind.Converter.
func (p *Path) FromValue(t *object.Thread, v object.Value, what string) error {
	return p.convert(t, v, what, "string, bytes or os.PathLike")
}

func (p *Path) convert(t *object.Thread, v object.Value, what, accepted string) error {
	if !IsPathLike(v) {
		function, parameter := splitDescription(what)
		return object.TypeError.Errorf("%s: %s should be %s, not %s", function, parameter, accepted, v.Type().ShortName())
	}
	if err := p.set(t, v); err != nil {
		return err
	}
	if strings.IndexByte(p.Name, 0) >= 0 {
		function, parameter := splitDescription(what)
		return object.ValueError.Errorf("%s: embedded null character in %s", function, parameter)
	}
	return nil
}

// splitDescription takes apart "stat() argument 'path'".
func splitDescription(what string) (function, parameter string) {
	function, rest, _ := strings.Cut(what, "(")
	if _, quoted, ok := strings.Cut(rest, "'"); ok {
		return function, strings.TrimSuffix(quoted, "'")
	}
	return function, "path"
}

// Like returns a name as bytes if p was given as bytes, and else as a str.
func (p *Path) Like(name string) object.Value {
	if _, ok := object.AsBytes(p.Object.OrNone()); ok {
		return object.NewBytesFromString(name).Value()
	}
	return FSDecode(name).Value()
}

// PathOrFD is a parameter that takes what Path does, or a descriptor.
type PathOrFD struct {
	Path
	FD   int
	IsFD bool
}

// FromValue implements bind.Converter.
func (p *PathOrFD) FromValue(t *object.Thread, v object.Value, what string) error {
	return p.convert(t, v, what, "string, bytes, os.PathLike or integer")
}

func (p *PathOrFD) convert(t *object.Thread, v object.Value, what, accepted string) (err error) {
	if isStrOrBytes(v) || !object.HasIndex(v) {
		return p.Path.convert(t, v, what, accepted)
	}
	p.Object, p.IsFD = v, true
	p.FD, err = descriptor(t, v)
	return err
}

// Folder is a PathOrFD that also takes None, for the working directory.
type Folder struct{ PathOrFD }

// FromValue implements bind.Converter.
func (f *Folder) FromValue(t *object.Thread, v object.Value, what string) error {
	if v.IsNone() {
		f.Name, f.Object = ".", v
		return nil
	}
	return f.convert(t, v, what, "string, bytes, os.PathLike, integer or None")
}

// WarnIfBool warns about a bool that stands for a descriptor.
func WarnIfBool(t *object.Thread, v object.Value) error {
	if v.Is(object.BoolType) {
		return object.Warn(t, object.RuntimeWarning, "bool is used as a file descriptor")
	}
	return nil
}

func descriptor(t *object.Thread, v object.Value) (int, error) {
	if err := WarnIfBool(t, v); err != nil {
		return 0, err
	}
	switch fd, err := object.Size(t, v, nil); {
	case fd > math.MaxInt32:
		return 0, object.OverflowError.Errorf("fd is greater than maximum")
	case fd < math.MinInt32:
		return 0, object.OverflowError.Errorf("fd is less than minimum")
	default:
		return fd, err
	}
}

// DirFD is a dir_fd parameter, whose default is None.
type DirFD int

// FromValue implements bind.Converter.
func (d *DirFD) FromValue(t *object.Thread, v object.Value, _ string) error {
	if v.IsNone() {
		*d = host.Cwd
		return nil
	}
	if !object.HasIndex(v) {
		return object.TypeError.Errorf("argument should be integer or None, not %s", v.Type().ShortName())
	}
	fd, err := descriptor(t, v)
	*d = DirFD(fd)
	return err
}

// Value returns d as audit events show it.
func (d DirFD) Value() object.Value {
	if d == host.Cwd {
		return object.Int(-1)
	}
	return object.Int(int(d))
}

// File is a parameter that takes a descriptor, or an object with a fileno method.
type File int

// FromValue implements bind.Converter.
func (f *File) FromValue(t *object.Thread, v object.Value, _ string) error {
	fd, err := Fileno(t, v)
	*f = File(fd)
	return err
}

// Fileno returns the descriptor that v is or has.
func Fileno(t *object.Thread, v object.Value) (int, error) {
	if err := WarnIfBool(t, v); err != nil {
		return 0, err
	}
	if !object.IsInt(v) {
		method, err := object.LookupAttr(t, v, nameFileno)
		if err != nil {
			return 0, err
		} else if method.IsNil() {
			return 0, object.TypeError.Errorf("argument must be an int, or have a fileno() method.")
		}
		if v, err = object.Call(t, method); err != nil {
			return 0, err
		} else if !object.IsInt(v) {
			return 0, object.TypeError.Errorf("fileno() returned a non-integer")
		}
	}
	fd, err := CInt(t, v)
	if fd < 0 {
		return 0, object.ValueError.Errorf("file descriptor cannot be a negative integer (%d)", fd)
	}
	return fd, err
}

// CInt converts an integer that must fit 32 bits.
func CInt(t *object.Thread, v object.Value) (int, error) {
	n, err := object.Size(t, v, nil)
	if n != int(int32(n)) {
		return 0, object.OverflowError.Errorf("Python int too large to convert to C int")
	}
	return n, err
}

// ID is a parameter that takes a user or group ID, or -1.
type ID int

// FromValue implements bind.Converter.
func (id *ID) FromValue(t *object.Thread, v object.Value, what string) error {
	kind := "uid"
	if strings.Contains(what, "gid") || strings.Contains(what, "group") {
		kind = "gid"
	}
	if !object.HasIndex(v) {
		return object.TypeError.Errorf("%s should be integer, not %s", kind, v.Type().ShortName())
	}
	n, err := object.Size(t, v, nil)
	switch {
	case n < -1:
		return object.OverflowError.Errorf("%s is less than minimum", kind)
	case n >= math.MaxUint32:
		return object.OverflowError.Errorf("%s is greater than maximum", kind)
	}
	*id = ID(n)
	return err
}

// GroupIDs converts a sequence of them.
func GroupIDs(t *object.Thread, groups object.Value) (ids []int, err error) {
	if !object.IsSequence(groups) {
		return nil, object.TypeError.Errorf("setgroups argument must be a sequence")
	}
	err = object.Each(t, groups, func(group object.Value) error {
		var id ID
		err := id.FromValue(t, group, "group")
		ids = append(ids, int(id))
		return err
	})
	return ids, err
}

// LocaleEncoding is the encoding of every locale.
const LocaleEncoding = "UTF-8"
