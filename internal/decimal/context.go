package decimal

// The limits of a [Context].
const (
	MaxPrecision = 999_999_999_999_999_999
	MaxEmax      = MaxPrecision
	MinEmin      = -MaxPrecision
	MinEtiny     = MinEmin - (MaxPrecision - 1)

	// farExponent is beyond every limit, yet two of them can be added.
	farExponent = 4 * MaxEmax
)

// A Rounding chooses between the two neighbours of an inexact result.
type Rounding uint8

// The roundings.
const (
	Up Rounding = iota
	Down
	Ceiling
	Floor
	HalfUp
	HalfDown
	HalfEven
	ZeroFiveUp
)

// A Status is a set of the conditions that an operation has met.
type Status uint32

// The conditions.
const (
	Clamped Status = 1 << iota
	ConversionSyntax
	DivisionByZero
	DivisionImpossible
	DivisionUndefined
	Inexact
	InvalidContext
	InvalidOperation
	FloatOperation
	Overflow
	Rounded
	Subnormal
	Underflow

	// Invalid is all the conditions that signal an invalid operation.
	Invalid = ConversionSyntax | DivisionImpossible | DivisionUndefined | InvalidContext | InvalidOperation
)

// A Context holds the settings of arithmetic.
type Context struct {
	Precision, Emin, Emax int
	Rounding              Rounding
	Clamp                 bool
}

// Exact is the widest context.
var Exact = Context{Precision: MaxPrecision, Emin: MinEmin, Emax: MaxEmax, Rounding: HalfEven}

// unbounded returns a context for intermediate results.
func unbounded(precision int) *Context {
	return &Context{Precision: precision, Emin: -farExponent, Emax: farExponent, Rounding: HalfEven}
}

func (c Context) with(mode Rounding) *Context {
	c.Rounding = mode
	return &c
}

// Etiny is the exponent of the least subnormal number.
func (c *Context) Etiny() int { return c.Emin - c.Precision + 1 }

// Etop is the exponent of the greatest number.
func (c *Context) Etop() int { return c.Emax - c.Precision + 1 }

// IsModest reports whether arithmetic on small numbers stays far from [MaxDigits].
func (c *Context) IsModest() bool { return c.Precision <= widePrecision }

func (c *Context) maxExponent() int {
	if c.Clamp {
		return c.Etop()
	}
	return c.Emax
}

func (c *Context) payloadDigits() int {
	if c.Clamp {
		return c.Precision - 1
	}
	return c.Precision
}

// Round makes x fit the context.
func (c *Context) Round(x Number) (Number, Status) {
	if x.Form != Finite {
		_, x.coefficient = x.coefficient.split(c.payloadDigits())
		return x, 0
	}
	status := c.setRounded(&x, x.coefficient, x.Exponent, x.Negative)
	return x, status
}

// Accept is Round for a number that has been read, whose payload must fit.
func (c *Context) Accept(x Number) (Number, Status) {
	if x.IsNaN() && !x.coefficient.isZero() && x.coefficient.digits() > c.payloadDigits() {
		return NaN, ConversionSyntax
	}
	return c.Round(x)
}

func (c *Context) setRounded(z *Number, n natural, exponent int, negative bool) (status Status) {
	if n.isWord() && c.Precision > wordDigits && c.Emin <= exponent && exponent < c.Emax-wordDigits && !c.Clamp {
		z.set(n, exponent, negative)
		return 0
	}
	digits := n.digits()
	adjusted := exponent + digits - 1
	if wanted := max(adjusted, c.Emin) - c.Precision + 1; wanted > exponent {
		if n, status = n.round(wanted-exponent, c.Rounding, negative); !n.isOdd() && n.digits() > c.Precision {
			n, _ = n.split(1) // the carry made a power of ten
			wanted++
		}
		exponent = wanted
	}
	if z.set(n, exponent, negative); adjusted < c.Emin || adjusted >= c.Emax || c.Clamp {
		return c.keepInRange(z, adjusted < c.Emin, status)
	}
	return status
}

// keepInRange finishes a rounded z that may be near a limit.
func (c *Context) keepInRange(z *Number, tiny bool, status Status) Status {
	switch wasZero := z.IsZero() && status&Inexact == 0; {
	case wasZero && status != 0:
		return Clamped
	case wasZero && z.Exponent > c.maxExponent():
		z.Exponent = c.maxExponent()
		return Clamped
	case wasZero:
		return 0
	case tiny:
		status |= underflowStatus(z, status)
	case z.Adjusted() > c.Emax:
		*z = c.overflow(z.Negative)
		return Overflow | Inexact | Rounded
	}
	if c.Clamp && z.Exponent > c.Etop() {
		*z, _ = z.rescale(c.Etop(), Down)
		status |= Clamped
	}
	return status
}

func underflowStatus(result *Number, rounding Status) Status {
	if rounding&Inexact == 0 {
		return Subnormal
	} else if result.coefficient.isZero() {
		return Subnormal | Underflow | Clamped
	}
	return Subnormal | Underflow
}

func (c *Context) overflow(negative bool) Number {
	if mode := c.Rounding; mode == Down || mode == ZeroFiveUp || mode == Ceiling && negative || mode == Floor && !negative {
		return c.greatest(negative)
	}
	return infinity(negative)
}

func (c *Context) greatest(negative bool) Number {
	return Number{coefficient: powerOfTen(c.Precision).sub(word(1)), Exponent: c.Etop(), Negative: negative}
}

// rescale gives a finite x another exponent, whatever the length of the result.
func (x Number) rescale(exponent int, mode Rounding) (Number, Status) {
	n, status := x.coefficientAt(exponent, mode)
	x.coefficient, x.Exponent = n, exponent
	return x, status
}

func (x *Number) coefficientAt(exponent int, mode Rounding) (natural, Status) {
	if count := exponent - x.Exponent; count > 0 && !x.coefficient.isZero() {
		return x.coefficient.round(count, mode, x.Negative)
	}
	return x.coefficient.shiftLeft(x.Exponent - exponent), 0
}

// round drops the last count digits.
func (n natural) round(count int, mode Rounding, negative bool) (natural, Status) {
	if count > smallDigits {
		count = min(count, n.digits()+1)
	}
	var kept, rest, unit natural
	if count <= wordDigits && n.isWord() {
		unit.lo = smallPowers[count].lo
		kept.lo, rest.lo = n.lo/unit.lo, n.lo%unit.lo
	} else {
		unit = powerOfTen(count)
		kept, rest = n.divMod(unit)
	}
	if rest.isZero() {
		return kept, Rounded
	}
	var away bool
	switch mode {
	case Up:
		away = true
	case Ceiling, Floor:
		away = negative == (mode == Floor)
	case ZeroFiveUp:
		away = kept.isMultipleOfFive()
	case HalfUp, HalfDown, HalfEven:
		order := rest.compare(unit.sub(rest))
		away = order > 0 || order == 0 && (mode == HalfUp || mode == HalfEven && kept.isOdd())
	}
	if away {
		kept = kept.add(word(1))
	}
	return kept, Rounded | Inexact
}

// propagate returns the result of an operation that has a NaN among its operands.
func (c *Context) propagate(operands ...Number) (result Number, status Status) {
	for _, x := range operands {
		if x.Form == SignalingNaN {
			result, status = x, InvalidOperation
			break
		} else if x.Form == QuietNaN && result.Form != QuietNaN {
			result = x
		}
	}
	result.Form = QuietNaN
	result, _ = c.Round(result)
	return result, status
}

// IsSubnormal reports whether x is finite, not zero and below the normal range.
func (c *Context) IsSubnormal(x Number) bool {
	return x.Form == Finite && !x.IsZero() && x.Adjusted() < c.Emin
}

// IsNormal reports whether x is finite, and neither zero nor subnormal.
func (c *Context) IsNormal(x Number) bool {
	return x.Form == Finite && !x.IsZero() && x.Adjusted() >= c.Emin
}

// Class names the kind of x.
func (c *Context) Class(x Number) string {
	sign := "+"
	if x.Negative {
		sign = "-"
	}
	switch {
	case x.IsNaN():
		return specialNames[x.Form]
	case x.Form == Infinite:
		return sign + "Infinity"
	case x.IsZero():
		return sign + "Zero"
	case c.IsSubnormal(x):
		return sign + "Subnormal"
	}
	return sign + "Normal"
}
