package bind

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/suggest"
)

// arrange puts a call's arguments into out, which holds width Nils, in the order
// of the signature: *args as a tuple, and **kwargs as a dict.
func (s *signature) arrange(t *object.Thread, out, args []object.Value, kw *object.Tuple) error {
	given, keywords := object.SplitArgs(args, kw)
	if kw != nil && !s.varKeywords && s.posOnly == len(s.params) {
		return object.TypeError.Errorf("%s() takes no keyword arguments", s.qualName)
	}
	if len(given) > s.positional && !s.varArgs || len(given) < min(s.needs, s.posOnly) {
		return s.wrongCount(len(given)-s.receivers(), len(keywords))
	}
	n := min(len(given), s.positional)
	for i := range n { // a call of copy costs more for so few
		out[i] = given[i]
	}
	if s.varArgs {
		out[s.positional] = object.NewTuple(given[n:]...).Value()
	}
	if s.varKeywords {
		out[len(out)-1] = object.NewDict(t).Value()
	}
	var stray error
	for i, v := range keywords {
		if err := s.placeKeyword(t, out, n, object.Unchecked[object.Str](kw.At(i)), v); stray == nil {
			stray = err
		}
	}
	for i := n; i < len(s.params); i++ {
		if slot, p := &out[s.place(i)], &s.params[i]; slot.IsNil() {
			if *slot = p.fallback; !p.optional {
				return object.TypeError.Errorf("%s() missing required argument '%s' (pos %d)", s.name, p.name, i+1-s.receivers())
			}
		}
	}
	return stray
}

// place returns where parameter i goes among the Go function's values.
func (s *signature) place(i int) int {
	if s.varArgs && i >= s.positional {
		return i + 1
	}
	return i
}

func (s *signature) placeKeyword(t *object.Thread, out []object.Value, given int, name *object.Str, v object.Value) error {
	for i := s.posOnly; i < len(s.params); i++ {
		if p := s.params[i].name; p != name && p.String() != name.String() {
			continue
		}
		if i < given {
			return object.TypeError.Errorf("argument for %s() given by name ('%s') and position (%d)", s.name, name, i+1-s.receivers())
		}
		out[s.place(i)] = v
		return nil
	}
	if s.varKeywords {
		object.Unchecked[object.Dict](out[len(out)-1]).SetStr(t, name, v)
		return nil
	}
	var names []string
	for _, p := range s.params[s.posOnly:] {
		names = append(names, p.name.String())
	}
	return object.TypeError.Errorf("%s() got an unexpected keyword argument '%s'%s", s.name, name, suggest.DidYouMean(name.String(), names))
}

// wrongCount words the error as CPython does for each style of built-in.
func (s *signature) wrongCount(given, keywords int) error {
	r := s.receivers()
	least, most, total := min(s.needs, s.posOnly)-r, s.positional-r, len(s.params)-r
	if s.varArgs {
		most = 1<<31 - 1
	}
	fail := object.TypeError.Errorf
	switch plain := s.posOnly == len(s.params) && !s.varKeywords; {
	case plain && most == 0:
		return fail("%s() takes no arguments (%d given)", s.qualName, given)
	case plain && least == 1 && most == 1 && !s.constructs():
		return fail("%s() takes exactly one argument (%d given)", s.qualName, given)
	case plain:
		return object.CheckArgCount(s.name, given, least, most)
	case given < least:
		return fail("%s() takes %s %d positional argument%s (%d given)", s.name, bound(least == most, "at least"), least, object.Plural(least), given)
	case given+keywords > total && !s.varKeywords:
		return fail("%s() takes at most %d argument%s (%d given)", s.name, total, object.Plural(total), given+keywords)
	case most == 0:
		return fail("%s() takes no positional arguments", s.name)
	}
	return fail("%s() takes %s %d positional argument%s (%d given)", s.name, bound(s.needs == s.positional, "at most"), most, object.Plural(most), given)
}

func bound(exact bool, otherwise string) string {
	if exact {
		return "exactly"
	}
	return otherwise
}

// constructs reports whether s is a __new__ or __init__, which is named for its type.
func (s *signature) constructs() bool { return s.receiver != "" && s.qualName == s.name }
