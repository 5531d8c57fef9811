// Package lsprof is the module _lsprof, which cProfile builds on. A profiler
// records the threads that enable it, so each thread can have its own.
package lsprof

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/monitor"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

type profiler struct {
	monitor.NativeProfiler
	settings object.Ref[settings]
	mu       sched.Mutex
	records
}

type settings struct {
	timer              object.Value // Nil for the monotonic clock
	unit               float64      // seconds per tick of a timer that returns ints
	subcalls, builtins bool
}

var (
	profilerType = object.NewType[profiler]("_lsprof.Profiler", monitor.NativeProfilerType, object.Subclassable)
	entryType    = structseq.New(structseq.Spec{Name: "_lsprof.profiler_entry", Fields: "code callcount reccallcount totaltime inlinetime calls"})
	subentryType = structseq.New(structseq.Spec{Name: "_lsprof.profiler_subentry", Fields: "code callcount reccallcount totaltime inlinetime"})
)

func init() {
	profilerType.Define(object.Spec{
		Doc: "Records the calls of the threads that enable it.",
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("Profiler($type, /, *args, **kwargs)", newProfiler)),
				bind.Init(bind.F5("Profiler($self, /, timer=None, timeunit=0.0, subcalls=True, builtins=True)", initProfiler)),
				bind.F3("enable($self, /, subcalls=True, builtins=True)", enable),
				bind.F1("disable($self, /)", disable),
				bind.F1("getstats($self, /)", stats),
				bind.F1("clear($self, /)", func(t *object.Thread, p *profiler) (object.Value, error) {
					p.mu.Lock(&t.Thread)
					defer p.mu.Unlock()
					p.records = records{}
					return object.None, nil
				}),
			}
		},
	})
	object.RegisterModule("_lsprof", func(t *object.Thread, m *object.Module) error {
		m.Add(t, profilerType, entryType, subentryType)
		return nil
	})
}

func newProfiler(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	p := object.New[profiler](t, object.Unchecked[object.Type](args[0]))
	p.Notify = p.notify
	p.settings.Store(&settings{subcalls: true, builtins: true})
	return p.Value(), nil
}

func initProfiler(_ *object.Thread, p *profiler, timer object.Value, unit float64, subcalls, builtins bool) (object.Value, error) {
	if timer.IsNone() {
		timer = object.Nil
	}
	p.settings.Store(&settings{timer, unit, subcalls, builtins})
	return object.None, nil
}

func enable(t *object.Thread, p *profiler, subcalls, builtins bool) (object.Value, error) {
	if monitor.Profiler.Get(t).OrNone().IsA(profilerType) {
		return object.Nil, object.ValueError.Errorf("Another profiling tool is already active")
	}
	s := *p.settings.Load()
	s.subcalls, s.builtins = subcalls, builtins
	p.settings.Store(&s)
	monitor.Profiler.Set(t, p.Value())
	return object.None, nil
}

// disable stops the calling thread's recording, or everybody's if it has none.
func disable(t *object.Thread, p *profiler) (object.Value, error) {
	threads := []*object.Thread{t}
	if monitor.Profiler.Get(t) != p.Value() {
		threads = t.Runtime.Threads()
	}
	for _, thread := range threads {
		if monitor.Profiler.Get(thread) != p.Value() {
			continue
		}
		monitor.Profiler.Set(thread, object.Nil)
		now := p.now(t)
		p.mu.Lock(&t.Thread)
		for p.leave(thread.Ident, now) {
		}
		p.mu.Unlock()
	}
	return object.None, nil
}

var epoch = time.Now()

// now returns the timer's reading in seconds.
func (p *profiler) now(t *object.Thread) float64 {
	s := p.settings.Load()
	if s.timer.IsNil() {
		return time.Since(epoch).Seconds()
	}
	reading, err := object.Call(t, s.timer)
	var now float64
	if err == nil {
		now, err = object.ToFloat(t, reading)
	}
	if err != nil {
		object.Hooks.Unraisable(t, err, "Exception ignored while calling _lsprof timer "+object.SafeRepr(t, s.timer), object.Nil)
	}
	if s.unit > 0 {
		return now * s.unit
	}
	return now
}

func stats(t *object.Thread, p *profiler) (object.Value, error) {
	p.mu.Lock(&t.Thread)
	defer p.mu.Unlock()
	list := object.NewList(t)
	for _, fn := range p.order {
		if fn.calls == 0 {
			continue
		}
		callees := object.None
		if len(fn.edgeOrder) > 0 {
			edges := object.NewList(t)
			for _, e := range fn.edgeOrder {
				edges.Append(t, subentryType.Make(t, e.fields(e.callee.label)...))
			}
			callees = edges.Value()
		}
		list.Append(t, entryType.Make(t, append(fn.fields(fn.label), callees)...))
	}
	return list.Value(), nil
}
