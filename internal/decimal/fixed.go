package decimal

import (
	"math"
	"math/big"
	"sync/atomic"
)

// Exponentials and logarithms are computed in binary fixed point: an integer x with
// the given number of bits stands for x / 2**bits. Each function is good to 2 units.

const guardBits = 32

func bitsFor(digits int) uint {
	checkLength(digits)
	return uint(max(digits, 0))*3402>>10 + guardBits // 3402/1024 is just over log2(10)
}

func fixedOne(bits uint) *big.Int { return new(big.Int).Lsh(big.NewInt(1), bits) }

// scaleFixed returns n times x, which is finite and of moderate exponent.
func scaleFixed(n *big.Int, x Number) *big.Int {
	product := new(big.Int).Mul(n, x.signed(x.coefficient))
	if x.Exponent >= 0 {
		return product.Mul(product, powerOfTen(x.Exponent).big())
	}
	return product.Quo(product, powerOfTen(-x.Exponent).big())
}

// expFixed takes a small x. It sums the series for a fraction of x, and squares the result.
func expFixed(x *big.Int, bits uint) *big.Int {
	if x.Sign() == 0 {
		return fixedOne(bits)
	}
	halvings := uint(math.Sqrt(float64(bits)))
	work := bits + halvings + guardBits
	fraction := new(big.Int).Lsh(x, guardBits)
	sum, term := fixedOne(work), new(big.Int).Set(fraction)
	var product, divisor, rest big.Int
	for n := int64(2); term.Sign() != 0; n++ {
		sum.Add(sum, term)
		term.QuoRem(product.Rsh(product.Mul(term, fraction), work), divisor.SetInt64(n), &rest)
	}
	for range halvings {
		sum.Rsh(product.Mul(sum, sum), work)
	}
	return sum.Rsh(sum, work-bits)
}

// lnFixed takes an x between 0.1 and 10. It corrects a guess y by the series for 2 atanh((x - e**y) / (x + e**y)).
func lnFixed(x *big.Int, bits uint) *big.Int {
	const floatBits, longestSeries = 48, 800
	work := bits + guardBits
	x = new(big.Int).Lsh(x, guardBits)
	var guess *big.Int
	if rough := work / 8; work > longestSeries {
		guess = lnFixed(new(big.Int).Rsh(x, work-rough), rough)
		guess.Lsh(guess, work-rough)
	} else {
		guess = big.NewInt(int64(math.Log(float64(new(big.Int).Rsh(x, work-floatBits).Int64())/(1<<floatBits)) * (1 << floatBits)))
		guess.Lsh(guess, work-floatBits)
	}
	power := expFixed(guess, work)
	term := new(big.Int).Sub(x, power)
	term.Quo(term.Lsh(term, work), x.Add(x, power))
	square := power.Rsh(power.Mul(term, term), work)
	term.Lsh(term, 1)
	var product, divisor big.Int
	for n := int64(1); term.BitLen() > 1; n += 2 {
		guess.Add(guess, product.Quo(term, divisor.SetInt64(n)))
		term.Rsh(product.Mul(term, square), work)
	}
	return guess.Rsh(guess, guardBits)
}

type constant struct {
	value *big.Int
	bits  uint
}

var bestLn10 atomic.Pointer[constant]

func ln10(bits uint) *big.Int {
	best := bestLn10.Load()
	if best == nil || best.bits < bits {
		best = &constant{lnFixed(new(big.Int).Lsh(big.NewInt(10), bits), bits), bits}
		bestLn10.Store(best)
	}
	return new(big.Int).Rsh(best.value, best.bits-bits)
}

// exponentBits is enough extra for a multiple of ln10 by any exponent.
const exponentBits = 64

// logarithm returns ln(x) for a positive finite x.
func logarithm(x Number, bits uint) *big.Int {
	scale := int(math.Round(x.coefficient.log10()))
	tens := big.NewInt(int64(x.Exponent + scale))
	x.Exponent = -scale
	result := lnFixed(scaleFixed(fixedOne(bits), x), bits)
	if tens.Sign() != 0 {
		result.Add(result, tens.Rsh(tens.Mul(tens, ln10(bits+exponentBits)), exponentBits))
	}
	return result
}

// exponential returns e**x to the given number of digits. x has bitsFor(digits) bits, and is below 7e18.
func exponential(x *big.Int, digits int) Number {
	bits := bitsFor(digits)
	tens, rest := new(big.Int).DivMod(new(big.Int).Lsh(x, exponentBits), ln10(bits+exponentBits), new(big.Int))
	result := fromFixed(expFixed(rest.Rsh(rest, exponentBits), bits), bits, digits)
	result.Exponent += int(tens.Int64())
	return result
}

// fromFixed keeps the given number of places after the point.
func fromFixed(x *big.Int, bits uint, places int) Number {
	x.Mul(x, powerOfTen(places).big())
	result := FromBig(x.Rsh(x, bits))
	result.Exponent = -places
	return result
}
