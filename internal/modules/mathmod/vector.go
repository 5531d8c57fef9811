package mathmod

import (
	"cmp"
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// vectorFunctions are those of many numbers.
func vectorFunctions() []object.Member {
	return []object.Member{
		bind.F1("fsum(seq, /)", fsum),
		bind.F2("prod(iterable, /, *, start=1)", prod),
		bind.F2("sumprod(p, q, /)", sumProd),
		bind.Raw("hypot(*coordinates)", hypot),
		bind.F2("dist(p, q, /)", dist),
	}
}

// allImmediateFloats reports whether the items are finite floats that need no box.
func allImmediateFloats(items []object.Value) bool {
	for _, item := range items {
		if !object.IsFloatWord(item.Word()) || !(math.Abs(object.WordFloat(item.Word())) < 1e100) {
			return false
		}
	}
	return true
}

// floatVectors returns the items of two sequences, if they are as many and allImmediateFloats.
func floatVectors(t *object.Thread, p, q object.Value) (x, y []object.Value, ok bool) {
	if x, ok = object.StableItems(t, p); ok {
		y, ok = object.StableItems(t, q)
	}
	return x, y, ok && len(x) == len(y) && len(x) > 0 && allImmediateFloats(x) && allImmediateFloats(y)
}

func fsum(t *object.Thread, seq object.Value) (object.Value, error) {
	sum := make(libm.ExactSum, 0, 8)
	var nonFinite, infinite float64
	if items, ok := object.StableItems(t, seq); ok && allImmediateFloats(items) {
		for _, item := range items {
			sum, _ = sum.Add(object.WordFloat(item.Word())) // they are too small to overflow
		}
		return object.Float(sum.Round()), nil
	}
	err := object.Each(t, seq, func(item object.Value) error {
		x, err := object.ToFloat(t, item)
		if err != nil {
			return err
		}
		if !arith.IsFinite(x) {
			if sum, nonFinite = sum[:0], nonFinite+x; math.IsInf(x, 0) {
				infinite += x
			}
			return nil
		}
		var finite bool
		if sum, finite = sum.Add(x); !finite {
			return object.OverflowError.Errorf("intermediate overflow in fsum")
		}
		return nil
	})
	switch {
	case err != nil:
		return object.Nil, err
	case math.IsNaN(infinite):
		return object.Nil, object.ValueError.Errorf("-inf + inf in fsum")
	case nonFinite != 0:
		return object.Float(nonFinite), nil
	}
	return object.Float(sum.Round()), nil
}

func prod(t *object.Thread, iterable, product object.Value) (object.Value, error) {
	if items, ok := object.StableItems(t, iterable); ok && len(items) > 0 && !product.IsObject() && allImmediateFloats(items) {
		f := ops.AsFloat(product)
		for _, item := range items {
			f *= object.WordFloat(item.Word())
		}
		return object.Float(f), nil
	}
	err := object.Each(t, iterable, func(item object.Value) (err error) {
		product, err = ops.Binary(t, product, item, object.Mul, false)
		return err
	})
	return product, err
}

// dotProduct sums products. It keeps a run of float products apart from the
// total, to add them in extended precision.
type dotProduct struct {
	total     object.Value
	floats    libm.Accumulator
	hasFloats bool
	// generic is set once the operands have been anything but floats and ints.
	generic bool
}

// floatFactors returns a and b if one is a plain float, and the other that or a plain int.
func floatFactors(a, b object.Value) (x, y float64, ok bool) {
	if object.IsFloatWord(a.Word() & b.Word()) {
		return object.WordFloat(a.Word()), object.WordFloat(b.Word()), true
	}
	plain := func(v object.Value) bool {
		return v.Is(object.FloatType) || v.Is(object.IntType) || v.Is(object.BoolType)
	}
	if !plain(a) || !plain(b) || object.IsInt(a) && object.IsInt(b) {
		return 0, 0, false
	}
	x, _, xErr := object.RealOperand(a)
	y, _, yErr := object.RealOperand(b)
	return x, y, xErr == nil && yErr == nil
}

func (d *dotProduct) add(t *object.Thread, a, b object.Value) error {
	if x, y, ok := floatFactors(a, b); ok && !d.generic {
		sum := d.floats
		if sum.AddProduct(x, y); arith.IsFinite(sum.Sum()) {
			d.floats, d.hasFloats = sum, true
			return nil
		}
	}
	d.generic = d.generic || d.hasFloats || !a.Is(object.IntType) || !b.Is(object.IntType)
	if err := d.flush(t); err != nil {
		return err
	}
	product, err := object.Binary(t, a, b, object.Mul)
	if err == nil {
		d.total, err = object.Binary(t, d.total, product, object.Add)
	}
	return err
}

func (d *dotProduct) flush(t *object.Thread) (err error) {
	if d.hasFloats {
		d.hasFloats = false
		d.total, err = object.Binary(t, d.total, object.Float(d.floats.Sum()), object.Add)
	}
	return err
}

func sumProd(t *object.Thread, p, q object.Value) (object.Value, error) {
	if x, y, ok := floatVectors(t, p, q); ok {
		var sum libm.Accumulator
		for i := range x {
			sum.AddProduct(object.WordFloat(x[i].Word()), object.WordFloat(y[i].Word()))
		}
		return object.Float(0 + sum.Sum()), nil
	}
	p, err := object.Iter(t, p)
	if err != nil {
		return object.Nil, err
	}
	q, err = object.Iter(t, q)
	if err != nil {
		return object.Nil, err
	}
	d := dotProduct{total: object.Int(0)}
	for {
		a, err := object.Next(t, p)
		if err != nil {
			return object.Nil, err
		}
		switch b, err := object.Next(t, q); {
		case err != nil:
			return object.Nil, err
		case a.IsNil() != b.IsNil():
			return object.Nil, object.ValueError.Errorf("Inputs are not the same length")
		case a.IsNil():
			err = d.flush(t)
			return d.total, err
		default:
			if err := cmp.Or(d.add(t, a, b), t.Poll()); err != nil {
				return object.Nil, err
			}
		}
	}
}

func hypot(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if err := noKeywords("hypot", kw); err != nil {
		return object.Nil, err
	}
	vector := make([]float64, 0, 8)
	for _, arg := range args {
		x, err := object.ToFloat(t, arg)
		if err != nil {
			return object.Nil, err
		}
		vector = append(vector, x)
	}
	return object.Float(libm.Norm(vector...)), nil
}

func dist(t *object.Thread, pValue, qValue object.Value) (object.Value, error) {
	if p, q, ok := floatVectors(t, pValue, qValue); ok {
		vector := slices.Grow(make([]float64, 0, 16), len(p))
		for i := range p {
			vector = append(vector, object.WordFloat(p[i].Word())-object.WordFloat(q[i].Word()))
		}
		return object.Float(libm.Norm(vector...)), nil
	}
	p, err := object.Collect(t, pValue)
	if err != nil {
		return object.Nil, err
	}
	q, err := object.Collect(t, qValue)
	if err != nil {
		return object.Nil, err
	}
	if len(p) != len(q) {
		return object.Nil, object.ValueError.Errorf("both points must have the same number of dimensions")
	}
	vector := slices.Grow(make([]float64, 0, 16), len(p))
	for i := range p {
		x, err := object.ToFloat(t, p[i])
		if err != nil {
			return object.Nil, err
		}
		y, err := object.ToFloat(t, q[i])
		if err != nil {
			return object.Nil, err
		}
		vector = append(vector, x-y)
	}
	return object.Float(libm.Norm(vector...)), nil
}
