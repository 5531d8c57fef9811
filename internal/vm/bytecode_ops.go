package vm

import (
	"github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/object"
)

// The bytecode instructions that have no register instruction of their own run
// through this table, on the registers of their operands.

// step is one of those instructions as it runs.
type step struct {
	*thread
	f  *Frame
	in *instr
}

// operand returns the i'th operand, the deepest being the first.
func (s step) operand(i int) object.Value { return s.f.regs.get(s.in.operand(i)) }
func (s step) last() object.Value         { return s.operand(int(s.in.n) - 1) }
func (s step) arg() int                   { return int(s.in.k) }
func (s step) name() *object.Str          { return s.f.name(s.in) }
func (s step) py() *object.Thread         { return &s.Thread }

// second sets the upper of two results. The operands may be lost by it.
func (s step) second(v object.Value) { s.f.regs.set(s.in.c, v) }

type bytecodeOp struct {
	run func(s step) (object.Value, error)
	// made is how many values it makes. The rest of what it pushes are its deepest operands, unchanged.
	made int
	// calm marks expressions that store nothing, so that an update may contain them.
	calm bool
}

// Results returns how many values OpBytecode makes.
func Results(op bytecode.Op, arg int) int {
	if op == bytecode.LoadSuperAttr {
		return 1 + arg&1
	}
	return bytecodeOps[op].made
}

var bytecodeOps [bytecode.NumOps]bytecodeOp

func runBytecode(t *thread, f *Frame, in *instr) error {
	v, err := bytecodeOps[in.b].run(step{t, f, in})
	if in.a == noReg || t.frame != f { // a frame that it has pushed will give the result
		return err
	}
	return f.give(in, v, err)
}

func init() {
	bytecodeOps = [...]bytecodeOp{
		bytecode.BinarySlice:   {step.binarySlice, 1, true},
		bytecode.StoreSlice:    {step.storeSlice, 0, false},
		bytecode.DeleteSubscr:  {step.deleteSubscr, 0, false},
		bytecode.BuildSlice:    {step.buildSlice, 1, true},
		bytecode.BuildSet:      {step.buildSet, 1, false},
		bytecode.BuildMap:      {step.buildMap, 1, false},
		bytecode.SetAdd:        {step.setAdd, 0, false},
		bytecode.SetUpdate:     {step.setUpdate, 0, false},
		bytecode.MapAdd:        {step.mapAdd, 0, false},
		bytecode.ListExtend:    {step.listExtend, 0, false},
		bytecode.DictUpdate:    {step.dictUpdate, 0, false},
		bytecode.DictMerge:     {step.dictMerge, 0, false},
		bytecode.GetIter:       {step.getIter, 1, false},
		bytecode.ToBool:        {step.toBool, 1, true},
		bytecode.UnaryNot:      {step.unaryNot, 1, true},
		bytecode.UnaryNegative: {step.unaryNegative, 1, true},
		bytecode.UnaryInvert:   {step.unaryInvert, 1, true},
		bytecode.CompareOp:     {step.compare, 1, true},
		bytecode.IsOp:          {step.is, 1, true},
		bytecode.ContainsOp:    {step.contains, 1, true},

		bytecode.FormatSimple:       {step.formatSimple, 1, false},
		bytecode.FormatWithSpec:     {step.formatWithSpec, 1, false},
		bytecode.ConvertValue:       {step.convertValue, 1, false},
		bytecode.BuildString:        {step.buildString, 1, false},
		bytecode.BuildInterpolation: {step.buildInterpolation, 1, false},
		bytecode.BuildTemplate:      {step.buildTemplate, 1, false},

		bytecode.GetLen:        {step.getLen, 1, false},
		bytecode.MatchMapping:  {step.matchMapping, 1, false},
		bytecode.MatchSequence: {step.matchSequence, 1, false},
		bytecode.MatchKeys:     {step.matchKeys, 1, false},
		bytecode.MatchClass:    {step.matchClass, 1, false},

		bytecode.MakeCell:              {step.makeCell, 1, false},
		bytecode.DeleteAttr:            {step.deleteAttr, 0, false},
		bytecode.DeleteDeref:           {step.deleteDeref, 0, false},
		bytecode.DeleteGlobal:          {step.deleteGlobal, 0, false},
		bytecode.DeleteName:            {step.deleteName, 0, false},
		bytecode.LoadLocals:            {step.loadLocals, 1, false},
		bytecode.LoadFromDictOrDeref:   {step.loadFromDictOrDeref, 1, false},
		bytecode.LoadFromDictOrGlobals: {step.loadFromDictOrGlobals, 1, false},
		bytecode.LoadBuildClass:        {step.loadBuildClass, 1, false},
		bytecode.LoadCommonConstant:    {step.loadCommonConstant, 1, false},
		bytecode.LoadSuperAttr:         {step.loadSuperAttr, 1, false},
		bytecode.SetupAnnotations:      {step.setupAnnotations, 0, false},
		bytecode.ImportName:            {step.importName, 1, false},
		bytecode.ImportFrom:            {step.importFrom, 1, false},

		bytecode.MakeFunction:         {step.makeFunction, 1, false},
		bytecode.SetFunctionAttribute: {step.setFunctionAttribute, 1, false},
		bytecode.CallFunctionEx:       {step.callFunctionEx, 1, false},
		bytecode.CallKw:               {step.callKw, 1, false},
		bytecode.CallIntrinsic1:       {step.intrinsic1, 1, false},
		bytecode.CallIntrinsic2:       {step.intrinsic2, 1, false},

		bytecode.PushExcInfo:     {step.pushExcInfo, 2, false},
		bytecode.PopExcept:       {step.popExcept, 0, false},
		bytecode.CheckExcMatch:   {step.checkExcMatch, 1, false},
		bytecode.CheckEGMatch:    {step.checkEGMatch, 2, false},
		bytecode.LoadSpecial:     {step.loadSpecial, 2, false},
		bytecode.WithExceptStart: {step.withExceptStart, 1, false},

		bytecode.GetYieldFromIter: {step.getYieldFromIter, 1, false},
		bytecode.GetAwaitable:     {step.getAwaitable, 1, false},
		bytecode.GetAIter:         {step.getAIter, 1, false},
		bytecode.GetANext:         {step.getANext, 1, false},
		bytecode.EndAsyncFor:      {step.endAsyncFor, 0, false},
		bytecode.CleanupThrow:     {step.cleanupThrow, 2, false},

		bytecode.NumOps - 1: {},
	}
}
