package libm

// Hypot is Norm for two coordinates.
func Hypot(x, y float64) float64 {
	a, b := exactProduct(x, x), exactProduct(y, y)
	sum := exactSum(a.hi, b.hi)
	if !(sum.hi > 0x1p-790 && sum.hi < 0x1p790) {
		return Norm(x, y)
	}
	return orderedSum(sum.hi, a.lo+sum.lo+b.lo).sqrt().hi
}
