package alias

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameOrigin   = object.Intern("__origin__")
	nameArgs     = object.Intern("__args__")
	nameQualName = object.Intern("__qualname__")
	nameModule   = object.Intern("__module__")
)

// typeRepr shows v as it is written in a type expression.
func typeRepr(t *thread, v value) (string, error) {
	switch v {
	case object.Ellipsis:
		return "...", nil
	case object.NoneType.Value():
		return "None", nil
	}
	names, err := qualifiedName(t, v)
	if err != nil {
		return "", err
	}
	if names == nil {
		return textOf(object.Repr(t, v))
	}
	return joinReprs(t, names, ".", func(t *thread, name value) (string, error) { return textOf(object.StrOf(t, name)) })
}

func textOf(s *object.Str, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return s.String(), nil
}

// qualifiedName returns the parts of v's name, or nil unless v is named like a
// class and is no alias of one.
func qualifiedName(t *thread, v value) ([]value, error) {
	if alias, err := lookupBoth(t, v, nameOrigin, nameArgs); err != nil || alias != nil {
		return nil, err
	}
	names, err := lookupBoth(t, v, nameModule, nameQualName)
	if names == nil || names[0].IsNone() {
		return nil, err
	}
	if module, ok := object.AsStr(names[0]); ok && module.String() == "builtins" {
		return names[1:], nil
	}
	return names, nil
}

// lookupBoth returns two attributes of v, or nil if it lacks either.
func lookupBoth(t *thread, v value, first, second *object.Str) ([]value, error) {
	a, err := object.LookupAttr(t, v, first)
	if err != nil || a.IsNil() {
		return nil, err
	}
	b, err := object.LookupAttr(t, v, second)
	if err != nil || b.IsNil() {
		return nil, err
	}
	return []value{a, b}, nil
}

func joinReprs(t *thread, items []value, separator string, show func(*thread, value) (string, error)) (string, error) {
	parts := make([]string, len(items))
	for i, item := range items {
		var err error
		if parts[i], err = show(t, item); err != nil {
			return "", err
		}
	}
	return strings.Join(parts, separator), nil
}
