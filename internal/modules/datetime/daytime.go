package datetime

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A dayTime is what time and datetime have in common: a time of day in a zone.
type dayTime struct {
	micros int64
	tz     object.Value // a tzinfo or None
	fold   int
}

// timed is a time or a datetime.
type timed interface {
	dayTime() *dayTime
	// zoneArgument is what the methods of its tzinfo are given.
	zoneArgument() object.Value
}

func (d *dayTime) clock() clock { return clockOf(d.micros, d.fold) }

// A reading is a dayTime as separate fields, not yet checked.
type reading struct {
	clock
	tz object.Value
}

func (d *dayTime) reading() reading { return reading{d.clock(), d.tz} }

func (r *reading) dayTime() dayTime { return dayTime{r.micros(), r.tz, r.fold} }

// read takes the arguments from hour to fold, any of which may be Nil.
func (r *reading) read(t *object.Thread, args []object.Value) error {
	if tz := args[4]; !tz.IsNil() {
		r.tz = tz
	}
	if err := readFields(t, args, &r.hour, &r.minute, &r.second, &r.microsecond); err != nil {
		return err
	}
	return readFields(t, args[5:], &r.fold)
}

func (r *reading) check() error {
	if err := r.clock.check(); err != nil {
		return err
	}
	return checkZone(r.tz)
}

// construct calls a subclass with the given arguments and then r's.
func (r *reading) construct(t *object.Thread, cls *object.Type, args ...object.Value) (object.Value, error) {
	args = append(args, object.Int(r.hour), object.Int(r.minute), object.Int(r.second), object.Int(r.microsecond), r.tz)
	if r.fold == 0 {
		return object.Call(t, cls.Value(), args...)
	}
	return object.CallKw(t, cls.Value(), append(args, object.Int(r.fold)), object.StrTuple("fold"))
}

// dayTimeMembers lists the members that time and datetime have in common.
func dayTimeMembers[T timed]() []object.Member {
	return []object.Member{
		intAttribute("hour", func(v T) int { return v.dayTime().clock().hour }),
		intAttribute("minute", func(v T) int { return v.dayTime().clock().minute }),
		intAttribute("second", func(v T) int { return v.dayTime().clock().second }),
		intAttribute("microsecond", func(v T) int { return v.dayTime().clock().microsecond }),
		intAttribute("fold", func(v T) int { return v.dayTime().fold }),
		bind.ReadOnly("tzinfo", func(v T) object.Value { return v.dayTime().tz }),
		bind.F1("utcoffset($self, /)", func(t *object.Thread, v T) (object.Value, error) { return askDelta(t, v, nameUTCOffset) }),
		bind.F1("dst($self, /)", func(t *object.Thread, v T) (object.Value, error) { return askDelta(t, v, nameDST) }),
		bind.F1("tzname($self, /)", func(t *object.Thread, v T) (object.Value, error) { return zoneName(t, v) }),
		bind.Const("resolution", makeDelta(0, 1)),
	}
}

// reprParts returns the positional arguments of a repr, and those for tzinfo and fold, which may be empty.
func (d *dayTime) reprParts(t *object.Thread) (positional, tz, fold string, err error) {
	c := d.clock()
	positional = fmt.Sprintf("%d, %d", c.hour, c.minute)
	if c.microsecond != 0 {
		positional += fmt.Sprintf(", %d, %d", c.second, c.microsecond)
	} else if c.second != 0 {
		positional += fmt.Sprintf(", %d", c.second)
	}
	if d.fold != 0 {
		fold = ", fold=1"
	}
	if !d.tz.IsNone() {
		repr, err := object.Repr(t, d.tz)
		if err != nil {
			return "", "", "", err
		}
		tz = ", tzinfo=" + repr.String()
	}
	return positional, tz, fold, nil
}

// relativeOffset returns how far a's zone is ahead of b's. It is not comparable if just one of them is naive.
func relativeOffset(t *object.Thread, a, b timed) (ahead int64, comparable bool, err error) {
	if a.dayTime().tz == b.dayTime().tz {
		return 0, true, nil
	}
	x, err := utcOffset(t, a)
	if err != nil {
		return 0, false, err
	}
	y, err := utcOffset(t, b)
	return x.micros - y.micros, x.known == y.known, err
}

// compareMixed compares a naive and an aware object of the named type.
func compareMixed(op object.CompareOp, typeName string) (object.Value, error) {
	if op.IsEquality() {
		return object.Bool(op == object.Ne), nil
	}
	return object.Nil, object.TypeError.Errorf("can't compare offset-naive and offset-aware %ss", typeName)
}
