package object

import (
	"maps"
	"slices"
)

// Module is a module. Its namespace is its __dict__.
type Module struct{ Header }

// NewModule returns a module with a name and the other standard attributes set to None.
func NewModule(t *Thread, name string) *Module { return NewModuleWithDict(t, name, NewDict(t)) }

// NewModuleWithDict is NewModule for a namespace that exists already.
func NewModuleWithDict(t *Thread, name string, d *Dict) *Module {
	m := New[Module](t, ModuleType)
	dictRef(m.Value()).Store(d)
	m.Reset(t, NewStr(name), None)
	return m
}

// Reset sets the module's name and docstring, and its other standard attributes to None.
func (m *Module) Reset(t *Thread, name *Str, doc Value) {
	m.Set(t, "__name__", name.Value())
	m.Set(t, "__doc__", doc)
	for _, attr := range []string{"__package__", "__loader__", "__spec__"} {
		m.Set(t, attr, None)
	}
}

// AsModule returns v if it is a module.
func AsModule(v Value) (*Module, bool) {
	if v.hasKind(kindModule) {
		return (*Module)(v.p), true
	}
	return nil, false
}

// Dict returns the module's namespace.
func (m *Module) Dict(t *Thread) *Dict { return InstanceDict(t, m.Value()) }

// Set binds a name in the module.
func (m *Module) Set(t *Thread, name string, v Value) { m.Dict(t).SetStr(t, Intern(name), v) }

// Add binds members in the module.
func (m *Module) Add(t *Thread, members ...Member) {
	for _, member := range members {
		name, v := member.Build(nil, m)
		m.Set(t, name, v)
	}
}

// Build makes a type a member of a module, under its own name.
func (typ *Type) Build(*Type, *Module) (string, Value) { return typ.ShortName().s, typ.Value() }

// ModuleInit fills a built-in module, each time that it is imported afresh.
type ModuleInit = func(t *Thread, m *Module) error

var builtinModules = map[string]ModuleInit{}

// RegisterModule declares a built-in module. Call it only from init functions.
func RegisterModule(name string, init ModuleInit) { builtinModules[name] = init }

// BuiltinModule returns what fills the named built-in module, or nil.
func BuiltinModule(name string) ModuleInit { return builtinModules[name] }

// BuiltinModuleNames returns the names of the built-in modules, sorted.
func BuiltinModuleNames() []string { return slices.Sorted(maps.Keys(builtinModules)) }

// Namespace is a types.SimpleNamespace.
type Namespace struct{ Header }

// NewNamespace returns an empty SimpleNamespace; fill it with SetOwnAttr.
func NewNamespace(t *Thread) Value { return Alloc(t, NamespaceType) }

// MappingProxy is a read-only view of a mapping.
type MappingProxy struct {
	Header
	Mapping Value
}

// NewMappingProxy returns a view of mapping.
func NewMappingProxy(mapping Value) Value {
	return (&MappingProxy{MappingProxyType.ObjectHeader(), mapping}).Value()
}
