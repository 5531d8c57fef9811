// Package time is the module of clocks and calendar conversions.
package time

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

type clock struct {
	name   string
	id     int32
	idName string
}

var clocks = []clock{
	{"time", unix.CLOCK_REALTIME, "CLOCK_REALTIME"},
	{"monotonic", unix.CLOCK_MONOTONIC, "CLOCK_MONOTONIC"},
	{"perf_counter", unix.CLOCK_MONOTONIC, "CLOCK_MONOTONIC"},
	{"process_time", unix.CLOCK_PROCESS_CPUTIME_ID, "CLOCK_PROCESS_CPUTIME_ID"},
	{"thread_time", unix.CLOCK_THREAD_CPUTIME_ID, "CLOCK_THREAD_CPUTIME_ID"},
}

func init() {
	object.RegisterModule("time", func(t *object.Thread, m *object.Module) error {
		for _, c := range clocks {
			m.Add(t,
				bind.F0(c.name+"()", func(t *object.Thread) (object.Value, error) { return seconds(read(t, c.id)) }),
				bind.F0(c.name+"_ns()", func(t *object.Thread) (object.Value, error) { return nanoseconds(read(t, c.id)) }))
		}
		m.Add(t,
			bind.F1("clock_gettime(clk_id, /)", func(t *object.Thread, id int32) (object.Value, error) { return seconds(read(t, id)) }),
			bind.F1("clock_gettime_ns(clk_id, /)", func(t *object.Thread, id int32) (object.Value, error) { return nanoseconds(read(t, id)) }),
			bind.F1("clock_getres(clk_id, /)", resolution),
			bind.F1("get_clock_info(name, /)", clockInfo),
			bind.F1("sleep(seconds, /)", sleep))
		oscall.AddConstants(t, m, sysconst.Clocks)
		addCalendar(t, m)
		return nil
	})
}

func seconds(d time.Duration, err error) (object.Value, error) {
	return object.Float(float64(d) / 1e9), err
}

func nanoseconds(d time.Duration, err error) (object.Value, error) { return object.Int(int(d)), err }

var pinned = object.NewPerThread[bool]()

func read(t *object.Thread, id int32) (time.Duration, error) {
	switch id {
	case unix.CLOCK_REALTIME:
		return time.Duration(t.Runtime.Host.Now().UnixNano()), nil
	case unix.CLOCK_MONOTONIC:
		return t.Runtime.Host.Monotonic(), nil
	case unix.CLOCK_THREAD_CPUTIME_ID:
		// Readings are comparable only if the goroutine stays on one system thread.
		if done := pinned.Get(t); !*done {
			runtime.LockOSThread()
			*done = true
		}
	}
	return ask(t, host.Host.ReadClock, id)
}

func ask(t *object.Thread, question func(host.Host, int32) (time.Duration, error), id int32) (time.Duration, error) {
	d, err := question(t.Runtime.Host, id)
	if err != nil {
		return 0, object.OSErrorFrom(t, err)
	}
	return d, nil
}

func resolution(t *object.Thread, id int32) (object.Value, error) {
	return seconds(ask(t, host.Host.ClockResolution, id))
}

func clockInfo(t *object.Thread, name string) (object.Value, error) {
	for _, c := range clocks {
		if c.name != name {
			continue
		}
		info := object.NewNamespace(t)
		step, err := resolution(t, c.id)
		object.SetOwnAttr(t, info, object.Intern("implementation"), object.NewStr("clock_gettime("+c.idName+")").Value())
		object.SetOwnAttr(t, info, object.Intern("monotonic"), object.Bool(c.id != unix.CLOCK_REALTIME))
		object.SetOwnAttr(t, info, object.Intern("adjustable"), object.Bool(c.id == unix.CLOCK_REALTIME))
		object.SetOwnAttr(t, info, object.Intern("resolution"), step)
		return info, err
	}
	return object.Nil, object.ValueError.Errorf("unknown clock")
}

func sleep(t *object.Thread, length object.Value) (object.Value, error) {
	if err := object.Hooks.Audit(t, "time.sleep", length); err != nil {
		return object.Nil, err
	}
	switch d, err := oscall.Duration(t, length); {
	case err != nil:
		return object.Nil, err
	case d < 0:
		return object.Nil, object.ValueError.Errorf("sleep length must be non-negative")
	case d > 0:
		return object.None, t.Sleep(d)
	}
	t.Block(sched.Wait{Kind: sched.ForSleep})
	runtime.Gosched()
	t.Unblock()
	return object.None, t.Poll()
}
