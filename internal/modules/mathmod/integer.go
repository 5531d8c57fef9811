package mathmod

import (
	"math"
	"math/big"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/longmath"
	"github.com/gorgon-py/gorgon/internal/object"
)

func integerFunctions() []object.Member {
	return []object.Member{
		fold("gcd", 0, gcd),
		fold("lcm", 1, lcm),
		bind.F1("isqrt(n, /)", isqrt),
		bind.F1("factorial(n, /)", factorial),
		bind.F2("perm(n, k=None, /)", perm),
		bind.F2("comb(n, k, /)", comb),
	}
}

// fold declares a function that combines any number of ints.
func fold(name string, identity int, combine func(t *object.Thread, a, b object.Value) (object.Value, error)) object.Member {
	return bind.Raw(name+"(*integers)", func(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if err := noKeywords(name, kw); err != nil {
			return object.Nil, err
		}
		result := object.Int(identity)
		for _, arg := range args {
			n, err := object.Index(t, arg)
			if err == nil {
				result, err = combine(t, result, n)
			}
			if err != nil {
				return object.Nil, err
			}
		}
		return result, nil
	})
}

func magnitude(v object.Value) int64 { return int64(max(v.Small(), -v.Small())) }

// wideMagnitude returns |v| if that takes one word or two.
func wideMagnitude(v object.Value) (_ arith.Uint128, ok bool) {
	var room [1]big.Word
	switch words, _, _ := object.ShortMagnitude(v, &room); len(words) {
	case 1:
		return arith.Uint128{Low: uint64(words[0])}, true
	case 2:
		return arith.Uint128{Low: uint64(words[0]), High: uint64(words[1])}, true
	}
	return arith.Uint128{}, false
}

func gcd(t *object.Thread, a, b object.Value) (object.Value, error) {
	if a.IsSmall() && b.IsSmall() {
		return object.Int64(arith.GCD(magnitude(a), magnitude(b))), nil
	}
	if a == object.Int(0) && object.Sign(b) > 0 {
		return b, nil
	}
	if a.IsSmall() {
		a, b = b, a
	}
	if b.IsSmall() && b.Small() != 0 {
		return object.Int64(arith.GCD(magnitude(b), int64(arith.ModWord(object.BigOf(a), uint64(magnitude(b)))))), nil
	}
	if x, ok := wideMagnitude(a); ok {
		if y, ok := wideMagnitude(b); ok {
			divisor := arith.GCD128(x, y)
			return object.Uint128(divisor.High, divisor.Low), nil
		}
	}
	x, y := object.BigOf(a), object.BigOf(b)
	if t.NeedsSteps(x.BitLen(), y.BitLen()) {
		return object.InSteps(t, func(j *longmath.Job) *big.Int { return j.GCD(x, y) })
	}
	return object.Big(new(big.Int).GCD(nil, nil, x, y)), nil
}

func lcm(t *object.Thread, a, b object.Value) (object.Value, error) {
	if object.Sign(a) == 0 || object.Sign(b) == 0 {
		return object.Int(0), nil
	}
	divisor, err := gcd(t, a, b)
	if err != nil {
		return object.Nil, err
	}
	if a.IsSmall() && b.IsSmall() && divisor.IsSmall() {
		if multiple, fits := arith.Mul(magnitude(a)/magnitude(divisor), magnitude(b)); fits {
			return object.Int64(multiple), nil
		}
	}
	multiple, err := object.Binary(t, a, divisor, object.FloorDiv)
	if err == nil {
		multiple, err = object.Binary(t, multiple, b, object.Mul)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.Abs(t, multiple)
}

// natural is operator.index(v), or a ValueError with the message if that is negative.
func natural(t *object.Thread, v object.Value, message string) (object.Value, error) {
	n, err := object.Index(t, v)
	if err == nil && object.Sign(n) < 0 {
		err = object.ValueError.Errorf("%s", message)
	}
	return n, err
}

func isqrt(t *object.Thread, v object.Value) (object.Value, error) {
	n, err := natural(t, v, "isqrt() argument must be nonnegative")
	if err != nil {
		return object.Nil, err
	}
	if n.IsSmall() {
		return object.Int64(arith.Isqrt(int64(n.Small()))), nil
	}
	return object.InSteps(t, func(j *longmath.Job) *big.Int { return j.Sqrt(object.BigOf(n)) })
}

func factorial(t *object.Thread, v object.Value) (object.Value, error) {
	n, err := natural(t, v, "factorial() not defined for negative values")
	if err != nil {
		return object.Nil, err
	}
	return choose(t, n, n, "factorial() argument should", arith.Perm, arith.BigPerm)
}

// selection converts the arguments of perm and comb, and also returns n - k.
func selection(t *object.Thread, nValue, kValue object.Value) (n, k, rest object.Value, err error) {
	if n, err = object.Index(t, nValue); err == nil {
		k, err = object.Index(t, kValue)
	}
	switch {
	case err != nil:
	case object.Sign(n) < 0:
		err = object.ValueError.Errorf("n must be a non-negative integer")
	case object.Sign(k) < 0:
		err = object.ValueError.Errorf("k must be a non-negative integer")
	default:
		rest, err = object.Binary(t, n, k, object.Sub)
	}
	return n, k, rest, err
}

func perm(t *object.Thread, n, k object.Value) (object.Value, error) {
	if k.IsNone() {
		return factorial(t, n)
	}
	n, k, rest, err := selection(t, n, k)
	if err != nil || object.Sign(rest) < 0 {
		return object.Int(0), err
	}
	return choose(t, n, k, "k must", arith.Perm, arith.BigPerm)
}

func comb(t *object.Thread, n, k object.Value) (object.Value, error) {
	n, k, rest, err := selection(t, n, k)
	if err != nil || object.Sign(rest) < 0 {
		return object.Int(0), err
	}
	fewer, err := object.CompareBool(t, rest, k, object.Lt)
	if err != nil {
		return object.Nil, err
	}
	if fewer {
		k = rest
	}
	return choose(t, n, k, "min(n - k, k) must", arith.Comb, arith.BigComb)
}

// choose counts the ways to choose k of n, in a word if it can.
func choose(t *object.Thread, n, kValue object.Value, subject string, small func(n, k int64) (int64, bool), large func(*longmath.Job, *big.Int, int64) *big.Int) (object.Value, error) {
	k, fits := object.AsInt64(kValue)
	if !fits {
		return object.Nil, object.OverflowError.Errorf("%s not exceed %d", subject, math.MaxInt64)
	}
	if n.IsSmall() {
		if ways, fits := small(int64(n.Small()), k); fits {
			return object.Int64(ways), nil
		}
	}
	if err := object.CheckAlloc(int(k), object.BigOf(n).BitLen()); err != nil {
		return object.Nil, err
	}
	return object.InSteps(t, func(j *longmath.Job) *big.Int { return large(j, object.BigOf(n), k) })
}
