package object

import (
	"path"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A tracer finds the Python values in one Go type. It is derived by reflection, once.
type tracer struct {
	run func(w *Walker, p unsafe.Pointer)
}

var (
	tracers   sync.Map // reflect.Type → *tracer
	tracersMu sync.Mutex
	noValues  = &tracer{func(*Walker, unsafe.Pointer) {}}
)

func (l *layout) tracer() *tracer {
	if l.traced.Load() == nil {
		l.traced.Store(tracerOfFields(l.goType))
	}
	return l.traced.Load()
}

// tracerOfFields returns the tracer for a T in memory, even if a *T is not followed.
func tracerOfFields(typ reflect.Type) *tracer {
	if known, ok := tracers.Load(typ); ok {
		return known.(*tracer)
	}
	tracersMu.Lock()
	defer tracersMu.Unlock()
	made := tracerSet{}
	result := made.of(typ)
	for typ, trace := range made {
		tracers.Store(typ, trace)
	}
	return result
}

// tracerSet holds tracers that are being made, as Go types can be recursive.
type tracerSet map[reflect.Type]*tracer

func (made tracerSet) of(typ reflect.Type) *tracer {
	if known, ok := tracers.Load(typ); ok {
		return known.(*tracer)
	}
	if made[typ] == nil && !mayHoldValues(typ, map[reflect.Type]bool{}) {
		made[typ] = noValues
	} else if made[typ] == nil {
		trace := new(tracer)
		made[typ] = trace
		trace.run = made.compile(typ)
	}
	return made[typ]
}

// pointerTarget returns what typ points to, if it is a pointer, a Ref or an atomic.Pointer.
// The two structs name their target in an empty array, and hold just the pointer.
func pointerTarget(typ reflect.Type) reflect.Type {
	if typ.Kind() == reflect.Pointer {
		return typ.Elem()
	}
	if name := typ.String(); strings.HasPrefix(name, "object.Ref[") || strings.HasPrefix(name, "atomic.Pointer[") {
		return typ.Field(0).Type.Elem().Elem()
	}
	return nil
}

func isValue(typ reflect.Type) bool {
	return typ == reflect.TypeFor[Value]() || typ == reflect.TypeFor[Field]()
}

func beginsWithHeader(typ reflect.Type) bool {
	for typ != reflect.TypeFor[Header]() {
		if typ.Kind() != reflect.Struct || typ.NumField() == 0 {
			return false
		}
		typ = typ.Field(0).Type
	}
	return true
}

// isShared reports whether a pointer to typ leads to what no one object owns.
func isShared(typ reflect.Type) bool {
	return typ == reflect.TypeFor[Runtime]() || typ == reflect.TypeFor[Shape]() || typ == reflect.TypeFor[chunk]() ||
		typ == reflect.TypeFor[Thread]() || typ.Kind() == reflect.Struct && typ.NumField() > 0 && typ.Field(0).Type == reflect.TypeFor[Thread]()
}

// Unsearched, as the first field of a struct, keeps a search for values out of it.
type Unsearched struct{}

// isSearched leaves out those, the structs that hold values weakly if at all, and those
// that paused threads, or goroutines other than Python's threads, may be changing.
func isSearched(typ reflect.Type) bool {
	if typ.NumField() > 0 && typ.Field(0).Type == reflect.TypeFor[Unsearched]() {
		return false
	}
	ours, pkg := path.Dir(reflect.TypeFor[Value]().PkgPath()), typ.PkgPath()
	name, isOurs := strings.CutPrefix(pkg, ours+"/")
	return pkg == "" || isOurs && name != "sched" && !strings.HasPrefix(name, "host") && name != "signals" && name != "diag/timeline" && name != "diag/race"
}

func mayHoldValues(typ reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[typ] {
		return false
	}
	seen[typ] = true
	if target := pointerTarget(typ); target != nil {
		return !isShared(target) && (beginsWithHeader(target) || target == reflect.TypeFor[listStore]() || mayHoldValues(target, seen))
	}
	switch typ.Kind() {
	case reflect.Interface:
		return true
	case reflect.Slice, reflect.Array:
		return mayHoldValues(typ.Elem(), seen)
	case reflect.Map:
		return mayHoldValues(typ.Key(), seen) || mayHoldValues(typ.Elem(), seen)
	case reflect.Struct:
		if isValue(typ) || typ == reflect.TypeFor[sync.Map]() || typ == reflect.TypeFor[atomic.Value]() {
			return true
		}
		for i := 0; isSearched(typ) && i < typ.NumField(); i++ {
			if mayHoldValues(typ.Field(i).Type, seen) {
				return true
			}
		}
	}
	return false
}

func (made tracerSet) compile(typ reflect.Type) func(*Walker, unsafe.Pointer) {
	if target := pointerTarget(typ); target != nil {
		return made.pointer(target)
	}
	switch kind := typ.Kind(); {
	case isValue(typ):
		return func(w *Walker, p unsafe.Pointer) { w.visit((*Field)(p).Load()) }
	case typ == reflect.TypeFor[atomic.Value]():
		return func(w *Walker, p unsafe.Pointer) { w.dynamic(reflect.ValueOf((*atomic.Value)(p).Load())) }
	case typ == reflect.TypeFor[sync.Map]():
		return traceSyncMap
	case kind == reflect.Interface:
		return func(w *Walker, p unsafe.Pointer) { w.dynamic(reflect.NewAt(typ, p).Elem().Elem()) }
	case kind == reflect.Map:
		return func(w *Walker, p unsafe.Pointer) {
			for key, item := range reflect.NewAt(typ, p).Elem().Seq2() {
				w.dynamic(key)
				w.dynamic(item)
			}
		}
	case kind == reflect.Struct:
		return made.structure(typ)
	}
	return made.sequence(typ)
}

func traceSyncMap(w *Walker, p unsafe.Pointer) {
	for key, item := range (*sync.Map)(p).Range {
		w.dynamic(reflect.ValueOf(key))
		w.dynamic(reflect.ValueOf(item))
	}
}

// dynamic traces a Go value that has no address, through a copy.
func (w *Walker) dynamic(v reflect.Value) {
	if !v.IsValid() {
		return
	}
	if trace := tracerOfFields(v.Type()); trace != noValues {
		held := reflect.New(v.Type())
		held.Elem().Set(v)
		trace.run(w, held.UnsafePointer())
	}
}

func (made tracerSet) pointer(target reflect.Type) func(*Walker, unsafe.Pointer) {
	var follow func(*Walker, unsafe.Pointer)
	switch target {
	case reflect.TypeFor[listStore]():
		follow = traceListStore
	case reflect.TypeFor[DictTable]():
		follow = traceDictTable
	default:
		isObject, trace := beginsWithHeader(target), made.of(target)
		follow = func(w *Walker, p unsafe.Pointer) {
			if isObject && (*Header)(p).shape.Load() != nil {
				w.visit(Value{p})
			} else {
				w.follow(p, trace)
			}
		}
	}
	return func(w *Walker, p unsafe.Pointer) {
		if to := atomic.LoadPointer((*unsafe.Pointer)(p)); to != nil {
			follow(w, to)
		}
	}
}

func traceListStore(w *Walker, p unsafe.Pointer) {
	s := (*listStore)(p)
	for _, item := range s.items(s.length.load()) {
		w.visit(item)
	}
}

func traceDictTable(w *Walker, p unsafe.Pointer) {
	tab := (*DictTable)(p)
	for pos := range tab.Used() {
		w.visit(tab.Entry(pos).Key.Load())
		w.visit(tab.Entry(pos).Value.Load())
	}
}

func (made tracerSet) structure(typ reflect.Type) func(*Walker, unsafe.Pointer) {
	var offsets []uintptr
	var traces []*tracer
	for field := range typ.Fields() {
		// Only its class knows how many fields an exception has.
		if trace := made.of(field.Type); trace != noValues && (typ != reflect.TypeFor[Exception]() || field.Name != "fields") {
			offsets, traces = append(offsets, field.Offset), append(traces, trace)
		}
	}
	return func(w *Walker, p unsafe.Pointer) {
		for i, trace := range traces {
			trace.run(w, unsafe.Add(p, offsets[i]))
		}
	}
}

func (made tracerSet) sequence(typ reflect.Type) func(*Walker, unsafe.Pointer) {
	trace, size := made.of(typ.Elem()), int(typ.Elem().Size())
	return func(w *Walker, p unsafe.Pointer) {
		var n int
		if typ.Kind() == reflect.Array {
			n = typ.Len()
		} else {
			items := *(*[]struct{})(p)
			p, n = unsafe.Pointer(unsafe.SliceData(items)), len(items)
		}
		for i := range n {
			trace.run(w, unsafe.Add(p, i*size))
		}
	}
}
