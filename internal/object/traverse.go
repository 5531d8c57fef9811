package object

import (
	"path"
	"reflect"
	"strings"
	"unsafe"
)

func init() {
	TupleType.Define(Spec{Slots: Slots{Traverse: func(v Value, visit func(Value)) {
		for _, item := range (*Tuple)(v.p).Items() {
			visit(item)
		}
	}}})
	TypeType.Define(Spec{Slots: Slots{Traverse: traverseType}})
}

// Traverse visits the values that v refers to, and may visit one twice. v must
// not be changing: other threads are stopped, or v is theirs to leave alone.
func Traverse(v Value, visit func(Value)) {
	if !v.IsObject() {
		return
	}
	visitSet := func(x Value) {
		if !x.IsNil() {
			visit(x)
		}
	}
	s := v.Shape()
	typ := s.Type
	if typ.Has(Heap) {
		visit(typ.Value())
	}
	for i := range typ.numSlots {
		visitSet(slotField(v, i).Load())
	}
	for i := range s.names {
		visitSet(v.FieldAt(s.offsetOf(i)).Load())
	}
	if typ.Has(HasDict) {
		visitSet(Value{unsafe.Pointer(dictRef(v).Load())})
	}
	if traverse := typ.Slots().Traverse; traverse != nil {
		traverse(v, visitSet)
		return
	}
	w := walker{visit: visitSet}
	w.walk(reflect.NewAt(typ.GoType(), v.p).Elem())
	if e, ok := AsException(v); ok && e.fields.Load() != nil {
		for _, name := range typ.layout.fields {
			visitSet(e.Get(name))
		}
	}
}

func traverseType(v Value, visit func(Value)) {
	if typ := (*Type)(v.p); typ.Has(Heap) {
		visit(typ.Dict().Value())
		for _, ancestor := range typ.MRO() {
			visit(ancestor.Value())
		}
	}
}

// walker finds the Python values in a Go struct and in what it owns.
type walker struct {
	visit func(Value)
	seen  map[unsafe.Pointer]bool
}

// opaque lists the structs that belong to no one object.
var opaque = map[reflect.Type]bool{
	reflect.TypeFor[Header](): true, reflect.TypeFor[Thread](): true, reflect.TypeFor[Runtime](): true,
	reflect.TypeFor[Native](): true,
}

// mayOwnValues leaves out Go's own structs and those of other modules, which
// hold values weakly if at all, and which other goroutines may be changing.
func mayOwnValues(typ reflect.Type) bool {
	ours := path.Dir(reflect.TypeFor[Value]().PkgPath())
	pkg := typ.PkgPath()
	return !opaque[typ] && (pkg == "" || strings.HasPrefix(pkg, ours) && pkg != ours+"/sched")
}

func (w *walker) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		w.walkStruct(v)
	case reflect.Pointer:
		w.walkPointer(v.Type().Elem(), v.UnsafePointer())
	case reflect.Interface:
		if !v.IsNil() {
			w.walk(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		if v.Type().Elem().Kind() > reflect.Complex128 {
			for i := range v.Len() {
				w.walk(v.Index(i))
			}
		}
	case reflect.Map:
		for key, item := range v.Seq2() {
			w.walk(key)
			w.walk(item)
		}
	}
}

func (w *walker) walkStruct(v reflect.Value) {
	switch typ := v.Type(); {
	case typ == reflect.TypeFor[Value]() || typ == reflect.TypeFor[Field]():
		w.visit(Value{v.Field(0).UnsafePointer()})
	case strings.HasPrefix(typ.String(), "object.Ref[") || strings.HasPrefix(typ.String(), "atomic.Pointer["):
		// Both name their target in an empty array, and end with the pointer.
		w.walkPointer(typ.Field(0).Type.Elem().Elem(), v.Field(typ.NumField()-1).UnsafePointer())
	case mayOwnValues(typ):
		for i := range typ.NumField() {
			w.walk(v.Field(i))
		}
	}
}

func (w *walker) walkPointer(target reflect.Type, p unsafe.Pointer) {
	switch {
	case p == nil || w.seen[p]:
	case typeOfStruct[target] != nil:
		w.visit(Value{p})
	case target == reflect.TypeFor[listStore]():
		s := (*listStore)(p)
		w.walk(reflect.ValueOf(s.items(s.length.load())))
	case target == reflect.TypeFor[DictTable]():
		tab := (*DictTable)(p)
		w.walk(reflect.ValueOf(unsafe.Slice(tab.entries, tab.Used())))
	default:
		if w.seen == nil {
			w.seen = map[unsafe.Pointer]bool{}
		}
		w.seen[p] = true
		w.walk(reflect.NewAt(target, p).Elem())
	}
}
