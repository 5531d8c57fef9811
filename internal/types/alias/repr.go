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
	shown, err := qualifiedName(t, v)
	if err == nil && shown.IsNil() {
		shown, err = object.Sprintf(t, "%v", v)
	}
	if err != nil {
		return "", err
	}
	return object.Unchecked[object.Str](shown).String(), nil
}

// qualifiedName returns Nil unless v is named like a class and is no alias of one.
func qualifiedName(t *thread, v value) (value, error) {
	if alias, err := lookupBoth(t, v, nameOrigin, nameArgs); err != nil || alias != nil {
		return object.Nil, err
	}
	names, err := lookupBoth(t, v, nameQualName, nameModule)
	if names == nil || names[1].IsNone() {
		return object.Nil, err
	}
	if module, ok := object.AsStr(names[1]); ok && module.String() == "builtins" {
		return object.Sprintf(t, "%s", names[0])
	}
	return object.Sprintf(t, "%s.%s", names[1], names[0])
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
