package posix

import (
	"path"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

// os.path takes normpath and splitroot from here. Neither asks the host.
func pathSyntaxMembers() []object.Member {
	return []object.Member{
		bind.F1("_path_normpath(path)", normalizePath).Doc("Normalize a path, eliminating double slashes, etc."),
		bind.F1("_path_splitroot_ex(p)", splitRoot).Doc("Split a path into its drive, root and tail."),
	}
}

// spelling is a path as a str or bytes.
type spelling struct {
	object object.Value
	text   string
}

func spellingOf(t *object.Thread, function string, v object.Value) (s spelling, err error) {
	if s.object = v; !object.IsStr(v) {
		if !v.IsA(object.BytesType) && !oscall.IsPathLike(v) {
			return s, object.TypeError.Errorf("%s: path should be string, bytes or os.PathLike, not %s", function, v.Type().ShortName())
		} else if s.object, err = oscall.FSPath(t, v); err != nil {
			return s, err
		}
	}
	if str, ok := object.AsStr(s.object); ok {
		s.text = str.String()
	} else {
		s.text = object.Unchecked[object.Bytes](s.object).String()
	}
	return s, nil
}

// like returns text as the kind of object that s is.
func (s spelling) like(text string) object.Value {
	switch {
	case text == s.text && (s.object.Is(object.StrType) || s.object.Is(object.BytesType)):
		return s.object
	case object.IsStr(s.object):
		return object.NewStr(text).Value()
	}
	return object.NewBytesFromString(text).Value()
}

// root returns the leading slash, or two if there are exactly two, which POSIX leaves to the system.
func (s spelling) root() string {
	if strings.HasPrefix(s.text, "//") && !strings.HasPrefix(s.text, "///") {
		return "//"
	} else if strings.HasPrefix(s.text, "/") {
		return "/"
	}
	return ""
}

func normalizePath(t *object.Thread, v object.Value) (object.Value, error) {
	s, err := spellingOf(t, "_path_normpath", v)
	if err != nil {
		return object.Nil, err
	}
	clean := path.Clean(s.text)
	if s.root() == "//" {
		clean = "/" + clean
	}
	return s.like(clean), nil
}

func splitRoot(t *object.Thread, v object.Value) (object.Value, error) {
	s, err := spellingOf(t, "_path_splitroot_ex", v)
	if err != nil {
		return object.Nil, err
	}
	root := s.root()
	return object.NewTuple(s.like(""), s.like(root), s.like(s.text[len(root):])).Value(), nil
}
