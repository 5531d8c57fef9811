package posix

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

var schedulingParameter = structseq.New(structseq.Spec{
	Name: "posix.sched_param", Doc: "A priority within a scheduling policy.", Fields: "sched_priority", ByField: true,
})

func schedulingMembers() []object.Member {
	read := func(name string, show func(*object.Thread, host.Scheduling) object.Value) bind.Def {
		return bind.F1(name+"(pid, /)", func(t *object.Thread, pid int32) (object.Value, error) {
			return get(t, func(h host.Host) (host.Scheduling, error) { return h.Scheduling(int(pid)) },
				func(s host.Scheduling) object.Value { return show(t, s) })
		})
	}
	return append(numbered("SCHED_", "OTHER FIFO RR BATCH", 0),
		bind.Const("SCHED_NORMAL", unix.SCHED_NORMAL), bind.Const("SCHED_IDLE", unix.SCHED_IDLE),
		bind.Const("SCHED_DEADLINE", unix.SCHED_DEADLINE), bind.Const("SCHED_RESET_ON_FORK", unix.SCHED_RESET_ON_FORK),
		schedulingParameter, priorityBound("min", 1), priorityBound("max", 99),
		read("sched_getscheduler", func(_ *object.Thread, s host.Scheduling) object.Value { return object.Int(int(s.Policy)) }),
		read("sched_getparam", func(t *object.Thread, s host.Scheduling) object.Value {
			return schedulingParameter.Make(t, object.Int(int(s.Priority)))
		}),
		bind.F3("sched_setscheduler(pid, policy, param, /)", func(t *object.Thread, pid, policy int32, p priority) (object.Value, error) {
			return oscall.None(t, func(h host.Host) error {
				return h.SetScheduling(int(pid), host.Scheduling{Policy: policy, Priority: int32(p)})
			})
		}),
		bind.F2("sched_setparam(pid, param, /)", setPriority),
		bind.F1("sched_rr_get_interval(pid, /)", func(t *object.Thread, pid int32) (object.Value, error) {
			return get(t, func(h host.Host) (time.Duration, error) { return h.TimeSlice(int(pid)) },
				func(d time.Duration) object.Value { return object.Float(d.Seconds()) })
		}),
		bind.F2("sched_setaffinity(pid, mask, /)", setAffinity),
	)
}

// priority is a parameter that takes a sched_param.
type priority int32

func (p *priority) FromValue(t *object.Thread, v object.Value, _ string) error {
	if !v.Is(schedulingParameter.Type) {
		return object.TypeError.Errorf("must have a sched_param object")
	}
	n, err := bind.Int32(t, object.Unchecked[object.Tuple](v).At(0))
	*p = priority(n)
	return err
}

func priorityBound(end string, ofRealTime int) bind.Def {
	return bind.F1("sched_get_priority_"+end+"(policy)", func(t *object.Thread, policy int32) (object.Value, error) {
		switch policy {
		case unix.SCHED_FIFO, unix.SCHED_RR:
			return object.Int(ofRealTime), nil
		case unix.SCHED_NORMAL, unix.SCHED_BATCH, unix.SCHED_IDLE, unix.SCHED_DEADLINE:
			return object.Int(0), nil
		}
		return object.Nil, object.OSErrorFrom(t, unix.EINVAL)
	})
}

func setPriority(t *object.Thread, pid int32, p priority) (object.Value, error) {
	return oscall.None(t, func(h host.Host) error {
		s, err := h.Scheduling(int(pid))
		if s.Priority = int32(p); err != nil {
			return err
		}
		return h.SetScheduling(int(pid), s)
	})
}

func setAffinity(t *object.Thread, pid int32, mask object.Value) (object.Value, error) {
	var cpus unix.CPUSet
	if err := object.Each(t, mask, func(v object.Value) error {
		cpu, fits := object.AsInt64(v)
		switch {
		case !object.IsInt(v):
			return object.Raisef(t, object.TypeError, "expected an iterator of ints, but iterator yielded %v", v.Type().Value())
		case object.Sign(v) < 0:
			return object.ValueError.Errorf("negative CPU number")
		case !fits || cpu >= math.MaxInt32:
			return object.OverflowError.Errorf("CPU number too large")
		}
		cpus.Set(int(cpu))
		return nil
	}); err != nil {
		return object.Nil, err
	}
	return oscall.None(t, func(h host.Host) error { return h.SetAffinity(int(pid), cpus) })
}
