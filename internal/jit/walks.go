package jit

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A walk stands for an iterator in a pure region, where nothing else can see one. All of its state is a position, from 0.
type walk struct {
	end  *ssa.Value
	item func(position *ssa.Value) value
	// seek is set if positions may have no item. It returns the first from position on that has one, or runs skip, which ends the path.
	seek func(position *ssa.Value, skip func(to *ssa.Value)) *ssa.Value
	// sparse is set if that is usual. Otherwise item exits at such a position.
	sparse bool
}

// longestRange keeps a loop that another thread is to end from acting as if at one moment.
const longestRange = 1 << 24

func (w *walk) value() value {
	v := constantValue(object.None)
	v.typ, v.walk = nil, w
	return v
}

// walkOver gives then a walk through v. Unless shaped is set, the current instruction has not recorded v's shapes.
func (b *builder) walkOver(v value, seen vm.Classes, shaped bool, then func(*walk)) {
	handled := counted | vm.SeenStr | vm.SeenDict
	if shaped {
		handled |= vm.SeenOther | vm.SeenNamedTuple
	}
	if v.walk != nil {
		then(v.walk)
	} else { // The caller of a long expression is seldom sampled, and a list is likeliest.
		b.byClass(v, cmp.Or(seen, vm.SeenList), handled, func(typ *object.Type) { then(b.walkOf(b.current(v), typ)) })
	}
}

func (b *builder) walkOf(v value, typ *object.Type) *walk {
	switch {
	case typ == object.RangeType:
		return b.walkRange(v)
	case b.actsAs(typ, object.ListType, nameIter) && !b.isFresh(b.ref(v)): // a fresh one may grow meanwhile
		store, length := b.listStore(b.ref(v))
		return &walk{end: length, item: func(i *ssa.Value) value { return valueOf(b.present(b.loadHeap(ssa.Ref, listItem(store, i)))) }}
	case b.actsAs(typ, object.TupleType, nameIter):
		return b.walkSequence(object.TupleIteratorType, b.ref(v), nil)
	case typ == object.BytesType:
		return b.walkSequence(ops.Iterators.Bytes, b.ref(v), nil)
	case typ == object.StrType:
		b.guard(b.isASCII(b.ref(v)))
		return b.walkSequence(ops.Iterators.ASCII, b.ref(v), typ)
	case typ == object.SetType, typ == object.FrozenSetType:
		return b.walkSet(b.ref(v))
	case b.actsAs(typ, object.DictType, nameIter):
		return b.walkDict(b.ref(v), object.DictKeys)
	}
	panic(needsFrame{})
}

func (b *builder) walkSequence(iterator *object.Type, seq *ssa.Value, items *object.Type) *walk {
	length, item := b.sequence(iterator, seq)
	return &walk{end: length, item: func(i *ssa.Value) value { return typed(item(i), items) }}
}

func (b *builder) walkRange(v value) *walk {
	start, step := b.rangeField(v, unsafe.Offsetof(anyRange.Start)), b.rangeField(v, unsafe.Offsetof(anyRange.Step))
	b.rangeField(v, unsafe.Offsetof(anyRange.Stop)) // so that every item is small
	length := b.rangeField(v, unsafe.Offsetof(anyRange.Length))
	b.guard(below(length, b.number(longestRange)))
	return &walk{end: length, item: func(i *ssa.Value) value {
		return valueOf(b.smallInt(b.integer(ssa.Add, b.integer(ssa.Mul, i, step), start)))
	}}
}

func (b *builder) walkDict(d *ssa.Value, part object.DictPart) *walk {
	table := b.load(ssa.Ref, field(d, object.DictTableOffset))
	b.entryOf(table, b.number(0)) // so that the loop need not find the entries
	load := func(p place) *ssa.Value { return b.loadHeap(ssa.Ref, p) }
	return &walk{
		end: b.load(ssa.Int, field(table, object.TableUsedOffset)),
		item: func(i *ssa.Value) value {
			entry := b.entryOf(table, i)
			parts := []value{valueOf(b.present(load(entry.key))), valueOf(b.present(load(entry.value)))}
			if part == object.DictItems {
				return b.createTuple(object.TupleType, parts)
			}
			return parts[part]
		},
		seek: func(i *ssa.Value, skip func(*ssa.Value)) *ssa.Value {
			b.when(b.isZero(load(b.entryOf(table, i).key)), func() { skip(b.plus(i, 1)) })
			return i
		},
	}
}

// walkSet looks at the tags of eight slots at once. Those past the last slot are zero.
func (b *builder) walkSet(set *ssa.Value) *walk {
	table := b.load(ssa.Ref, field(set, object.SetTableOffset))
	table = b.usually(b.isZero(table).not(), given(table), func() *ssa.Value { return b.help(object.SetTable, set) })
	keys, tags := b.load(ssa.Ref, field(table, object.SetKeysOffset)), b.load(ssa.Ref, field(table, object.SetTagsOffset))
	return &walk{
		end: b.plus(b.load(ssa.Int, field(table, object.SetMaskOffset)), 1), sparse: true,
		item: func(i *ssa.Value) value {
			key := b.present(b.load(ssa.Ref, field(keys, 0).item(i)))
			b.guard(equal(key, b.word(object.RemovedKey())).not())
			return valueOf(key)
		},
		seek: func(i *ssa.Value, skip func(*ssa.Value)) *ssa.Value {
			live := b.integer(ssa.And, b.load(ssa.Int, field(b.emit(ssa.Add, ssa.Int, tags, i), 0)), b.constant(ssa.Int, object.LiveSetTags))
			b.when(b.isZero(live), func() { skip(b.plus(i, 8)) })
			return b.integer(ssa.Add, i, b.integer(ssa.Shr, b.compute(ssa.LowestBit, ssa.Int, live), b.number(3)))
		},
	}
}

// stepWalk translates a loop's step, whose position is in a register.
func (b *builder) stepWalk(w *walk, counter vm.Reg) {
	position, head := b.as(ssa.Int, b.get(counter)), b.top().at
	b.when(condition{ssa.Ge, position, w.end}, b.next)
	if w.seek != nil {
		position = w.seek(position, func(to *ssa.Value) {
			b.set(counter, valueOf(to))
			b.goTo(head)
		})
	}
	b.set(b.in().A, w.item(b.smallInt(position)))
	b.set(counter, valueOf(b.plus(position, 1)))
	b.jumpIf(true)
}

// walkers holds the built-ins whose results can be walks, with the most arguments that they may have.
var walkers = map[string]int{"zip": 4, "enumerate": 2, "reversed": 1, "dict.keys": 1, "dict.values": 1, "dict.items": 1}

// makesWalk reports whether an instruction calls one of them, and the next only iterates over the result.
func (s *source) makesWalk(at int) bool {
	in, next := &s.Instrs[at], &s.Instrs[min(at+1, len(s.Instrs)-1)]
	if in.Op != vm.OpCall || in.Call.Bound || in.Call.Count == 0 || in.Call.Count > walkers[in.Call.Name] || int(in.A) < s.FirstTemp {
		return false
	} else if names := namesIn(in.Keywords); names != nil && (in.Call.Name != "enumerate" || len(names) != 1 || in.Call.Count != 2 || names[0] != nameStart.Value()) {
		return false
	}
	return next.Op == vm.OpGetIter && next.B == in.A || s.isBytecode(at+1, bytecode.GetIter, in.A) ||
		next.Op == vm.OpCall && next.Call.Receiver == nil && slices.Contains(next.List, in.A) && s.makesWalk(at+1)
}

var nameStart = object.Intern("start")

// callWalker gives then the result of the current instruction, of which makesWalk is true.
func (b *builder) callWalker(then func(*walk)) {
	in := b.in()
	args := b.argumentsAsPlanned()
	switch name := in.Call.Name; name {
	case "zip":
		b.zipWalks(args, nil, then)
	case "enumerate":
		first := b.number(0)
		if len(args) > 1 {
			first = b.as(ssa.Int, args[1])
			b.guard(below(b.plus(first, 1<<60), b.number(1<<61)))
		}
		b.walkOver(args[0], in.Seen[0], true, func(w *walk) {
			count := &walk{end: w.end, item: func(i *ssa.Value) value { return valueOf(b.smallInt(b.integer(ssa.Add, i, first))) }}
			then(b.zipped([]*walk{count, w}))
		})
	case "reversed":
		b.byClass(args[0], in.Seen[0], counted|vm.SeenStr, func(typ *object.Type) {
			w := b.walkOf(b.current(args[0]), typ)
			last := b.plus(w.end, -1)
			then(&walk{end: w.end, item: func(i *ssa.Value) value { return w.item(b.smallInt(b.integer(ssa.Sub, last, i))) }})
		})
	default:
		b.byClass(args[0], in.Seen[0], vm.SeenDict|vm.SeenOther, func(typ *object.Type) {
			if !b.actsAs(typ, object.DictType, nameIter) {
				panic(needsFrame{})
			}
			then(b.walkDict(b.ref(args[0]), object.DictPart(slices.Index([]string{"dict.keys", "dict.values", "dict.items"}, name))))
		})
	}
}

// argumentsAsPlanned guards that the current instruction calls what its cache says, and returns the arguments.
func (b *builder) argumentsAsPlanned() []value {
	in := b.in()
	b.require(b.get(in.B), in.Call.Callee)
	args := b.gather(in.List)
	if len(args) > in.Call.Count {
		b.require(args[0], object.Nil)
		return args[1:]
	} else if !args[0].bound {
		args[0] = valueOf(b.present(b.ref(args[0])))
	}
	return args
}

// zipWalks gives then the zip of those done and of walks through args. Only two arguments are recorded, so later ones are taken to be like the second.
func (b *builder) zipWalks(args []value, done []*walk, then func(*walk)) {
	if len(args) == 0 {
		then(b.zipped(done))
		return
	}
	b.walkOver(args[0], b.in().Seen[min(len(done), 1)], len(done) == 0, func(w *walk) { b.zipWalks(args[1:], append(slices.Clip(done), w), then) })
}

func (b *builder) zipped(sources []*walk) *walk {
	end := sources[0].end
	for _, w := range sources {
		if w.sparse {
			panic(needsFrame{})
		} else if w.end != end {
			end = b.choose(condition{ssa.Lt, w.end, end}, w.end, end)
		}
	}
	return &walk{end: end, item: func(i *ssa.Value) value {
		items := make([]value, len(sources))
		for at, w := range sources {
			items[at] = w.item(i)
		}
		return b.createTuple(object.TupleType, items)
	}}
}

// translateWalking translates the instructions that make and use walks, and reports whether the current one does.
func (b *builder) translateWalking() bool {
	f, in := b.top(), b.in()
	give := func(w *walk) { b.produce(w.value()) }
	switch {
	case f.makesWalk(f.at):
		b.callWalker(give)
	case in.Op == vm.OpGetIter && (b.get(in.B).walk != nil || b.classes(b.get(in.B), b.iterated()) != vm.SeenList):
		b.walkOver(b.get(in.B), b.iterated(), true, func(w *walk) { b.startCounting(w.value(), constantValue(object.SmallInt(0))) })
	case in.Op >= vm.OpForIter && in.Target <= f.at:
		b.goTo(headOf(in))
	case in.Op >= vm.OpForIter && b.get(in.B).walk != nil:
		b.stepWalk(b.get(in.B).walk, min(in.C, f.ownRegister(positionOfFirst)))
	case in.Op == vm.OpLeaveLoop: // no generator can be there
		b.next()
	default:
		return false
	}
	return true
}
