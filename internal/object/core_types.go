package object

// The storage of the types whose address must be a constant.
var (
	objectType, typeType, noneType, ellipsisType, notImplementedType Type

	intType, boolType, floatType, strType, bytesType Type

	tupleType, listType, dictType, functionType, methodType, cellType Type
)

// The types whose layout this package defines.
var (
	ObjectType         = declare[Header](&objectType, "object", nil, Subclassable, kindPlain)
	TypeType           = declare[Type](&typeType, "type", ObjectType, Subclassable|WeakRefable|VariableSize, kindType)
	NoneType           = declare[Header](&noneType, "NoneType", ObjectType, 0, kindOther)
	EllipsisType       = declare[Header](&ellipsisType, "ellipsis", ObjectType, 0, kindOther)
	NotImplementedType = declare[Header](&notImplementedType, "NotImplementedType", ObjectType, 0, kindOther)

	IntType     = declare[BoxedInt](&intType, "int", ObjectType, Subclassable|MatchSelf|VariableSize, kindInt)
	BoolType    = declare[BoxedInt](&boolType, "bool", IntType, 0, kindInt)
	FloatType   = declare[BoxedFloat](&floatType, "float", ObjectType, Subclassable|MatchSelf, kindFloat)
	ComplexType = NewType[Complex]("complex", ObjectType, Subclassable)
	StrType     = declare[Str](&strType, "str", ObjectType, Subclassable|MatchSelf, kindStr)
	BytesType   = declare[Bytes](&bytesType, "bytes", ObjectType, Subclassable|MatchSelf|VariableSize, kindBytes)

	TupleType = declare[Tuple](&tupleType, "tuple", ObjectType, Subclassable|MatchSelf|MatchSequence|VariableSize, kindTuple)
	ListType  = declare[List](&listType, "list", ObjectType, Subclassable|MatchSelf|MatchSequence, kindList)
	DictType  = declare[Dict](&dictType, "dict", ObjectType, Subclassable|MatchSelf|MatchMapping, kindDict)
	SliceType = NewType[Slice]("slice", ObjectType, 0)
	RangeType = NewType[Range]("range", ObjectType, MatchSequence)

	MappingProxyType  = NewType[MappingProxy]("mappingproxy", ObjectType, MatchMapping)
	ListIteratorType  = NewType[SeqIterator]("list_iterator", ObjectType, 0)
	TupleIteratorType = NewType[SeqIterator]("tuple_iterator", ObjectType, 0)
	SeqIteratorType   = NewType[SeqIterator]("iterator", ObjectType, 0)
	RangeIteratorType = NewType[RangeIterator]("range_iterator", ObjectType, 0)

	ModuleType    = declare[Module](new(Type), "module", ObjectType, Subclassable|HasDict|WeakRefable, kindModule)
	NamespaceType = NewType[Namespace]("types.SimpleNamespace", ObjectType, Subclassable|HasDict)
	CodeType      = NewType[Code]("code", ObjectType, WeakRefable)
	FunctionType  = declare[Function](&functionType, "function", ObjectType, HasDict|WeakRefable, kindOther)
	MethodType    = declare[Method](&methodType, "method", ObjectType, WeakRefable, kindOther)
	CellType      = declare[Cell](&cellType, "cell", ObjectType, 0, kindOther)
	TracebackType = NewType[Traceback]("traceback", ObjectType, 0)

	BuiltinType               = NewType[Builtin]("builtin_function_or_method", ObjectType, WeakRefable)
	MethodDescriptorType      = NewType[Builtin]("method_descriptor", ObjectType, 0)
	ClassMethodDescriptorType = NewType[Builtin]("classmethod_descriptor", ObjectType, 0)
	WrapperDescriptorType     = NewType[Builtin]("wrapper_descriptor", ObjectType, 0)
	MethodWrapperType         = NewType[Builtin]("method-wrapper", ObjectType, 0)
	GetSetType                = NewType[GetSet]("getset_descriptor", ObjectType, 0)
	MemberType                = NewType[GetSet]("member_descriptor", ObjectType, 0)

	PropertyType     = NewType[Property]("property", ObjectType, Subclassable)
	ClassMethodType  = NewType[Decorated]("classmethod", ObjectType, Subclassable|HasDict)
	StaticMethodType = NewType[Decorated]("staticmethod", ObjectType, Subclassable|HasDict)
	SuperType        = NewType[Super]("super", ObjectType, Subclassable)
	TupleGetterType  = NewType[TupleGetter]("collections._tuplegetter", ObjectType, 0)
)

// Names that this package looks up.
var (
	nameBases        = Intern("__bases__")
	nameBuiltins     = Intern("builtins")
	nameClass        = Intern("__class__")
	nameClassGetItem = Intern("__class_getitem__")
	nameDel          = Intern("__del__")
	nameDoc          = Intern("__doc__")
	nameFormat       = Intern("__format__")
	nameGetAttr      = Intern("__getattr__")
	nameGetAttribute = Intern("__getattribute__")
	nameHash         = Intern("__hash__")
	nameInit         = Intern("__init__")
	nameKeys         = Intern("keys")
	nameLengthHint   = Intern("__length_hint__")
	nameModule       = Intern("__module__")
	nameName         = Intern("__name__")
	nameNew          = Intern("__new__")
	nameStaticAttrs  = Intern("__static_attributes__")
)
