package datetime

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A delta is a timedelta. Its length in microseconds can exceed 64 bits.
type delta struct {
	object.Header
	days   int
	micros int64 // less than a day, and not negative
}

const maxDays = 999_999_999

var deltaType = object.NewType[delta]("datetime.timedelta", object.ObjectType, object.Subclassable)

func init() {
	slots := deltaOperators().Hashing(hashDelta)
	slots.Repr, slots.Str, slots.Compare, slots.QuickOrder = deltaRepr, deltaStr, compareDeltas, quickOrder
	slots.Bool = func(_ *object.Thread, v object.Value) (bool, error) {
		d := object.Unchecked[delta](v)
		return d.days != 0 || d.micros != 0, nil
	}
	deltaType.Define(object.Spec{Doc: "The difference between two dates or times.", Slots: slots, Members: deltaMembers})
}

func deltaMembers() []object.Member {
	return []object.Member{
		bind.New(bind.Many("timedelta($type, /, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)", newDelta)),
		intAttribute("days", func(d *delta) int { return d.days }),
		intAttribute("seconds", (*delta).seconds),
		intAttribute("microseconds", (*delta).microseconds),
		bind.F1("total_seconds($self, /)", func(t *object.Thread, d *delta) (object.Value, error) {
			if seconds := d.quickSeconds(); !seconds.IsNil() {
				return seconds, nil
			}
			return object.Binary(t, d.total(), object.Int(second), object.TrueDiv)
		}),
		method("__reduce__", func(d *delta) object.Value { return tuple(d.Type().Value(), tuple(d.parts()...)) }),
		bind.Const("min", makeDelta(-maxDays, 0)),
		bind.Const("max", makeDelta(maxDays, day-1)),
		bind.Const("resolution", makeDelta(0, 1)),
	}
}

// makeDelta carries whole days out of micros, and does not check the range.
func makeDelta(days int, micros int64) *delta {
	carry, micros := splitDays(micros)
	d := (*delta)(blocks.Bytes(int(unsafe.Sizeof(delta{})))) // the type needs no pointer to keep it alive
	d.Header, d.days, d.micros = deltaType.ObjectHeader(), days+carry, micros
	return d
}

func (d *delta) checked() (object.Value, error) {
	if d.days < -maxDays || d.days > maxDays {
		return object.Nil, object.OverflowError.Errorf("days=%d; must have magnitude <= %d", d.days, maxDays)
	}
	return d.Value(), nil
}

func asDelta(v object.Value) (*delta, bool) { return object.Cast[delta](v, deltaType) }

func (d *delta) seconds() int      { return int(d.micros / second) }
func (d *delta) microseconds() int { return int(d.micros % second) }

func (d *delta) parts() []object.Value {
	return []object.Value{object.Int(d.days), object.Int(d.seconds()), object.Int(d.microseconds())}
}

// total returns the length in microseconds, as an int.
func (d *delta) total() object.Value {
	if max(d.days, -d.days) < math.MaxInt64/day {
		return object.Int64(int64(d.days)*day + d.micros)
	}
	n := new(big.Int).Mul(big.NewInt(int64(d.days)), big.NewInt(day))
	return object.Big(n.Add(n, big.NewInt(d.micros)))
}

// quickSeconds is total_seconds if a float holds the microseconds exactly, or else Nil.
func (d *delta) quickSeconds() object.Value {
	if max(d.days, -d.days) >= 1<<53/day {
		return object.Nil
	}
	return object.Float(float64(int64(d.days)*day+d.micros) / second)
}

// fromTotal is the inverse of total.
func fromTotal(total object.Value, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	if n, ok := object.AsInt64(total); ok {
		return makeDelta(0, n).Value(), nil
	}
	days, micros := arith.BigDivMod(object.BigOf(total), big.NewInt(day))
	if days.BitLen() > 31 {
		return object.Nil, object.OverflowError.Errorf("Python int too large to convert to C int")
	}
	return makeDelta(int(days.Int64()), micros.Int64()).checked()
}

// units describes the arguments of timedelta.
var units = [...]struct {
	name   string
	micros int64
}{
	{"days", day}, {"seconds", second}, {"microseconds", 1}, {"milliseconds", millisecond},
	{"minutes", minute}, {"hours", hour}, {"weeks", 7 * day},
}

func newDelta(t *object.Thread, args []object.Value) (object.Value, error) {
	total, ok := sumSmall(args[1:])
	var err error
	if !ok {
		total, err = sumAny(args[1:])
	}
	v, err := fromTotal(total, err)
	if cls := object.Unchecked[object.Type](args[0]); err == nil && cls != deltaType {
		plain, d := object.Unchecked[delta](v), object.New[delta](t, cls)
		d.days, d.micros = plain.days, plain.micros
		return d.Value(), nil
	}
	return v, err
}

// sumSmall adds amounts of the units, if they are all plain numbers and far from overflowing.
func sumSmall(amounts []object.Value) (total object.Value, ok bool) {
	const limit = math.MaxInt64 / 16
	sum, leftover := int64(0), 0.0
	for i, amount := range amounts {
		if amount == object.SmallInt(0) {
			continue
		}
		unit := units[i].micros
		if amount.IsSmall() && math.Abs(float64(amount.Small()))*float64(unit) < limit {
			sum += int64(amount.Small()) * unit
		} else if f, ok := object.AsFloat(amount); ok && math.Abs(f)*float64(unit) < limit {
			whole, micros, rest := splitAmount(f, unit)
			sum, leftover = sum+int64(whole)*unit+micros, leftover+rest
		} else {
			return object.Nil, false
		}
	}
	if leftover != 0 {
		sum += roundLeftover(leftover, uint(sum&1))
	}
	return object.Int64(sum), true
}

// splitAmount divides so many units into whole ones, further microseconds, and a fraction of a microsecond.
func splitAmount(f float64, unit int64) (whole float64, micros int64, rest float64) {
	whole, fraction := math.Modf(f)
	further, rest := math.Modf(fraction * float64(unit))
	return whole, int64(further), rest
}

// roundLeftover rounds the fractions of a microsecond, so that a tie makes their sum with an odd or even number even.
func roundLeftover(leftover float64, odd uint) int64 {
	rounded := math.Round(leftover)
	if math.Abs(rounded-leftover) == 0.5 {
		rounded = math.RoundToEven(leftover+float64(odd)) - float64(odd)
	}
	return int64(rounded)
}

// sumAny adds amounts of the units. It rounds once, after adding the fractions of a microsecond.
func sumAny(amounts []object.Value) (object.Value, error) {
	sum, leftover := new(big.Int), 0.0
	for i, amount := range amounts {
		var whole *big.Int
		if f, ok := object.AsFloat(amount); ok {
			if err := checkFinite(f, "cannot convert float %s to integer", "infinity"); err != nil {
				return object.Nil, err
			}
			integer, micros, rest := splitAmount(f, units[i].micros)
			whole, leftover = arith.FloatToBig(integer), leftover+rest
			sum.Add(sum, big.NewInt(micros))
		} else if object.IsInt(amount) {
			whole = object.BigOf(amount)
		} else {
			return object.Nil, object.TypeError.Errorf("unsupported type for timedelta %s component: %s", units[i].name, amount.TypeName())
		}
		sum.Add(sum, new(big.Int).Mul(whole, big.NewInt(units[i].micros)))
	}
	return object.Big(sum.Add(sum, big.NewInt(roundLeftover(leftover, sum.Bit(0))))), nil
}

// checkFinite words its errors by putting NaN or the word for infinity in message.
func checkFinite(f float64, message, infinity string) error {
	if math.IsNaN(f) {
		return object.ValueError.Errorf(message, "NaN")
	} else if math.IsInf(f, 0) {
		return object.OverflowError.Errorf(message, infinity)
	}
	return nil
}

func hashDelta(v object.Value) int64 {
	hash, _ := object.HashItems(nil, object.Unchecked[delta](v).parts()) // ints need no thread
	return hash
}

func compareDeltas(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	x := object.Unchecked[delta](a)
	if y, ok := asDelta(b); ok {
		return object.Bool(op.Holds(cmp.Or(cmp.Compare(x.days, y.days), cmp.Compare(x.micros, y.micros)))), nil
	}
	return object.NotImplemented, nil
}

func deltaRepr(_ *object.Thread, v object.Value) (object.Value, error) {
	var arguments []string
	for i, part := range object.Unchecked[delta](v).parts() {
		if part.Small() != 0 {
			arguments = append(arguments, fmt.Sprintf("%s=%d", units[i].name, part.Small()))
		}
	}
	return str(v.TypeName() + "(" + cmp.Or(strings.Join(arguments, ", "), "0") + ")"), nil
}

func deltaStr(_ *object.Thread, v object.Value) (object.Value, error) {
	d, out := object.Unchecked[delta](v), make([]byte, 0, 48)
	if d.days != 0 {
		out = append(strconv.AppendInt(out, int64(d.days), 10), " day"...)
		out = append(append(out, object.Plural(max(d.days, -d.days))...), ", "...)
	}
	c := clockOf(d.micros, 0)
	shown := c.appendISO(make([]byte, 0, toMicroseconds), c.autoLength())
	if c.hour < 10 {
		shown = shown[1:]
	}
	return object.NewStrFromBytes(append(out, shown...)).Value(), nil
}
