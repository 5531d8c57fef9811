package jit

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A new dict whose keys are constant strs is virtual: a display, or the keywords that a call collects.

func (b *builder) emptyDict() value {
	d := b.create(object.DictType.RootShape(), 0, int(unsafe.Sizeof(anyDict)/8))
	b.setWord(d.virtual, int(unsafe.Offsetof(anyDict.Lock)/8), newLock)
	b.setWord(d.virtual, int(object.DictTableOffset/8), opaque(object.EmptyDictTable()))
	return d
}

// isEmptyDict reports whether v is a dict that nothing has seen, and so is still empty.
func (b *builder) isEmptyDict(v value) bool {
	return v.virtual != 0 && b.knownShape(v).Type == object.DictType && b.objects[v.virtual-1].keys == nil
}

// newDict returns a dict of values under keys, and reports whether those are few, distinct and constant strs.
func (b *builder) newDict(keys []object.Value, values []value) (value, bool) {
	if len(keys) == 0 {
		return b.emptyDict(), true
	}
	names := make([]*object.Str, len(keys))
	for i, key := range keys {
		names[i], _ = object.ExactStr(key.OrNone())
	}
	if len(keys) > vm.MaxOperands || slices.Contains(names, nil) {
		return value{}, false
	}
	template := object.NewKeyTemplate(names)
	if template == nil {
		return value{}, false
	}
	d := b.create(object.DictType.RootShape(), 0, 1+len(values))
	o := &b.objects[d.virtual-1]
	for i, v := range values {
		o.words[1+i] = b.current(v)
	}
	o.keys = template
	return d, true
}

// entriesOf returns the keys and the values of v if it is a virtual dict that has any.
func (b *builder) entriesOf(v value) (keys *object.KeyTemplate, values []value) {
	if v = b.current(v); v.virtual == 0 || b.objects[v.virtual-1].keys == nil {
		return nil, nil
	}
	return b.objects[v.virtual-1].keys, b.objects[v.virtual-1].words[1:]
}

func (b *builder) materializeDict(id int) *ssa.Value {
	o := b.objects[id-1]
	for _, v := range o.words[1:] {
		b.ref(v)
	}
	if w := b.lookUp(materialized(id)); w != nil { // one of its values refers to it
		return w
	}
	b.handOver(o.words[1:])
	return b.becomeWhole(id, b.help(dictFromOperands, embed(b, o.keys)))
}

func dictFromOperands(t *object.Thread, template *object.KeyTemplate) object.Value {
	values := vm.Operands(t)[:len(template.Keys())]
	d := template.NewDict(t, values)
	clear(values)
	return d.Value()
}

// searchNewDict produces the value for a str in d, as in `{"+": add, "-": sub}[op]`, or else runs missing.
// It reports whether d is virtual, which it then stays.
func (b *builder) searchNewDict(d, key value, seen vm.Classes, missing func()) bool {
	keys, values := b.entriesOf(d)
	if keys == nil || b.classes(key, seen) != vm.SeenStr || b.in().Failures > 0 {
		return false
	}
	if name, ok := object.ExactStr(key.constant.OrNone()); ok {
		if i := slices.IndexFunc(keys.Keys(), func(k *object.Str) bool { return k.String() == name.String() }); i >= 0 {
			b.produce(values[i])
		} else {
			missing()
		}
		return true
	}
	// A dict of the compiler's own holds the values if all are constants, and otherwise their indices.
	varies := slices.ContainsFunc(values, func(v value) bool { return !v.known })
	held := make([]object.Value, len(values))
	for i, v := range values {
		if held[i] = v.constant; varies {
			held[i] = object.SmallInt(i)
		}
	}
	found := b.lookUpKey(embed(b, keys.NewSharedDict(held)), key, seen)
	b.branch(equal(found, b.word(absent)), missing, func() {
		if !varies {
			b.produce(valueOf(found))
			return
		}
		for i, v := range values[1:] {
			b.when(equal(found, b.word(held[1+i])), func() { b.produce(v) })
		}
		b.produce(values[0])
	})
	return true
}
