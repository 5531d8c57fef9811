package lifetime

import (
	"path"
	"runtime"
	"slices"
	"strings"
)

// A search cannot see Go's variables, so an object that only a built-in holds,
// such as an item of the half-built list(map(f, xs)), would look dead. Nothing
// is finalized unless every one of Gorgon's functions that is in progress, in
// any goroutine, is declared here. Reading the stacks costs the hot paths nothing.

// transparent declares code that, whenever it polls, blocks or runs Python code,
// has every object that it will use again on the value stack or reachable from
// it. An entry is a package, a file, or a function with its closures.
var transparent = setOf(`
	bzip goroutine interp lifetime vm execmem ops bind sched signals host oscall diag diag/observe diag/schedule diag/timeline

	object/attr.go object/builtin.go object/call.go object/compare.go object/descriptor.go object/finalize.go
	object/isinstance.go object/items.go object/operators.go object/repr.go object/runtime_threads.go
	object/slot_dispatch.go object/slot_wrappers.go object/thread.go object/thread_wait.go object/weakref.go
	object/finalize_throttle.go object/signal_shield.go object/ahead.go object/source.go
	object.Advance object.Next object.NextPair object.each object.EachAtOnce object.EachHashed object.Seek
	object.Gather object.drain object.drainToList object.addBatch object.nextFew object.ToList object.ToSet object.ToTuple
	object.Call1 object.Call2 object.callPushing object.(*List).Extend object.(*List).extendByIterating object.(*Set).Update

	collection/cursor.go collection.UpdateDict collection.setPairs
	types/dict/update.go types/list.extend types/list.initialize types/set.constructFrozen types/set.initialize types/tuple.construct
	types/stringlike.joinItems types/stringlike.joinStr modules/collections.countElements
	modules/builtins.(*lockstep).fill modules/builtins.nextCounted modules/builtins.nextMapped modules/builtins.nextZipped modules/builtins.nextZippedPair
	modules/builtins.extremum.call modules/builtins.extremum.of modules/builtins.sorted modules/builtins/any_all.go modules/builtins/sum.go
	modules/functools.(*cache).compute modules/functools.callCached
	modules/itertools.nextChained modules/itertools.nextInSlice

	bridge/calls.go bridge/channel.go bridge/function.go bridge/program.go bridge/registers.go bridge/sequence.go

	types/class/new.go types/descriptor types/function/method.go types/generator types/module types/super

	modules/asyncio/step.go modules/builtins/attributes.go
	modules/builtins/class.go modules/builtins/console.go modules/builtins/execute.go modules/builtins/next.go
	modules/contextvars.contextRun modules/functools.callPartial modules/gc modules/imp/bootstrap.go modules/imp/import.go
	modules/io modules/posix modules/queue modules/selectmod modules/signal modules/socket modules/thread modules/time
	modules/mmap.newMap modules/sqlite3.connect modules/sqlite3.initConnection modules/sqlite3.guarded.Build
	modules/sqlite3.(*connection).dropStaleReaders modules/sqlite3.connectionExecute modules/sqlite3.cursorExecute
`)

// opaque lists the exceptions within the above. Most of them have an exception in hand while they run more code.
var opaque = setOf(`
	vm.bindArguments vm.(*thread).unwind ops/match.go ops.Raise ops.UnpackStar
	modules/builtins.(*summation).add object.SafeRepr object.Sprintf object.hasAncestor types/class.announceNames modules/gc.(*state).announce
	modules/io/open.go modules/io.(*stream).closeLayer modules/io.fileClose modules/io.newTextCodec
	modules/io.pairClose modules/io.textTell modules/posix/directories.go
`)

func setOf(entries string) map[string]bool {
	set := map[string]bool{}
	for entry := range strings.FieldsSeq(entries) {
		set[entry] = true
	}
	return set
}

// sourceRoot is the folder internal, as stacks spell it.
var sourceRoot = func() string {
	_, file, _, _ := runtime.Caller(0)
	return path.Dir(path.Dir(file)) + "/"
}()

// isTransparent takes a function's full name and its file. Only the file tells
// the package, as an inlined closure is named for the function that it is inlined into.
func isTransparent(function, file string) bool {
	file, ours := strings.CutPrefix(file, sourceRoot)
	if !ours {
		return true
	}
	pkg := path.Dir(file)
	_, name, _ := strings.Cut(path.Base(function), ".")
	name, _, _ = strings.Cut(pkg+"."+name, ".func")
	return !opaque[name] && !opaque[file] && (transparent[pkg] || transparent[name] || transparent[file])
}

// hidesValues examines the calling goroutine.
func hidesValues() bool {
	pcs := make([]uintptr, 256)
	n := runtime.Callers(0, pcs)
	for ; n == len(pcs); n = runtime.Callers(0, pcs) {
		pcs = make([]uintptr, 4*n)
	}
	for frames, more := runtime.CallersFrames(pcs[:n]), true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !isTransparent(frame.Function, frame.File) {
			return true
		}
	}
	return false
}

// compilerMark is in the stack of the goroutine that makes machine code, which uses no object.
const compilerMark = "created by github.com/gorgon-py/gorgon/internal/vm.(*Tier).compile "

// othersHideValues examines the other goroutines. Go offers their stacks only as text.
func othersHideValues() bool {
	dump := make([]byte, 16<<10*runtime.NumGoroutine())
	n := runtime.Stack(dump, true)
	_, others, _ := strings.Cut(string(dump[:n]), "\n\n")
	return n == len(dump) || slices.ContainsFunc(strings.Split(others, "\n\n"), func(stack string) bool {
		return !strings.Contains(stack, compilerMark) && dumpHidesValues(stack)
	})
}

func dumpHidesValues(dump string) bool {
	dump, _, _ = strings.Cut(dump, "\ncreated by ") // the creator is not in progress
	function := ""
	for line := range strings.Lines(dump) {
		place, isPlace := strings.CutPrefix(line, "\t")
		switch {
		case strings.HasPrefix(line, "..."): // frames were left out
			return true
		case !isPlace:
			function = line[:max(strings.LastIndexByte(line, '('), 0)]
		case !isTransparent(function, place[:max(strings.LastIndexByte(place, ':'), 0)]):
			return true
		}
	}
	return false
}
