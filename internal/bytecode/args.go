package bytecode

// Arguments of BinaryOp.
const (
	NbAdd = iota
	NbAnd
	NbFloorDivide
	NbLshift
	NbMatrixMultiply
	NbMultiply
	NbRemainder
	NbOr
	NbPower
	NbRshift
	NbSubtract
	NbTrueDivide
	NbXor
	NbInplaceAdd
	NbInplaceAnd
	NbInplaceFloorDivide
	NbInplaceLshift
	NbInplaceMatrixMultiply
	NbInplaceMultiply
	NbInplaceRemainder
	NbInplaceOr
	NbInplacePower
	NbInplaceRshift
	NbInplaceSubtract
	NbInplaceTrueDivide
	NbInplaceXor
	NbSubscr
)

// NbInplace is the distance from an operator to its in-place form.
const NbInplace = NbInplaceAdd - NbAdd

// Comparisons. The argument of CompareOp holds one of them above CompareShift.
const (
	CmpLt = iota
	CmpLe
	CmpEq
	CmpNe
	CmpGt
	CmpGe
)

// Fields in the argument of CompareOp.
const (
	CompareShift  = 5
	CompareToBool = 16 // the result is converted to bool
)

// CompareArg returns CompareOp's argument for a comparison. Its low bits are the
// outcomes that make it true: unordered 1, less 2, greater 4, equal 8.
func CompareArg(cmp int) int {
	outcomes := [...]int{CmpLt: 2, CmpLe: 10, CmpEq: 8, CmpNe: 7, CmpGt: 4, CmpGe: 12}
	return cmp<<CompareShift | outcomes[cmp]
}

// Arguments of CallIntrinsic1.
const (
	IntrinsicPrint = iota + 1
	IntrinsicImportStar
	IntrinsicStopIterationError
	IntrinsicAsyncGenWrap
	IntrinsicUnaryPositive
	IntrinsicListToTuple
	IntrinsicTypeVar
	IntrinsicParamSpec
	IntrinsicTypeVarTuple
	IntrinsicSubscriptGeneric
	IntrinsicTypeAlias
)

// Arguments of CallIntrinsic2.
const (
	IntrinsicPrepReraiseStar = iota + 1
	IntrinsicTypeVarWithBound
	IntrinsicTypeVarWithConstraints
	IntrinsicSetFunctionTypeParams
	IntrinsicSetTypeParamDefault
)

// Arguments of LoadSpecial.
const (
	SpecialEnter = iota
	SpecialExit
	SpecialAEnter
	SpecialAExit
)

// SpecialNames holds the method that each argument of LoadSpecial loads.
var SpecialNames = [...]string{"__enter__", "__exit__", "__aenter__", "__aexit__"}

// Arguments of LoadCommonConstant.
const (
	CommonAssertionError = iota
	CommonNotImplementedError
	CommonTuple
	CommonAll
	CommonAny
)

// Arguments of ConvertValue. BuildInterpolation holds one, or zero, in arg>>2.
const (
	ConvertStr = iota + 1
	ConvertRepr
	ConvertASCII
)

// Arguments of SetFunctionAttribute.
const (
	FuncDefaults = 1 << iota
	FuncKwDefaults
	FuncAnnotations
	FuncClosure
	FuncAnnotate
)

// Arguments of Resume.
const (
	ResumeAtStart = iota
	ResumeAfterYield
	ResumeAfterYieldFrom
	ResumeAfterAwait
	// ResumeOutsideTry is added after a yield that no try or with statement covers.
	ResumeOutsideTry
)

// Arguments of GetAwaitable, which choose its error message.
const (
	AwaitExpr = iota
	AwaitAEnter
	AwaitAExit
)
