package sys

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

const eventNames = `PY_START PY_RESUME PY_RETURN PY_YIELD CALL LINE INSTRUCTION JUMP BRANCH_LEFT BRANCH_RIGHT
	STOP_ITERATION RAISE EXCEPTION_HANDLED PY_UNWIND PY_THROW RERAISE C_RETURN C_RAISE BRANCH`

// newMonitoring returns sys.monitoring, whose names the debugger needs in order
// to be imported. Asking for events is an error.
func newMonitoring(t *object.Thread) *object.Module {
	events := object.NewNamespace(t)
	for bit, name := range strings.Fields(eventNames) {
		object.SetOwnAttr(t, events, object.Intern(name), object.Int(1<<bit))
	}
	object.SetOwnAttr(t, events, object.Intern("NO_EVENTS"), object.Int(0))
	m := object.NewModule(t, "sys.monitoring")
	m.Add(t,
		bind.Const("events", events),
		bind.Const("DEBUGGER_ID", 0), bind.Const("COVERAGE_ID", 1), bind.Const("PROFILER_ID", 2), bind.Const("OPTIMIZER_ID", 5),
		bind.Const("DISABLE", object.Alloc(t, object.ObjectType)), bind.Const("MISSING", object.Alloc(t, object.ObjectType)),
	)
	for _, name := range strings.Fields(`use_tool_id free_tool_id clear_tool_id get_tool register_callback
		get_events set_events get_local_events set_local_events restart_events`) {
		m.Add(t, bind.Raw(name+"(*args)", func(*object.Thread, []object.Value, *object.Tuple) (object.Value, error) {
			return object.Nil, object.NotImplementedError.Errorf("sys.monitoring.%s() is not supported", name)
		}))
	}
	return m
}
