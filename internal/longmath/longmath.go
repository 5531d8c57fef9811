// Package longmath does the arithmetic of huge integers in steps, between which
// it can be stopped. math/big does each step, and could not be stopped itself.
package longmath

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// A Job is one computation. Once its Stop, if any, has failed, Err is set and all results are meaningless.
type Job struct {
	Stop func() error
	Err  error
	// stepWords, if not 0, replaces defaultStepWords.
	stepWords int
}

// Multiplying two numbers of this many words takes about half a millisecond.
const defaultStepWords = 1500

// IsLong reports whether multiplying or dividing numbers of so many bits takes more than one step.
func IsLong(xBits, yBits int) bool {
	return new(Job).isLong(xBits/bits.UintSize, yBits/bits.UintSize)
}

func (j *Job) isLong(xWords, yWords int) bool {
	step := cmp.Or(j.stepWords, defaultStepWords)
	return min(xWords, yWords) > 2 && xWords*yWords > step*step
}

func (j *Job) stopped() bool {
	if j.Err == nil && j.Stop != nil {
		j.Err = j.Stop()
	}
	return j.Err != nil
}

func words(x *big.Int) int { return len(x.Bits()) }

// split returns the parts of |x| above and below a word. They share its memory.
func split(x *big.Int, at int) (high, low *big.Int) {
	all := x.Bits()
	at = min(at, len(all))
	return new(big.Int).SetBits(all[at:len(all):len(all)]), new(big.Int).SetBits(all[:at:at])
}

// join returns high << at words + low.
func join(high, low *big.Int, at int) *big.Int {
	z := new(big.Int).Lsh(high, uint(at*bits.UintSize))
	return z.Add(z, low)
}

func negatedIf(negative bool, z *big.Int) *big.Int {
	if negative {
		z.Neg(z)
	}
	return z
}

// Mul is x * y, by Karatsuba's method.
func (j *Job) Mul(x, y *big.Int) *big.Int {
	if j.stopped() {
		return big.NewInt(1)
	} else if !j.isLong(words(x), words(y)) {
		return new(big.Int).Mul(x, y)
	} else if words(x) < words(y) {
		x, y = y, x
	}
	half := (words(x) + 1) / 2
	x1, x0 := split(x, half)
	y1, y0 := split(y, half)
	low, negative := j.Mul(x0, y0), x.Sign() != y.Sign()
	if y1.Sign() == 0 {
		return negatedIf(negative, join(j.Mul(x1, y0), low, half))
	}
	high, middle := j.Mul(x1, y1), j.Mul(new(big.Int).Add(x1, x0), new(big.Int).Add(y1, y0))
	if j.Err != nil {
		return middle
	}
	middle.Sub(middle, high).Sub(middle, low)
	return negatedIf(negative, join(join(high, middle, half), low, half))
}

// DivMod is Python's divmod. y is not 0.
func (j *Job) DivMod(x, y *big.Int) (q, r *big.Int) {
	divisor := new(big.Int).Abs(y)
	q, r = j.divide(new(big.Int).Abs(x), divisor)
	if x.Sign()*y.Sign() < 0 && r.Sign() != 0 {
		q.Add(q, big.NewInt(1))
		r.Sub(divisor, r)
	}
	return negatedIf(x.Sign()*y.Sign() < 0, q), negatedIf(y.Sign() < 0, r)
}

// divide is for x >= 0 and y > 0. It halves a long quotient, and estimates a short one from the leading words.
func (j *Job) divide(x, y *big.Int) (q, r *big.Int) {
	quotientWords := words(x) - words(y) + 1
	switch surplus := words(y) - quotientWords - 1; {
	case j.stopped():
		return new(big.Int), new(big.Int)
	case !j.isLong(quotientWords, words(y)):
		return new(big.Int).QuoRem(x, y, new(big.Int))
	case surplus > 0:
		xHigh, _ := split(x, surplus)
		yHigh, _ := split(y, surplus)
		q, _ = j.divide(xHigh, yHigh)
		for r = new(big.Int).Sub(x, j.Mul(q, y)); r.Sign() < 0 && j.Err == nil; r.Add(r, y) {
			q.Sub(q, big.NewInt(1))
		}
		return q, r
	}
	half := quotientWords / 2
	high, low := split(x, half)
	qHigh, rest := j.divide(high, y)
	qLow, r := j.divide(join(rest, low, half), y)
	return join(qHigh, qLow, half), r
}

// Exp is x ** n for n >= 0, modulo m unless that is nil.
func (j *Job) Exp(x, n, m *big.Int) *big.Int {
	reduce := func(z *big.Int) *big.Int {
		if m != nil {
			_, z = j.DivMod(z, m)
		}
		return z
	}
	x, z := reduce(x), reduce(big.NewInt(1))
	for i := n.BitLen() - 1; i >= 0 && j.Err == nil; i-- {
		if z = reduce(j.Mul(z, z)); n.Bit(i) == 1 {
			z = reduce(j.Mul(z, x))
		}
	}
	return z
}

// Sqrt is the floor of the square root of x >= 0. big.Int's starts from one right bit, and divides at full length each time.
func (j *Job) Sqrt(x *big.Int) *big.Int {
	var root, spare big.Int
	j.approachRoot(&root, &spare, x, 0)
	for j.Mul(&root, &root).Cmp(x) > 0 && j.Err == nil {
		root.Sub(&root, big.NewInt(1))
	}
	return &root
}

// approachRoot stores the floor of the square root of x without its low bits, or one more. It takes
// a step of Newton's method from the root of the upper half.
func (j *Job) approachRoot(root, spare, x *big.Int, lowBits uint) {
	length := uint(x.BitLen()) - lowBits
	if length <= 52 { // a float holds it exactly
		root.SetInt64(int64(math.Sqrt(float64(spare.Rsh(x, lowBits).Int64()))))
		return
	}
	gained := (length - 5) / 4
	j.approachRoot(root, spare, x, lowBits+2*gained)
	if root.Lsh(root, gained); !j.stopped() {
		quotient, _ := j.divide(spare.Rsh(x, lowBits), root)
		root.Rsh(root.Add(root, quotient), 1)
	}
}

// GCD is the greatest common divisor, by Lehmer's method for as long as both numbers are long.
func (j *Job) GCD(x, y *big.Int) *big.Int {
	a, b := new(big.Int).Abs(x), new(big.Int).Abs(y)
	if a.Cmp(b) < 0 {
		a, b = b, a
	}
	for j.isLong(words(a), words(b)) && !j.stopped() {
		if u0, v0, u1, v1 := cosequence(a, b); v0 != 0 {
			a, b = combine(a, u0, b, v0), combine(a, u1, b, v1)
		} else {
			_, r := j.divide(a, b)
			a, b = b, r
		}
	}
	if j.Err != nil {
		return a
	}
	return new(big.Int).GCD(nil, nil, a, b)
}

// cosequence does the steps of Euclid's algorithm that the leading bits of a >= b decide.
func cosequence(a, b *big.Int) (u0, v0, u1, v1 int64) {
	shift := uint(a.BitLen() - 62)
	x, y := new(big.Int).Rsh(a, shift).Int64(), new(big.Int).Rsh(b, shift).Int64()
	u0, v1 = 1, 1
	for y+u1 != 0 && y+v1 != 0 {
		q := (x + u0) / (y + u1)
		if q != (x+v0)/(y+v1) {
			break
		}
		u0, v0, x, u1, v1, y = u1, v1, y, u0-q*u1, v0-q*v1, x-q*y
	}
	return u0, v0, u1, v1
}

func combine(a *big.Int, u int64, b *big.Int, v int64) *big.Int {
	z := new(big.Int).Mul(a, big.NewInt(u))
	return z.Add(z, new(big.Int).Mul(b, big.NewInt(v)))
}
