package dict

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// dict(zip(names, row)) makes a record of each row of a table, so its keys recur.

func init() {
	ops.AddFrameless("dict(zip)", 2, ops.Frameless{Func: fromColumns, Takes: []*object.Type{object.ListType, object.TupleType}, Returns: object.DictType})
}

const (
	mostColumns = 32
	// mostZipped keeps fromColumns from going long without a poll.
	mostZipped = 1 << 14
)

// A heading is a run of keys that a thread has seen. It gets a template when it is seen again.
type heading struct {
	mark     uint64
	template *object.KeyTemplate
}

var headings = object.NewPerThread[[4]heading]()

func isSequence(v object.Value) bool {
	_, isTuple := object.IteratesAsTuple(v)
	return isTuple || v.Is(object.ListType)
}

func fromColumns(t *object.Thread, names, row, _, _ object.Value) object.Value {
	if !isSequence(names) || !isSequence(row) {
		return object.Nil
	}
	keys, values := object.ItemsOf(names), object.ItemsOf(row)
	n := min(len(keys), len(values))
	if n > mostZipped {
		return object.Nil
	} else if template := templateFor(t, keys[:n]); template != nil {
		var copied [mostColumns]object.Value
		for i := range n {
			if copied[i] = peek(values, i); copied[i].IsNil() {
				return object.Nil
			}
		}
		return template.NewDict(t, copied[:n]).Value()
	}
	d := object.NewDictSized(t, n)
	for i := range n {
		if key, v := peek(keys, i), peek(values, i); key.IsNil() || v.IsNil() || !d.SetSimple(t, key, v) {
			return object.Nil
		}
	}
	return d.Value()
}

// peek returns Nil for an item that another thread has just removed.
func peek(items []object.Value, i int) object.Value { return (*object.Field)(&items[i]).Load() }

// templateFor returns a template with these very keys, or nil.
func templateFor(t *object.Thread, keys []object.Value) *object.KeyTemplate {
	if len(keys) == 0 || len(keys) > mostColumns {
		return nil
	}
	mark := (peek(keys, 0).Word()*3 + peek(keys, len(keys)-1).Word() + uint64(len(keys))) * 0x9e3779b97f4a7c15
	h := &headings.Get(t)[mark>>62]
	if h.mark != mark {
		*h = heading{mark: mark}
		return nil
	} else if h.template == nil {
		h.template = newTemplate(keys)
	}
	if h.template == nil || !areThese(h.template.Keys(), keys) {
		*h = heading{}
	}
	return h.template
}

func areThese(names []*object.Str, keys []object.Value) bool {
	for i, name := range names[:min(len(names), len(keys))] {
		if peek(keys, i) != name.Value() {
			return false
		}
	}
	return len(names) == len(keys)
}

func newTemplate(keys []object.Value) *object.KeyTemplate {
	var names [mostColumns]*object.Str
	for i := range keys {
		var ok bool
		if names[i], ok = object.ExactStr(peek(keys, i).OrNone()); !ok {
			return nil
		}
	}
	return object.NewKeyTemplate(slices.Clone(names[:len(keys)]))
}
