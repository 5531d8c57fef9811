package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Arguments are bound to parameters at compile time.

// bind returns fn's code and a value for each of its parameters, or nil if the
// call needs more than that. It guards what it takes from the function.
func (b *builder) bind(fn callee, args []value, keywords *object.Tuple) (*source, []value) {
	code := fn.Code.Load()
	source := b.sourceOf(code)
	names := namesIn(keywords)
	positional := len(args) - len(names)
	named, extra := code.ArgCount+code.KwOnlyArgCount, args[min(code.ArgCount, positional):positional]
	takesExtra, takesKeywords := code.Flags&bytecode.FlagVarArgs != 0, code.Flags&bytecode.FlagVarKeywords != 0
	if source == nil || len(extra) > 0 && (!takesExtra || tupleWords+len(extra) > vm.MaxPooledWords) {
		return nil, nil
	}
	params := make([]value, code.TotalArgs())
	if copy(params, args[:positional-len(extra)]); takesExtra {
		params[named] = b.newTuple(extra)
	}
	var otherNames []object.Value
	var others []value
	for i, name := range names {
		if at := slices.Index(code.LocalsPlusNames[:named], object.Unchecked[object.Str](name).String()); at < code.PosOnlyArgCount && takesKeywords {
			otherNames, others = append(otherNames, name), append(others, args[positional+i])
		} else if at < code.PosOnlyArgCount || params[at].class != ssa.Void {
			return nil, nil
		} else {
			params[at] = args[positional+i]
		}
	}
	if takesKeywords {
		var ok bool
		if params[len(params)-1], ok = b.newDict(otherNames, others); !ok {
			return nil, nil
		}
	}
	for i := range params {
		if params[i].class == ssa.Void && !b.bindDefault(fn, code, i, &params[i]) {
			return nil, nil
		}
	}
	b.require(b.part(fn.value, unsafe.Offsetof(anyFunction.Code)), code.Value())
	return source, params
}

// bindDefault gives the parameter with index i its default, and reports whether it has one.
func (b *builder) bindDefault(fn callee, code *object.Code, i int, param *value) bool {
	if !fn.value.known && i < code.ArgCount {
		return b.bindUnknownDefault(fn, code.ArgCount-i, param)
	} else if !fn.value.known {
		defaults := b.exactly(valueOf(b.present(b.ref(b.part(fn.value, unsafe.Offsetof(anyFunction.KwDefaults))))), object.DictType)
		*param = valueOf(b.found(b.lookUpKey(defaults, constantValue(object.Intern(code.LocalsPlusNames[i]).Value()), 0)))
		return true
	}
	holder := &fn.Defaults
	if i >= code.ArgCount {
		holder = &fn.KwDefaults
	}
	defaults, name := holder.Load().OrNone(), object.Intern(code.LocalsPlusNames[i])
	tuple, isTuple := object.AsTuple(defaults)
	d, isDict := object.ExactDict(defaults)
	if isTuple && i >= code.ArgCount-tuple.Len() {
		*param = constantValue(tuple.At(i - code.ArgCount + tuple.Len()))
	} else if isDict && !d.GetStr(name).IsNil() && b.in().Failures == 0 {
		*param = b.fixedItem(d, name)
	} else {
		return false
	}
	b.guard(equal(b.loadFixed(ssa.Ref, field(embed(b, holder), 0)), b.word(defaults)))
	return true
}

// bindUnknownDefault is bindDefault for a function that is not known, and the parameter that is nth from the last.
func (b *builder) bindUnknownDefault(fn callee, nth int, param *value) bool {
	defaults := b.part(fn.value, unsafe.Offsetof(anyFunction.Defaults))
	if items, known := b.tupleItems(defaults); known && nth <= len(items) {
		*param = items[len(items)-nth]
		return true
	}
	expected, ok := object.AsTuple(fn.Defaults.Load().OrNone())
	if !ok || nth > expected.Len() {
		return false
	}
	tuple := b.present(b.ref(defaults))
	b.guard(equal(b.tupleLength(tuple), b.number(expected.Len())))
	*param = valueOf(b.tupleItem(tuple, b.number(expected.Len()-nth)))
	return true
}

func namesIn(keywords *object.Tuple) []object.Value {
	if keywords == nil {
		return nil
	}
	return keywords.Items()
}
