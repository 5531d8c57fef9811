package oscall

import (
	"math"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

// Duration converts a number of seconds, rounding away from zero.
func Duration(t *object.Thread, seconds object.Value) (time.Duration, error) {
	return DurationIn(t, seconds, time.Second)
}

// DurationIn is Duration for a number of other units.
func DurationIn(t *object.Thread, count object.Value, unit time.Duration) (time.Duration, error) {
	if f, ok := object.AsFloat(count); ok {
		nanoseconds, err := wholeTime(math.Copysign(math.Ceil(math.Abs(f)*float64(unit)), f))
		return time.Duration(nanoseconds), err
	}
	if !object.HasIndex(count) {
		return 0, object.TypeError.Errorf("'%s' object cannot be interpreted as an integer or float", count.TypeName())
	}
	n, err := object.Size(t, count, nil)
	if limit := int(math.MaxInt64 / unit); n > limit || n < -limit {
		return 0, object.OverflowError.Errorf("timestamp too large to convert to C PyTime_t")
	}
	return time.Duration(n) * unit, err
}

// Timestamp converts seconds since the epoch, rounding down.
func Timestamp(t *object.Thread, seconds object.Value) (int64, error) {
	if f, ok := object.AsFloat(seconds); ok {
		return wholeTime(math.Floor(f))
	}
	index, err := object.Index(t, seconds)
	if err != nil {
		return 0, err
	}
	if n, ok := object.AsInt64(index); ok {
		return n, nil
	}
	return wholeTime(math.Inf(1))
}

func wholeTime(f float64) (int64, error) {
	switch {
	case math.IsNaN(f):
		return 0, object.ValueError.Errorf("Invalid value NaN (not a number)")
	case math.Abs(f) >= 1<<63:
		return 0, object.OverflowError.Errorf("timestamp out of range for platform time_t")
	}
	return int64(f), nil
}

// Usage is the class resource.struct_rusage, which os.wait4 returns too.
var Usage = structseq.New(structseq.Spec{
	Name: "resource.struct_rusage", Doc: "struct_rusage: Result from getrusage.",
	Fields: `ru_utime ru_stime ru_maxrss ru_ixrss ru_idrss ru_isrss ru_minflt ru_majflt
		ru_nswap ru_inblock ru_oublock ru_msgsnd ru_msgrcv ru_nsignals ru_nvcsw ru_nivcsw`,
})

// UsageFields returns the fields of a Usage.
func UsageFields(u *unix.Rusage) []object.Value {
	fields := []object.Value{object.Float(float64(u.Utime.Nano()) / 1e9), object.Float(float64(u.Stime.Nano()) / 1e9)}
	for _, n := range []int64{u.Maxrss, u.Ixrss, u.Idrss, u.Isrss, u.Minflt, u.Majflt, u.Nswap, u.Inblock, u.Oublock, u.Msgsnd, u.Msgrcv, u.Nsignals, u.Nvcsw, u.Nivcsw} {
		fields = append(fields, object.Int64(n))
	}
	return fields
}
