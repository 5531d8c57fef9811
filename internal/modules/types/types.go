// Package types is the module _types, which names the types that builtins does not.
package types

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// capsuleType has no instances, as there are no C extensions to make them.
var capsuleType = object.NewType[object.Header]("PyCapsule", object.ObjectType, 0)

// exported maps a static type's name to its names in the module. Several of the
// types belong to sibling packages.
var exported = map[string][]string{
	"async_generator":            {"AsyncGeneratorType"},
	"builtin_function_or_method": {"BuiltinFunctionType", "BuiltinMethodType"},
	"cell":                       {"CellType"},
	"classmethod_descriptor":     {"ClassMethodDescriptorType"},
	"code":                       {"CodeType"},
	"coroutine":                  {"CoroutineType"},
	"ellipsis":                   {"EllipsisType"},
	"frame":                      {"FrameType"},
	"function":                   {"FunctionType", "LambdaType"},
	"generator":                  {"GeneratorType"},
	"getset_descriptor":          {"GetSetDescriptorType"},
	"mappingproxy":               {"MappingProxyType"},
	"member_descriptor":          {"MemberDescriptorType"},
	"method":                     {"MethodType"},
	"method-wrapper":             {"MethodWrapperType"},
	"method_descriptor":          {"MethodDescriptorType"},
	"module":                     {"ModuleType"},
	"NoneType":                   {"NoneType"},
	"NotImplementedType":         {"NotImplementedType"},
	"traceback":                  {"TracebackType"},
	"types.GenericAlias":         {"GenericAlias"},
	"types.SimpleNamespace":      {"SimpleNamespace"},
	"typing.Union":               {"UnionType"},
	"wrapper_descriptor":         {"WrapperDescriptorType"},
}

func init() {
	object.RegisterModule("_types", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.Const("CapsuleType", capsuleType))
		for _, typ := range object.StaticTypes() {
			for _, name := range exported[typ.Name()] {
				m.Set(t, name, typ.Value())
			}
		}
		return nil
	})
}
