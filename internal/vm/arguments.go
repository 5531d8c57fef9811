package vm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/suggest"
	"github.com/gorgon-py/gorgon/internal/text"
)

// binding puts a call's arguments into the registers of fn's parameters.
type binding struct {
	t     *object.Thread
	fn    *object.Function
	unit  *unit
	code  *object.Code
	names []*object.Str // of the named parameters
	regs  []object.Value
}

// placeArguments is bindArguments for a call from f that is right and makes no tuple or dict. It
// reports false, and leaves regs empty, for any other. first may be Nil.
func (f *Frame) placeArguments(regs registers, fn *object.Function, u *unit, first object.Value, list []reg, kw *object.Tuple) bool {
	code, names := u.code, namesIn(kw)
	given, total := len(list)-len(names), code.ArgCount+code.KwOnlyArgCount
	next := pick(first.IsNil(), 0, 1)
	if next+given > code.ArgCount || code.Flags&(bytecode.FlagVarArgs|bytecode.FlagVarKeywords) != 0 {
		return false
	}
	regs.set(0, first)
	for _, from := range list[:given] {
		regs.setWord(reg(next), f.regs.word(from))
		next++
	}
	placed := 0
	for ; next < total; next++ {
		var v object.Value
		if i := slices.Index(names, u.localNames[next].Value()); i >= 0 && next >= code.PosOnlyArgCount {
			v = f.regs.get(list[given+i])
			placed++
		} else if v = defaultOf(fn, u, next); v.IsNil() {
			break
		}
		regs.set(reg(next), v)
	}
	if next < total || placed < len(names) {
		clear(regs.slice(next))
		return false
	}
	return true
}

// defaultOf returns the default of a parameter, or Nil.
func defaultOf(fn *object.Function, u *unit, parameter int) object.Value {
	if parameter >= u.code.ArgCount {
		if defaults := fn.KwDefaults.Load(); !defaults.IsNil() {
			return object.Unchecked[object.Dict](defaults).GetStr(u.localNames[parameter])
		}
	} else if defaults := fn.Defaults.Load(); !defaults.IsNil() {
		tuple := object.Unchecked[object.Tuple](defaults)
		return tuple.Get(parameter - u.code.ArgCount + tuple.Len())
	}
	return object.Nil
}

// bindArguments takes the keywords' names for the last of args.
func bindArguments(t *object.Thread, fn *object.Function, u *unit, regs, args, names []object.Value) error {
	code := u.code
	b := binding{t, fn, u, code, u.localNames[:code.ArgCount+code.KwOnlyArgCount], regs}
	positional, keywords := args[:len(args)-len(names)], args[len(args)-len(names):]
	n, extra := min(len(positional), code.ArgCount), len(b.names)
	for i, v := range positional[:n] { //nolint:staticcheck // copy costs more for so few
		regs[i] = v
	}
	if code.Flags&bytecode.FlagVarArgs != 0 {
		regs[extra] = object.NewTuple(positional[n:]...).Value()
		extra++
	}
	var others *object.Dict
	if code.Flags&bytecode.FlagVarKeywords != 0 {
		others = object.NewDictSized(t, len(keywords)-min(len(keywords), len(b.names)-n))
		regs[extra] = others.Value()
	}
	for i, v := range keywords {
		if err := b.bindKeyword(object.Unchecked[object.Str](names[i]), v, others, names); err != nil {
			return err
		}
	}
	if len(positional) > n && code.Flags&bytecode.FlagVarArgs == 0 {
		return b.tooMany(len(positional))
	}
	if n == len(b.names) {
		return nil
	}
	return b.bindDefaults(n)
}

func (b *binding) fail(format string, args ...any) error {
	return object.TypeError.Errorf("%s() %s", b.fn.QualName(), fmt.Sprintf(format, args...))
}

// find returns the index of the parameter that a keyword names, or -1.
func (b *binding) find(keyword *object.Str) (int, error) {
	for i := b.code.PosOnlyArgCount; i < len(b.names); i++ {
		if b.names[i] == keyword {
			return i, nil
		}
	}
	plain := keyword.Value().Is(object.StrType)
	for i := b.code.PosOnlyArgCount; i < len(b.names); i++ {
		if plain {
			if keyword.String() == b.names[i].String() {
				return i, nil
			}
		} else if equal, err := object.Equal(b.t, keyword.Value(), b.names[i].Value()); equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func (b *binding) bindKeyword(keyword *object.Str, v object.Value, others *object.Dict, all []object.Value) error {
	switch i, err := b.find(keyword); {
	case err != nil:
		return err
	case i >= 0 && !b.regs[i].IsNil():
		return b.fail("got multiple values for argument '%s'", keyword)
	case i >= 0:
		b.regs[i] = v
		return nil
	case others != nil:
		return others.Set(b.t, keyword.Value(), v)
	}
	var misplaced []string
	for _, name := range b.code.LocalsPlusNames[:b.code.PosOnlyArgCount] {
		for _, given := range all {
			if object.Unchecked[object.Str](given).String() == name {
				misplaced = append(misplaced, name)
			}
		}
	}
	if misplaced != nil {
		return b.fail("got some positional-only arguments passed as keyword arguments: '%s'", strings.Join(misplaced, ", "))
	}
	return b.fail("got an unexpected keyword argument '%s'%s", keyword,
		suggest.DidYouMean(keyword.String(), b.code.LocalsPlusNames[b.code.PosOnlyArgCount:len(b.names)]))
}

func (b *binding) bindDefaults(given int) error {
	complete := true
	for i := given; i < len(b.names); i++ {
		if b.regs[i].IsNil() {
			b.regs[i] = defaultOf(b.fn, b.unit, i)
			complete = complete && !b.regs[i].IsNil()
		}
	}
	if complete {
		return nil
	} else if missing := b.missing(given, b.code.ArgCount); missing != nil {
		return b.tooFew("positional", missing)
	}
	return b.tooFew("keyword-only", b.missing(b.code.ArgCount, len(b.names)))
}

func (b *binding) missing(from, to int) (names []string) {
	for i := from; i < to; i++ {
		if b.regs[i].IsNil() {
			names = append(names, text.Repr(b.names[i].String()))
		}
	}
	return names
}

func (b *binding) tooFew(kind string, missing []string) error {
	n := len(missing)
	list := missing[n-1]
	if n > 1 {
		list = strings.Join(missing[:n-1], ", ") + pick(n > 2, ", and ", " and ") + list
	}
	return b.fail("missing %d required %s argument%s: %s", n, kind, object.Plural(n), list)
}

func (b *binding) tooMany(given int) error {
	count := b.code.ArgCount
	takes := fmt.Sprintf("%d positional argument%s", count, object.Plural(count))
	if defaults, ok := object.AsTuple(b.fn.Defaults.Load().OrNone()); ok && defaults.Len() > 0 {
		takes = fmt.Sprintf("from %d to %d positional arguments", count-defaults.Len(), count)
	}
	keywordOnly := 0
	for _, v := range b.regs[count:len(b.names)] {
		if !v.IsNil() {
			keywordOnly++
		}
	}
	if keywordOnly > 0 {
		return b.fail("takes %s but %d positional argument%s (and %d keyword-only argument%s) were given",
			takes, given, object.Plural(given), keywordOnly, object.Plural(keywordOnly))
	}
	return b.fail("takes %s but %d %s given", takes, given, pick(given == 1, "was", "were"))
}
