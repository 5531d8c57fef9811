package datetime

import (
	"github.com/gorgon-py/gorgon/internal/object"
)

// A layout describes the bytes that a pickle passes to a constructor in place
// of the fields. The top bit of one byte, the month or else the hour, holds the fold.
type layout struct {
	typeName           string
	size, flagged      int
	leastFlagged, most byte
}

var (
	dateLayout     = layout{"date", 4, 2, 1, 12}
	timeLayout     = layout{"time", 6, 0, 0, 23}
	dateTimeLayout = layout{"datetime", 10, 2, 1, 12}
)

const foldBit = 0x80

// stateIn returns the state if v is one and the other arguments allow it, or else "".
// A pickle of Python 2 gives it as Latin-1 text.
func (l *layout) stateIn(t *object.Thread, v object.Value, allowed bool) (string, error) {
	if !allowed || v.IsNil() || v.IsSmall() {
		return "", nil
	}
	if b, ok := object.AsBytes(v); ok && b.Len() == l.size && l.fits(b.String()[l.flagged]) {
		return b.String(), nil
	}
	s, ok := object.AsStr(v)
	if !ok || s.Len() != l.size || !l.fits(byte(s.At(l.flagged))) {
		return "", nil
	}
	b, err := object.Hooks.Encode(t, s, "latin-1", "strict")
	if err != nil {
		return "", object.ValueError.Errorf("Failed to encode latin1 string when unpickling a %s object. "+
			"pickle.load(data, encoding='latin1') is assumed.", l.typeName)
	}
	return b.String(), nil
}

func (l *layout) fits(flagged byte) bool {
	return l.leastFlagged <= flagged&^foldBit && flagged&^foldBit <= l.most
}

// foldFlag returns the fold as the given pickle protocol records it.
func (d *dayTime) foldFlag(protocol int32) byte {
	if protocol > 3 {
		return byte(d.fold) * foldBit
	}
	return 0
}

func (c civil) appendState(b []byte, flag byte) []byte {
	return append(b, byte(c.year>>8), byte(c.year), byte(c.month)|flag, byte(c.day))
}

func civilFromState(s string) (_ civil, fold int) {
	return civil{int(s[0])<<8 | int(s[1]), int(s[2] &^ foldBit), int(s[3])}, int(s[2] / foldBit)
}

func (c clock) appendState(b []byte, flag byte) []byte {
	return append(b, byte(c.hour)|flag, byte(c.minute), byte(c.second), byte(c.microsecond>>16), byte(c.microsecond>>8), byte(c.microsecond))
}

// readingFromState takes the tzinfo argument too, which may be Nil.
func readingFromState(s string, tz object.Value) (reading, error) {
	if checkZone(tz.OrNone()) != nil {
		return reading{}, object.TypeError.Errorf("bad tzinfo state arg")
	}
	microsecond := int(s[3])<<16 | int(s[4])<<8 | int(s[5])
	return reading{clock{int(s[0] &^ foldBit), int(s[1]), int(s[2]), microsecond, int(s[0] / foldBit)}, tz.OrNone()}, nil
}

func reduction(v object.Value, state []byte, tz object.Value) object.Value {
	args := []object.Value{object.NewBytes(state).Value()}
	if !tz.IsNone() {
		args = append(args, tz)
	}
	return tuple(v.Type().Value(), tuple(args...))
}
