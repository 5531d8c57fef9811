package sys

import (
	"math"
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func addGILFunctions(t *object.Thread, m *object.Module) {
	gil := t.Runtime.GIL
	m.Add(t,
		fact("_is_gil_enabled()", object.Bool(gil != nil)),
		bind.F0("getswitchinterval()", func(t *object.Thread) (object.Value, error) {
			return object.Float(time.Duration(t.Runtime.SwitchInterval.Load()).Seconds()), nil
		}),
		bind.F1("setswitchinterval(interval, /)", setSwitchInterval),
	)
	if gil.CountsTicks() {
		m.Add(t,
			bind.F0("getcheckinterval()", func(*object.Thread) (object.Value, error) { return object.Int64(gil.CheckInterval.Load()), nil }),
			bind.F1("setcheckinterval(n, /)", func(_ *object.Thread, n int32) (object.Value, error) {
				gil.CheckInterval.Store(int64(n))
				return object.None, nil
			}),
		)
	}
}

func setSwitchInterval(t *object.Thread, seconds float64) (object.Value, error) {
	if seconds <= 0 || math.IsNaN(seconds) {
		return object.Nil, object.ValueError.Errorf("switch interval must be strictly positive")
	}
	const longest = 1 << 30
	t.Runtime.SwitchInterval.Store(int(math.Round(min(seconds, longest) * float64(time.Second))))
	return object.None, nil
}
