package sys

import (
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/monitor"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// newMonitoring returns sys.monitoring (PEP 669).
func newMonitoring(t *object.Thread) *object.Module {
	events := object.NewNamespace(t)
	for bit, name := range monitor.EventNames {
		object.SetOwnAttr(t, events, object.Intern(name), object.Int(1<<bit))
	}
	object.SetOwnAttr(t, events, object.Intern("NO_EVENTS"), object.Int(0))
	disable, missing := monitor.Markers(t)
	m := object.NewModule(t, "sys.monitoring")
	m.Add(t,
		bind.Const("events", events), bind.Const("DISABLE", disable), bind.Const("MISSING", missing),
		bind.Const("DEBUGGER_ID", 0), bind.Const("COVERAGE_ID", 1), bind.Const("PROFILER_ID", 2), bind.Const("OPTIMIZER_ID", 5),
		bind.F2("use_tool_id(tool_id, name, /)", useToolID),
		bind.F1("free_tool_id(tool_id, /)", func(t *object.Thread, id int32) (object.Value, error) {
			return changeTool(t, id, false, func(tool *monitor.Tool) { *tool = monitor.Tool{} })
		}),
		bind.F1("clear_tool_id(tool_id, /)", func(t *object.Thread, id int32) (object.Value, error) {
			return changeTool(t, id, false, func(tool *monitor.Tool) { *tool = monitor.Tool{Name: tool.Name} })
		}),
		bind.F1("get_tool(tool_id, /)", func(t *object.Thread, id int32) (name object.Value, err error) {
			_, err = changeTool(t, id, false, func(tool *monitor.Tool) { name = tool.Name })
			return name.OrNone(), err
		}),
		bind.F3("register_callback(tool_id, event, func, /)", registerCallback),
		bind.F1("get_events(tool_id, /)", func(t *object.Thread, id int32) (events object.Value, err error) {
			_, err = changeTool(t, id, false, func(tool *monitor.Tool) { events = object.Int(int(tool.Events)) })
			return events, err
		}),
		bind.F2("set_events(tool_id, event_set, /)", func(t *object.Thread, id, set int32) (object.Value, error) {
			events, err := eventSet(set, vm.NumEvents, "invalid event set 0x%x")
			if err != nil {
				return object.Nil, err
			}
			return changeTool(t, id, true, func(tool *monitor.Tool) { tool.Events = events })
		}),
		bind.F2("get_local_events(tool_id, code, /)", func(t *object.Thread, id int32, code *object.Code) (events object.Value, err error) {
			_, err = changeTool(t, id, false, func(tool *monitor.Tool) { events = object.Int(int(tool.LocalEvents(code))) })
			return events, err
		}),
		bind.F3("set_local_events(tool_id, code, event_set, /)", func(t *object.Thread, id int32, code *object.Code, set int32) (object.Value, error) {
			events, err := eventSet(set, vm.StopIteration+1, "invalid local event set 0x%x")
			if err != nil {
				return object.Nil, err
			}
			return changeTool(t, id, true, func(tool *monitor.Tool) { tool.SetLocalEvents(code, events) })
		}),
		bind.F0("restart_events()", func(t *object.Thread) (object.Value, error) {
			monitor.WithTools(t, func(all *[monitor.NumTools]monitor.Tool) {
				for i := range all {
					all[i].Restart()
				}
			})
			return object.None, nil
		}),
		bind.F0("_all_events()", allEvents),
	)
	return m
}

// allEvents maps the name of each event that is on everywhere to the tools that want it, as bits.
func allEvents(t *object.Thread) (object.Value, error) {
	var users [vm.NumEvents]int
	monitor.WithTools(t, func(all *[monitor.NumTools]monitor.Tool) {
		for kind := range vm.NumEvents {
			for id := range all {
				if all[id].Events.Has(kind) {
					users[kind] |= 1 << id
				}
			}
		}
	})
	d := object.NewDict(t)
	for kind, tools := range users {
		if tools != 0 {
			d.SetStr(t, object.Intern(monitor.EventNames[kind]), object.Int(tools))
		}
	}
	return d.Value(), nil
}

// changeTool applies change to a tool, which must have a name if inUse is set.
func changeTool(t *object.Thread, id int32, inUse bool, change func(*monitor.Tool)) (_ object.Value, err error) {
	if id < 0 || id >= monitor.NumTools {
		return object.Nil, object.ValueError.Errorf("invalid tool %d (must be between 0 and %d)", id, monitor.NumTools-1)
	}
	monitor.WithTools(t, func(all *[monitor.NumTools]monitor.Tool) {
		if inUse && all[id].Name.IsNil() {
			err = object.ValueError.Errorf("tool %d is not in use", id)
		} else {
			change(&all[id])
		}
	})
	return object.None, err
}

func useToolID(t *object.Thread, id int32, name object.Value) (object.Value, error) {
	if !object.IsStr(name) {
		return object.Nil, object.ValueError.Errorf("tool name must be a str")
	}
	taken := false
	_, err := changeTool(t, id, false, func(tool *monitor.Tool) {
		if taken = !tool.Name.IsNil(); !taken {
			tool.Name = name
		}
	})
	if taken {
		err = object.ValueError.Errorf("tool %d is already in use", id)
	}
	return object.None, err
}

// eventSet checks a set of events, all of which must be below limit, and spells out BRANCH.
func eventSet(set int32, limit vm.EventKind, invalid string) (vm.EventSet, error) {
	events, ends := vm.EventSet(set), vm.Events(vm.CReturn, vm.CRaise)
	if set >= 0 && events&ends != 0 && (events&ends != ends || !events.Has(vm.Call)) {
		return 0, object.ValueError.Errorf("cannot set C_RETURN or C_RAISE events independently")
	}
	if events &^= ends; events.Has(vm.Branch) {
		events = events&^vm.Events(vm.Branch) | vm.Events(vm.BranchLeft, vm.BranchRight)
	}
	if events >= 1<<limit {
		return 0, object.ValueError.Errorf(invalid, uint32(set))
	}
	return events, nil
}

func registerCallback(t *object.Thread, id, event int32, callback object.Value) (object.Value, error) {
	kind := vm.EventKind(bits.TrailingZeros32(uint32(event)))
	if bits.OnesCount32(uint32(event)) != 1 {
		return object.Nil, object.ValueError.Errorf("The callback can only be set for one event at a time")
	} else if kind >= vm.NumEvents {
		return object.Nil, object.ValueError.Errorf("invalid event %d", event)
	}
	if err := audit(t, "sys.monitoring.register_callback", callback); err != nil {
		return object.Nil, err
	}
	var previous object.Value
	_, err := changeTool(t, id, false, func(tool *monitor.Tool) {
		previous, tool.Callbacks[kind] = tool.Callbacks[kind], nilIfNone(callback)
		if kind == vm.Branch {
			tool.Callbacks[vm.BranchLeft], tool.Callbacks[vm.BranchRight] = nilIfNone(callback), nilIfNone(callback)
		}
	})
	return previous.OrNone(), err
}
