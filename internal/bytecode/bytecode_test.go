package bytecode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

func TestTableMatchesCPython(t *testing.T) {
	const program = `
import dis, opcode
for name, op in sorted(dis.opmap.items(), key=lambda item: item[1]):
    if not name.startswith(("INSTRUMENTED", "ENTER_EXECUTOR")):
        traits = (dis.hasarg, dis.hasconst, dis.hasname, dis.hasjump, dis.hasfree, dis.haslocal, dis.hasexc)
        effects = [dis.stack_effect(op, arg, jump=jump) for arg in (2, 259) for jump in (False, True)]
        print(op, name, opcode._inline_cache_entries.get(name, 0), sum((op in t) << i for i, t in enumerate(traits)), *effects)`
	var got strings.Builder
	for op := range NumOps {
		if op.Defined() {
			fmt.Fprintln(&got, int(op), op, op.Caches(), int(table[op].traits%Backward),
				op.Effect(2, false), op.Effect(2, true), op.Effect(259, false), op.Effect(259, true))
		}
	}
	if want := string(oracle.Run(t, program, nil)); got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &got, want)
	}
}

func TestLineTableRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := LineWriter{Line: 7}
		var want []Position
		for range rapid.IntRange(1, 10).Draw(t, "entries") {
			line, units := rapid.IntRange(0, 9000).Draw(t, "line"), rapid.IntRange(1, 20).Draw(t, "units")
			pos := rapid.SampledFrom([]Position{
				NoPosition, {line, line, -1, -1}, {w.Line, w.Line, line % 90, line%90 + units}, {line, line + units - 1, line, units},
			}).Draw(t, "position")
			w.Add(pos, units)
			want = append(want, slices.Repeat([]Position{pos}, units)...)
		}
		code := Code{FirstLine: 7, LineTable: w.Table}
		for unit, pos := range append(want, NoPosition) {
			if got := code.PositionAt(2 * unit); got != pos {
				t.Fatalf("unit %d is at %v, want %v", unit, got, pos)
			}
		}
	})
}

func TestExceptionTableRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(name string) int { return 2 * rapid.IntRange(0, 1<<26).Draw(t, name) }
		h := Handler{Start: number("start"), Target: number("target"), Depth: number("depth"), Lasti: rapid.Bool().Draw(t, "lasti")}
		h.End = h.Start + number("length")
		got, err := DecodeHandlers(AppendHandler(AppendHandler(nil, h), h))
		if err != nil || !slices.Equal(got, []Handler{h, h}) {
			t.Fatalf("%v came back as %v, error %v", h, got, err)
		}
	})
}

// assemble takes pairs of an instruction and its argument.
func assemble(pairs ...Op) (code []byte) {
	for pair := range slices.Chunk(pairs, 2) {
		code = Append(code, pair[0], int(pair[1]))
	}
	return code
}

func TestCheckMeasuresTheStack(t *testing.T) {
	code := Code{
		Code:           assemble(LoadConst, 300, ReturnValue, 0, Nop, 0, Reraise, 1),
		ExceptionTable: AppendHandler(nil, Handler{Start: 0, End: 4, Target: 8, Lasti: true}),
		StackSize:      2,
	}
	l, err := Check(&code, 301)
	if err != nil || !slices.Equal(l.Depth, []int{0, 1, -1, 2}) || !slices.Equal(l.Covering, []int{0, -1, -1, -1}) {
		t.Errorf("got %+v, error %v", l, err)
	}
}

func TestCheckRejects(t *testing.T) {
	for want, code := range map[string][]byte{
		"malformed":             {byte(Nop)},
		"unknown opcode":        {3, 0},
		"inside an instruction": {byte(ToBool), 0},
		"out of range":          assemble(LoadFast, 0, ReturnValue, 0),
		"not an instruction":    assemble(JumpForward, 1, ToBool, 0),
		"past the last":         assemble(Nop, 0),
		"underflow":             assemble(ReturnValue, 0),
		"both 0 and 1":          assemble(PushNull, 0, JumpBackward, 3),
		"may be missing":        assemble(PushNull, 0, ReturnValue, 0),
		"out of place":          assemble(LoadSmallInt, 0, YieldValue, 0, ReturnValue, 0),
		"which kind":            assemble(ReturnGenerator, 0, ReturnValue, 0),
		"co_stacksize":          assemble(PushNull, 0, PushNull, 0, ReturnValue, 0),
	} {
		if _, err := Check(&Code{Code: code, StackSize: 1}, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzCheck requires that no code or table makes the checker or the decoders panic.
func FuzzCheck(f *testing.F) {
	f.Add(assemble(LoadFast, 0, PopJumpIfNone, 0, RaiseVarargs, 0), AppendHandler(nil, Handler{End: 2, Target: 6}))
	f.Fuzz(func(t *testing.T, instrs, table []byte) {
		code := Code{
			Code: instrs, ExceptionTable: table, LineTable: table, StackSize: 8,
			LocalsPlusNames: []string{"x"}, LocalsPlusKinds: []byte{KindLocal},
		}
		code.PositionAt(len(instrs))
		if l, err := Check(&code, 1); err == nil && slices.Max(l.Depth) > code.StackSize {
			t.Errorf("accepted depths %v", l.Depth)
		}
	})
}

func TestCheckFollowsVariables(t *testing.T) {
	check := func(pairs ...Op) (*Listing, error) {
		return Check(&Code{
			Code: assemble(append(pairs, ReturnValue, 0)...), StackSize: 2, ArgCount: 1,
			LocalsPlusNames: []string{"a", "b"}, LocalsPlusKinds: []byte{KindLocal, KindLocal | KindCell},
		}, 0)
	}
	// The first load is safe only until the loop comes round.
	l, err := check(LoadFast, 0, DeleteFast, 0, PopJumpIfTrue, 2, JumpBackward, 6, LoadSmallInt, 0)
	if err != nil || l.Instrs[0].Op != LoadFastCheck {
		t.Errorf("got %+v, error %v", l, err)
	}
	if _, err := check(MakeCell, 1, LoadFastAndClear, 1); err != nil {
		t.Error(err)
	}
	for want, pairs := range map[string][]Op{
		"may be unbound": {LoadFastLoadFast, 1},
		"may be missing": {LoadFastAndClear, 1},
	} {
		if _, err := check(pairs...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
