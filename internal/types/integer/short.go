package integer

import (
	"math/big"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Operators on plain ints of a few words. They return Nil for any other operands.

// addShort returns a + b, or a - b.
func addShort(a, b object.Value, subtracts bool) object.Value {
	var first, second [1]big.Word
	x, xNegative, xShort := object.ShortMagnitude(a, &first)
	y, yNegative, yShort := object.ShortMagnitude(b, &second)
	if !xShort || !yShort {
		return object.Nil
	}
	var z arith.ShortResult
	if xNegative == (yNegative != subtracts) {
		return object.IntOfWords(z.Add(x, y), xNegative)
	}
	distance, less := z.Distance(x, y)
	return object.IntOfWords(distance, xNegative != less)
}

func multiplyShort(a, b object.Value) object.Value {
	var first, second [1]big.Word
	x, xNegative, xShort := object.ShortMagnitude(a, &first)
	y, yNegative, yShort := object.ShortMagnitude(b, &second)
	if xShort && yShort {
		var z arith.ShortResult
		if product, ok := z.Mul(x, y); ok {
			return object.IntOfWords(product, xNegative != yNegative)
		}
	}
	return object.Nil
}

// divideShort returns a // b, or a % b.
func divideShort(a, b object.Value, op object.BinaryOp) object.Value {
	var first, second [1]big.Word
	x, xNegative, xShort := object.ShortMagnitude(a, &first)
	y, yNegative, yShort := object.ShortMagnitude(b, &second)
	if !xShort || !yShort || len(y) == 0 {
		return object.Nil
	}
	var z, rest arith.ShortResult
	quotient, remainder, ok := z.DivMod(&rest, x, y)
	if !ok {
		return object.Nil
	}
	if remainder = arith.Trimmed(remainder); xNegative != yNegative && len(remainder) > 0 { // the quotient is rounded down
		quotient = z.Add(quotient, []big.Word{1})
		remainder, _ = rest.Distance(y, remainder)
	}
	if op == object.Mod {
		return object.IntOfWords(remainder, yNegative)
	}
	return object.IntOfWords(quotient, xNegative != yNegative)
}

// shiftShort returns a << b, or a >> b if a is not negative.
func shiftShort(a, b object.Value, op object.BinaryOp) object.Value {
	var first [1]big.Word
	x, negative, short := object.ShortMagnitude(a, &first)
	if !short || !b.IsSmall() || b.Small() < 0 {
		return object.Nil
	}
	var z arith.ShortResult
	if op == object.Rshift && !negative {
		return object.IntOfWords(z.ShiftRight(x, uint(b.Small())), false)
	} else if op == object.Lshift {
		if shifted, ok := z.ShiftLeft(x, uint(b.Small())); ok {
			return object.IntOfWords(shifted, negative)
		}
	}
	return object.Nil
}
