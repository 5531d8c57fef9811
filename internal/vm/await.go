package vm

import "github.com/gorgon-py/gorgon/internal/object"

// A StepFunc sends a value to a built-in awaitable, whose result then needs no StopIteration.
type StepFunc func(t *object.Thread, awaitable, sent object.Value) (Step, error)

type stepper struct {
	typ  *object.Type
	step StepFunc
}

// steppers is written only by init functions.
var steppers []stepper

// AddStepper gives a type of awaitable its StepFunc. Call it only from init functions.
func AddStepper(typ *object.Type, step StepFunc) { steppers = append(steppers, stepper{typ, step}) }

// stepperOf returns nil if receiver has none, or if an observer would miss the StopIteration.
func (t *thread) stepperOf(receiver object.Value) StepFunc {
	for typ, i := receiver.Type(), 0; i < len(steppers) && t.observing.Load() == 0; i++ {
		if steppers[i].typ == typ {
			return steppers[i].step
		}
	}
	return nil
}

// sendByStep is send for a receiver that has a StepFunc.
func (t *thread) sendByStep(f *Frame, in *instr, step StepFunc) error {
	s, err := step(&t.Thread, f.regs.get(in.b), f.regs.get(in.c))
	if result, stopped := object.StopValue(err); stopped {
		s = Step{result, true}
	} else if err != nil || !s.Returned {
		return f.give(in, s.Value, err)
	}
	f.regs.set(in.a, s.Value)
	return t.jumpIf(f, in, true, nil)
}

// AsSent converts what a StepFunc returns to what the method send does.
func AsSent(s Step, err error) (object.Value, error) {
	if err == nil && s.Returned {
		return object.Nil, Stop(s.Value)
	}
	return s.Value, err
}
