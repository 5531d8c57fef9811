package bytecode

// The instructions, numbered as in CPython 3.14.
const (
	Cache                        Op = 0
	BinarySlice                  Op = 1
	BuildTemplate                Op = 2
	CallFunctionEx               Op = 4
	CheckEGMatch                 Op = 5
	CheckExcMatch                Op = 6
	CleanupThrow                 Op = 7
	DeleteSubscr                 Op = 8
	EndFor                       Op = 9
	EndSend                      Op = 10
	ExitInitCheck                Op = 11
	FormatSimple                 Op = 12
	FormatWithSpec               Op = 13
	GetAIter                     Op = 14
	GetANext                     Op = 15
	GetIter                      Op = 16
	Reserved                     Op = 17
	GetLen                       Op = 18
	GetYieldFromIter             Op = 19
	InterpreterExit              Op = 20
	LoadBuildClass               Op = 21
	LoadLocals                   Op = 22
	MakeFunction                 Op = 23
	MatchKeys                    Op = 24
	MatchMapping                 Op = 25
	MatchSequence                Op = 26
	Nop                          Op = 27
	NotTaken                     Op = 28
	PopExcept                    Op = 29
	PopIter                      Op = 30
	PopTop                       Op = 31
	PushExcInfo                  Op = 32
	PushNull                     Op = 33
	ReturnGenerator              Op = 34
	ReturnValue                  Op = 35
	SetupAnnotations             Op = 36
	StoreSlice                   Op = 37
	StoreSubscr                  Op = 38
	ToBool                       Op = 39
	UnaryInvert                  Op = 40
	UnaryNegative                Op = 41
	UnaryNot                     Op = 42
	WithExceptStart              Op = 43
	BinaryOp                     Op = 44
	BuildInterpolation           Op = 45
	BuildList                    Op = 46
	BuildMap                     Op = 47
	BuildSet                     Op = 48
	BuildSlice                   Op = 49
	BuildString                  Op = 50
	BuildTuple                   Op = 51
	Call                         Op = 52
	CallIntrinsic1               Op = 53
	CallIntrinsic2               Op = 54
	CallKw                       Op = 55
	CompareOp                    Op = 56
	ContainsOp                   Op = 57
	ConvertValue                 Op = 58
	Copy                         Op = 59
	CopyFreeVars                 Op = 60
	DeleteAttr                   Op = 61
	DeleteDeref                  Op = 62
	DeleteFast                   Op = 63
	DeleteGlobal                 Op = 64
	DeleteName                   Op = 65
	DictMerge                    Op = 66
	DictUpdate                   Op = 67
	EndAsyncFor                  Op = 68
	ExtendedArg                  Op = 69
	ForIter                      Op = 70
	GetAwaitable                 Op = 71
	ImportFrom                   Op = 72
	ImportName                   Op = 73
	IsOp                         Op = 74
	JumpBackward                 Op = 75
	JumpBackwardNoInterrupt      Op = 76
	JumpForward                  Op = 77
	ListAppend                   Op = 78
	ListExtend                   Op = 79
	LoadAttr                     Op = 80
	LoadCommonConstant           Op = 81
	LoadConst                    Op = 82
	LoadDeref                    Op = 83
	LoadFast                     Op = 84
	LoadFastAndClear             Op = 85
	LoadFastBorrow               Op = 86
	LoadFastBorrowLoadFastBorrow Op = 87
	LoadFastCheck                Op = 88
	LoadFastLoadFast             Op = 89
	LoadFromDictOrDeref          Op = 90
	LoadFromDictOrGlobals        Op = 91
	LoadGlobal                   Op = 92
	LoadName                     Op = 93
	LoadSmallInt                 Op = 94
	LoadSpecial                  Op = 95
	LoadSuperAttr                Op = 96
	MakeCell                     Op = 97
	MapAdd                       Op = 98
	MatchClass                   Op = 99
	PopJumpIfFalse               Op = 100
	PopJumpIfNone                Op = 101
	PopJumpIfNotNone             Op = 102
	PopJumpIfTrue                Op = 103
	RaiseVarargs                 Op = 104
	Reraise                      Op = 105
	Send                         Op = 106
	SetAdd                       Op = 107
	SetFunctionAttribute         Op = 108
	SetUpdate                    Op = 109
	StoreAttr                    Op = 110
	StoreDeref                   Op = 111
	StoreFast                    Op = 112
	StoreFastLoadFast            Op = 113
	StoreFastStoreFast           Op = 114
	StoreGlobal                  Op = 115
	StoreName                    Op = 116
	Swap                         Op = 117
	UnpackEx                     Op = 118
	UnpackSequence               Op = 119
	YieldValue                   Op = 120
	Resume                       Op = 128

	// Pseudo-instructions exist only inside the compiler.
	AnnotationsPlaceholder Op = 256
	Jump                   Op = 257
	JumpIfFalse            Op = 258
	JumpIfTrue             Op = 259
	JumpNoInterrupt        Op = 260
	LoadClosure            Op = 261
	PopBlock               Op = 262
	SetupCleanup           Op = 263
	SetupFinally           Op = 264
	SetupWith              Op = 265
	StoreFastMaybeNull     Op = 266
)

// table gives each instruction's name, cache entries, pops, pushes, the way its
// argument changes those two, and its traits.
var table = [NumOps]opInfo{
	Cache:                        {"CACHE", 0, 0, 0, fixed, Internal},
	BinarySlice:                  {"BINARY_SLICE", 0, 3, 1, fixed, 0},
	BuildTemplate:                {"BUILD_TEMPLATE", 0, 2, 1, fixed, 0},
	CallFunctionEx:               {"CALL_FUNCTION_EX", 0, 4, 1, fixed, 0},
	CheckEGMatch:                 {"CHECK_EG_MATCH", 0, 2, 2, fixed, 0},
	CheckExcMatch:                {"CHECK_EXC_MATCH", 0, 2, 2, fixed, 0},
	CleanupThrow:                 {"CLEANUP_THROW", 0, 3, 2, fixed, 0},
	DeleteSubscr:                 {"DELETE_SUBSCR", 0, 2, 0, fixed, 0},
	EndFor:                       {"END_FOR", 0, 1, 0, fixed, 0},
	EndSend:                      {"END_SEND", 0, 2, 1, fixed, 0},
	ExitInitCheck:                {"EXIT_INIT_CHECK", 0, 1, 0, fixed, Internal},
	FormatSimple:                 {"FORMAT_SIMPLE", 0, 1, 1, fixed, 0},
	FormatWithSpec:               {"FORMAT_WITH_SPEC", 0, 2, 1, fixed, 0},
	GetAIter:                     {"GET_AITER", 0, 1, 1, fixed, 0},
	GetANext:                     {"GET_ANEXT", 0, 1, 2, fixed, 0},
	GetIter:                      {"GET_ITER", 0, 1, 1, fixed, 0},
	Reserved:                     {"RESERVED", 0, 0, 0, fixed, Internal},
	GetLen:                       {"GET_LEN", 0, 1, 2, fixed, 0},
	GetYieldFromIter:             {"GET_YIELD_FROM_ITER", 0, 1, 1, fixed, 0},
	InterpreterExit:              {"INTERPRETER_EXIT", 0, 1, 0, fixed, Internal},
	LoadBuildClass:               {"LOAD_BUILD_CLASS", 0, 0, 1, fixed, 0},
	LoadLocals:                   {"LOAD_LOCALS", 0, 0, 1, fixed, 0},
	MakeFunction:                 {"MAKE_FUNCTION", 0, 1, 1, fixed, 0},
	MatchKeys:                    {"MATCH_KEYS", 0, 2, 3, fixed, 0},
	MatchMapping:                 {"MATCH_MAPPING", 0, 1, 2, fixed, 0},
	MatchSequence:                {"MATCH_SEQUENCE", 0, 1, 2, fixed, 0},
	Nop:                          {"NOP", 0, 0, 0, fixed, 0},
	NotTaken:                     {"NOT_TAKEN", 0, 0, 0, fixed, 0},
	PopExcept:                    {"POP_EXCEPT", 0, 1, 0, fixed, 0},
	PopIter:                      {"POP_ITER", 0, 1, 0, fixed, 0},
	PopTop:                       {"POP_TOP", 0, 1, 0, fixed, 0},
	PushExcInfo:                  {"PUSH_EXC_INFO", 0, 1, 2, fixed, 0},
	PushNull:                     {"PUSH_NULL", 0, 0, 1, fixed, 0},
	ReturnGenerator:              {"RETURN_GENERATOR", 0, 0, 1, fixed, 0},
	ReturnValue:                  {"RETURN_VALUE", 0, 1, 1, fixed, Stops},
	SetupAnnotations:             {"SETUP_ANNOTATIONS", 0, 0, 0, fixed, 0},
	StoreSlice:                   {"STORE_SLICE", 0, 4, 0, fixed, 0},
	StoreSubscr:                  {"STORE_SUBSCR", 1, 3, 0, fixed, 0},
	ToBool:                       {"TO_BOOL", 3, 1, 1, fixed, 0},
	UnaryInvert:                  {"UNARY_INVERT", 0, 1, 1, fixed, 0},
	UnaryNegative:                {"UNARY_NEGATIVE", 0, 1, 1, fixed, 0},
	UnaryNot:                     {"UNARY_NOT", 0, 1, 1, fixed, 0},
	WithExceptStart:              {"WITH_EXCEPT_START", 0, 5, 6, fixed, 0},
	BinaryOp:                     {"BINARY_OP", 5, 2, 1, fixed, HasArg},
	BuildInterpolation:           {"BUILD_INTERPOLATION", 0, 2, 1, popsLowBit, HasArg},
	BuildList:                    {"BUILD_LIST", 0, 0, 1, popsArg, HasArg},
	BuildMap:                     {"BUILD_MAP", 0, 0, 1, popsPairs, HasArg},
	BuildSet:                     {"BUILD_SET", 0, 0, 1, popsArg, HasArg},
	BuildSlice:                   {"BUILD_SLICE", 0, 0, 1, popsArg, HasArg},
	BuildString:                  {"BUILD_STRING", 0, 0, 1, popsArg, HasArg},
	BuildTuple:                   {"BUILD_TUPLE", 0, 0, 1, popsArg, HasArg},
	Call:                         {"CALL", 3, 2, 1, popsArg, HasArg},
	CallIntrinsic1:               {"CALL_INTRINSIC_1", 0, 1, 1, fixed, HasArg},
	CallIntrinsic2:               {"CALL_INTRINSIC_2", 0, 2, 1, fixed, HasArg},
	CallKw:                       {"CALL_KW", 3, 3, 1, popsArg, HasArg},
	CompareOp:                    {"COMPARE_OP", 1, 2, 1, fixed, HasArg},
	ContainsOp:                   {"CONTAINS_OP", 1, 2, 1, fixed, HasArg},
	ConvertValue:                 {"CONVERT_VALUE", 0, 1, 1, fixed, HasArg},
	Copy:                         {"COPY", 0, 0, 1, peeksArg, HasArg},
	CopyFreeVars:                 {"COPY_FREE_VARS", 0, 0, 0, fixed, HasArg},
	DeleteAttr:                   {"DELETE_ATTR", 0, 1, 0, fixed, HasArg | HasName},
	DeleteDeref:                  {"DELETE_DEREF", 0, 0, 0, fixed, HasArg | HasFree},
	DeleteFast:                   {"DELETE_FAST", 0, 0, 0, fixed, HasArg | HasLocal},
	DeleteGlobal:                 {"DELETE_GLOBAL", 0, 0, 0, fixed, HasArg | HasName},
	DeleteName:                   {"DELETE_NAME", 0, 0, 0, fixed, HasArg | HasName},
	DictMerge:                    {"DICT_MERGE", 0, 4, 3, peeksArg, HasArg},
	DictUpdate:                   {"DICT_UPDATE", 0, 1, 0, peeksArg, HasArg},
	EndAsyncFor:                  {"END_ASYNC_FOR", 0, 2, 0, fixed, HasArg | HasJump | Backward},
	ExtendedArg:                  {"EXTENDED_ARG", 0, 0, 0, fixed, HasArg},
	ForIter:                      {"FOR_ITER", 1, 1, 2, fixed, HasArg | HasJump},
	GetAwaitable:                 {"GET_AWAITABLE", 0, 1, 1, fixed, HasArg},
	ImportFrom:                   {"IMPORT_FROM", 0, 1, 2, fixed, HasArg | HasName},
	ImportName:                   {"IMPORT_NAME", 0, 2, 1, fixed, HasArg | HasName},
	IsOp:                         {"IS_OP", 0, 2, 1, fixed, HasArg},
	JumpBackward:                 {"JUMP_BACKWARD", 1, 0, 0, fixed, HasArg | HasJump | Backward | Stops},
	JumpBackwardNoInterrupt:      {"JUMP_BACKWARD_NO_INTERRUPT", 0, 0, 0, fixed, HasArg | HasJump | Backward | Stops},
	JumpForward:                  {"JUMP_FORWARD", 0, 0, 0, fixed, HasArg | HasJump | Stops},
	ListAppend:                   {"LIST_APPEND", 0, 1, 0, peeksArg, HasArg},
	ListExtend:                   {"LIST_EXTEND", 0, 1, 0, peeksArg, HasArg},
	LoadAttr:                     {"LOAD_ATTR", 9, 1, 1, pushesLowBit, HasArg | HasName},
	LoadCommonConstant:           {"LOAD_COMMON_CONSTANT", 0, 0, 1, fixed, HasArg},
	LoadConst:                    {"LOAD_CONST", 0, 0, 1, fixed, HasArg | HasConst},
	LoadDeref:                    {"LOAD_DEREF", 0, 0, 1, fixed, HasArg | HasLocal},
	LoadFast:                     {"LOAD_FAST", 0, 0, 1, fixed, HasArg | HasLocal},
	LoadFastAndClear:             {"LOAD_FAST_AND_CLEAR", 0, 0, 1, fixed, HasArg | HasLocal},
	LoadFastBorrow:               {"LOAD_FAST_BORROW", 0, 0, 1, fixed, HasArg | HasLocal},
	LoadFastBorrowLoadFastBorrow: {"LOAD_FAST_BORROW_LOAD_FAST_BORROW", 0, 0, 2, fixed, HasArg | HasLocal},
	LoadFastCheck:                {"LOAD_FAST_CHECK", 0, 0, 1, fixed, HasArg | HasLocal},
	LoadFastLoadFast:             {"LOAD_FAST_LOAD_FAST", 0, 0, 2, fixed, HasArg | HasLocal},
	LoadFromDictOrDeref:          {"LOAD_FROM_DICT_OR_DEREF", 0, 1, 1, fixed, HasArg | HasFree},
	LoadFromDictOrGlobals:        {"LOAD_FROM_DICT_OR_GLOBALS", 0, 1, 1, fixed, HasArg | HasName},
	LoadGlobal:                   {"LOAD_GLOBAL", 4, 0, 1, pushesLowBit, HasArg | HasName},
	LoadName:                     {"LOAD_NAME", 0, 0, 1, fixed, HasArg | HasName},
	LoadSmallInt:                 {"LOAD_SMALL_INT", 0, 0, 1, fixed, HasArg},
	LoadSpecial:                  {"LOAD_SPECIAL", 0, 1, 2, fixed, HasArg},
	LoadSuperAttr:                {"LOAD_SUPER_ATTR", 1, 3, 1, pushesLowBit, HasArg | HasName},
	MakeCell:                     {"MAKE_CELL", 0, 0, 0, fixed, HasArg | HasFree},
	MapAdd:                       {"MAP_ADD", 0, 2, 0, peeksArg, HasArg},
	MatchClass:                   {"MATCH_CLASS", 0, 3, 1, fixed, HasArg},
	PopJumpIfFalse:               {"POP_JUMP_IF_FALSE", 1, 1, 0, fixed, HasArg | HasJump},
	PopJumpIfNone:                {"POP_JUMP_IF_NONE", 1, 1, 0, fixed, HasArg | HasJump},
	PopJumpIfNotNone:             {"POP_JUMP_IF_NOT_NONE", 1, 1, 0, fixed, HasArg | HasJump},
	PopJumpIfTrue:                {"POP_JUMP_IF_TRUE", 1, 1, 0, fixed, HasArg | HasJump},
	RaiseVarargs:                 {"RAISE_VARARGS", 0, 0, 0, popsArg, HasArg | Stops},
	Reraise:                      {"RERAISE", 0, 1, 0, peeksArg, HasArg | Stops},
	Send:                         {"SEND", 1, 2, 2, fixed, HasArg | HasJump},
	SetAdd:                       {"SET_ADD", 0, 1, 0, peeksArg, HasArg},
	SetFunctionAttribute:         {"SET_FUNCTION_ATTRIBUTE", 0, 2, 1, fixed, HasArg},
	SetUpdate:                    {"SET_UPDATE", 0, 1, 0, peeksArg, HasArg},
	StoreAttr:                    {"STORE_ATTR", 4, 2, 0, fixed, HasArg | HasName},
	StoreDeref:                   {"STORE_DEREF", 0, 1, 0, fixed, HasArg | HasFree},
	StoreFast:                    {"STORE_FAST", 0, 1, 0, fixed, HasArg | HasLocal},
	StoreFastLoadFast:            {"STORE_FAST_LOAD_FAST", 0, 1, 1, fixed, HasArg | HasLocal},
	StoreFastStoreFast:           {"STORE_FAST_STORE_FAST", 0, 2, 0, fixed, HasArg | HasLocal},
	StoreGlobal:                  {"STORE_GLOBAL", 0, 1, 0, fixed, HasArg | HasName},
	StoreName:                    {"STORE_NAME", 0, 1, 0, fixed, HasArg | HasName},
	Swap:                         {"SWAP", 0, 0, 0, peeksArg, HasArg},
	UnpackEx:                     {"UNPACK_EX", 0, 1, 1, pushesBytes, HasArg},
	UnpackSequence:               {"UNPACK_SEQUENCE", 1, 1, 0, pushesArg, HasArg},
	YieldValue:                   {"YIELD_VALUE", 0, 1, 1, fixed, HasArg},
	Resume:                       {"RESUME", 0, 0, 0, fixed, HasArg},
	AnnotationsPlaceholder:       {"ANNOTATIONS_PLACEHOLDER", 0, 0, 0, fixed, 0},
	Jump:                         {"JUMP", 0, 0, 0, fixed, HasArg | HasJump | Stops},
	JumpIfFalse:                  {"JUMP_IF_FALSE", 0, 1, 1, fixed, HasArg | HasJump},
	JumpIfTrue:                   {"JUMP_IF_TRUE", 0, 1, 1, fixed, HasArg | HasJump},
	JumpNoInterrupt:              {"JUMP_NO_INTERRUPT", 0, 0, 0, fixed, HasArg | HasJump | Stops},
	LoadClosure:                  {"LOAD_CLOSURE", 0, 0, 1, fixed, HasArg | HasLocal},
	PopBlock:                     {"POP_BLOCK", 0, 0, 0, fixed, 0},
	SetupCleanup:                 {"SETUP_CLEANUP", 0, 0, 0, fixed, HasArg | HasHandler},
	SetupFinally:                 {"SETUP_FINALLY", 0, 0, 0, fixed, HasArg | HasHandler},
	SetupWith:                    {"SETUP_WITH", 0, 0, 0, fixed, HasArg | HasHandler},
	StoreFastMaybeNull:           {"STORE_FAST_MAYBE_NULL", 0, 1, 0, fixed, HasArg | HasLocal},
}
