package gorgon_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/gorgon-py/gorgon"
	"github.com/gorgon-py/gorgon/internal/bridge"
	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/lifetime"
)

// script is both Python and Starlark.
const script = `
def small(x):
    return x + 1

def loop(n):
    total = 0
    for i in range(n):
        total += double(i & 1023)
    return total
`

// Each caller makes calls of script's functions from one goroutine.
type caller func(name string, n int) int

func gorgonCallers(b *testing.B, ctx context.Context, config gorgon.Config) func() caller {
	rt := start(b, config)
	set(b, rt, "double", func(n int) int { return 2 * n })
	exec(b, rt, script)
	return func() caller {
		return func(name string, n int) int {
			result, err := gorgon.Call[int](ctx, rt, name, n)
			if err != nil {
				b.Error(err)
			}
			return result
		}
	}
}

// starlarkCallers reuses a thread, as a program that wants speed would.
func starlarkCallers(b *testing.B) func() caller {
	double := starlark.NewBuiltin("double", func(_ *starlark.Thread, fn *starlark.Builtin, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
		var n int
		err := starlark.UnpackPositionalArgs(fn.Name(), args, kwargs, 1, &n)
		return starlark.MakeInt(2 * n), err
	})
	globals, err := starlark.ExecFileOptions(new(syntax.FileOptions), new(starlark.Thread), "script", script, starlark.StringDict{"double": double})
	if err != nil {
		b.Fatal(err)
	}
	return func() caller {
		thread := new(starlark.Thread)
		return func(name string, n int) int {
			v, err := starlark.Call(thread, globals[name], starlark.Tuple{starlark.MakeInt(n)}, nil)
			if err != nil {
				b.Error(err)
			}
			result, _ := v.(starlark.Int).Int64()
			return int(result)
		}
	}
}

func BenchmarkBesideStarlark(b *testing.B) {
	for _, engine := range []struct {
		name    string
		callers func() caller
	}{
		{"starlark", starlarkCallers(b)},
		{"gorgon", gorgonCallers(b, context.Background(), gorgon.Config{})},
		{"gorgon-limited", gorgonCallers(b, b.Context(), gorgon.Config{MaxMemory: 256 << 20})},
	} {
		b.Run("call/"+engine.name, func(b *testing.B) {
			for call, n := engine.callers(), 0; b.Loop(); n++ {
				call("small", n)
			}
		})
		b.Run("loop/"+engine.name, func(b *testing.B) { engine.callers()("loop", b.N) })
		b.Run("parallel/"+engine.name, func(b *testing.B) {
			b.RunParallel(func(pb *testing.PB) {
				for call, n := engine.callers(), 0; pb.Next(); n++ {
					call("small", n)
				}
			})
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for name, statement := range map[string]string{"statement": "x = 1", "import": "import json"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rt, err := gorgon.New(gorgon.Config{})
				if err != nil {
					b.Fatal(err)
				}
				exec(b, rt, statement)
				if err := rt.Close(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkCancel reports the time from a cancellation to the end of the call.
func BenchmarkCancel(b *testing.B) {
	for name, source := range endless {
		b.Run(name, func(b *testing.B) {
			rt := start(b, gorgon.Config{})
			exec(b, rt, endlessSetup)
			var delays []time.Duration
			for b.Loop() {
				ctx, cancel := context.WithCancel(b.Context())
				cancelled := make(chan time.Time, 1)
				time.AfterFunc(20*time.Millisecond, func() {
					cancelled <- time.Now()
					cancel()
				})
				wantIs(b, rt.Exec(ctx, source), context.Canceled)
				delays = append(delays, time.Since(<-cancelled))
				runtime.GC()
			}
			slices.Sort(delays)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(delays[len(delays)-1].Seconds()*1000, "worst-ms")
		})
	}
}

// BenchmarkMeasure reports the cost, for each object, of measuring a runtime against its memory limit.
func BenchmarkMeasure(b *testing.B) {
	const objects = 1_000_000
	e, err := interp.Embed(interp.Options{})
	check(b, err)
	check(b, bridge.Exec(b.Context(), bridge.Main(e), fmt.Sprintf("data = [(str(n), n) for n in range(%d)]", objects/2)))
	check(b, e.Do(b.Context(), func(c *interp.Caller) error {
		for b.Loop() {
			lifetime.Measure(c.T, func() bool { return false })
		}
		return nil
	}))
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/objects, "ns/object")
	check(b, e.Close())
}
