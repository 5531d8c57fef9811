package decimal

import (
	"strconv"
	"strings"

	"github.com/gorgon-py/gorgon/internal/numfmt"
	"github.com/gorgon-py/gorgon/internal/text"
)

var specialNames = [...]string{Infinite: "Infinity", SignalingNaN: "sNaN", QuietNaN: "NaN"}

func cutSign(text string) (negative bool, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[0] == '-', text[1:]
	}
	return false, text
}

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

// Parse reads a number as the specification writes it. An exponent that no context allows stays one.
func Parse(text string) (x Number, ok bool) {
	x.Negative, text = cutSign(text)
	whole, rest := cutDigits(text)
	fraction := ""
	if rest != "" && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole == "" && fraction == "" {
		return parseSpecial(x, strings.ToLower(text))
	}
	if rest != "" {
		negative, unsigned := cutSign(rest[1:])
		digits, trailing := cutDigits(unsigned)
		if rest[0]|0x20 != 'e' || digits == "" || trailing != "" {
			return NaN, false
		}
		exponent, _ := strconv.Atoi(digits) // the greatest int, if it is out of range
		if x.Exponent = min(exponent, farExponent); negative {
			x.Exponent = -x.Exponent
		}
	}
	x.coefficient, x.Exponent = parseDigits(whole, fraction), x.Exponent-len(fraction)
	return x, true
}

func parseSpecial(x Number, text string) (_ Number, ok bool) {
	if text == "inf" || text == "infinity" {
		return infinity(x.Negative), true
	}
	x.Form = QuietNaN
	if text, ok = strings.CutPrefix(text, "s"); ok {
		x.Form = SignalingNaN
	}
	text, ok = strings.CutPrefix(text, "nan")
	payload, rest := cutDigits(text)
	x.coefficient = parseDigits(payload, "")
	return x, ok && rest == ""
}

// parseDigits reads the digits of both parts as one number.
func parseDigits(first, second string) (n natural) {
	if length := len(first) + len(second); length > smallDigits {
		checkLength(length)
		small, large, _ := numfmt.ParseInt(first+second, 10, 0)
		if large == nil {
			return word(uint64(small))
		}
		return naturalOf(large)
	}
	var chunk uint64
	count := 0
	for _, part := range [...]string{first, second} {
		for i := range len(part) {
			if count == wordDigits {
				n, chunk, count = word(chunk), 0, 0
			}
			chunk, count = chunk*10+uint64(part[i]-'0'), count+1
		}
	}
	return n.shiftLeft(count).add(word(chunk))
}

// Append writes x in scientific notation, or with an exponent that is a multiple of three.
func (x *Number) Append(out []byte, e byte, engineering bool) []byte {
	if x.Negative {
		out = append(out, '-')
	}
	if x.Form != Finite {
		return x.appendSpecial(out)
	}
	const mostZeros = 6 // after the point
	if -mostZeros <= x.Exponent && x.Exponent <= 0 && x.coefficient.isWord() {
		return appendFixed(out, x.coefficient.lo, -x.Exponent)
	}
	point := x.Adjusted() + 1 // how many digits precede the point
	if x.isPlain(point) {
		return x.appendPointed(out, point)
	}
	shown := 1
	if engineering && x.IsZero() {
		shown = ((point+1)%3+3)%3 - 1
	} else if engineering {
		shown = ((point-1)%3+3)%3 + 1
	}
	if out = x.appendPointed(out, shown); point == shown {
		return out
	}
	return appendExponent(out, e, point-shown)
}

func appendFixed(out []byte, n uint64, places int) []byte {
	var buffer [wordDigits + 3]byte
	i := len(buffer)
	for ; n != 0 || places >= 0; places-- {
		if places == 0 && i < len(buffer) {
			i--
			buffer[i] = '.'
		}
		i--
		buffer[i], n = '0'+byte(n%10), n/10
	}
	return append(out, buffer[i:]...)
}

func (x *Number) isPlain(point int) bool { return x.Exponent <= 0 && point > -6 }

func (x *Number) appendSpecial(out []byte) []byte {
	if out = append(out, specialNames[x.Form]...); x.coefficient.isZero() {
		return out
	}
	return x.AppendDigits(out)
}

func appendZeros(out []byte, count int) []byte {
	checkLength(count)
	for range count {
		out = append(out, '0')
	}
	return out
}

// appendPointed writes the coefficient with a point after so many digits, unless that is its end.
func (x *Number) appendPointed(out []byte, point int) []byte {
	if point <= 0 {
		return x.AppendDigits(appendZeros(append(out, "0."...), -point))
	}
	point += len(out)
	if out = x.AppendDigits(out); point >= len(out) {
		return appendZeros(out, point-len(out))
	}
	out = append(out, 0)
	for i := len(out) - 1; i > point; i-- {
		out[i] = out[i-1]
	}
	out[point] = '.'
	return out
}

func appendExponent(out []byte, e byte, exponent int) []byte {
	if out = append(out, e); exponent >= 0 {
		out = append(out, '+')
	}
	return strconv.AppendInt(out, int64(exponent), 10)
}

// Format appends Python's format(), for a spec whose type is one of eEfFgG%.
func (x Number) Format(out []byte, spec *numfmt.Spec, mode Rounding) ([]byte, error) {
	var buffer [64]byte
	var body []byte
	if x.Form == Finite {
		x.roundFor(spec, mode)
		body = x.appendFormatted(buffer[:0], spec)
	} else {
		body = x.appendSpecial(buffer[:0])
	}
	if spec.Type == '%' {
		body = append(body, '%')
	}
	whole, tail := cutDigits(text.View(body))
	return spec.AppendDecimal(out, x.Negative && (!spec.NoNegZero || !x.IsZero()), whole, tail)
}

func (x *Number) roundFor(spec *numfmt.Spec, mode Rounding) {
	kind, precision := spec.Type|0x20, spec.Precision
	if kind == '%' {
		x.Exponent += 2
	}
	switch fixed := kind == 'f' || kind == '%'; {
	case fixed && precision >= 0:
		x.coefficient, _ = x.coefficientAt(-precision, mode)
		x.Exponent = -precision
	case fixed && x.IsZero():
		x.Exponent = min(x.Exponent, 0)
	case precision < 0 || x.IsZero():
	case kind == 'e':
		*x, _ = unbounded(precision + 1).with(mode).Round(*x)
		*x, _ = x.rescale(x.Adjusted()-precision, mode)
	default:
		*x, _ = unbounded(max(precision, 1)).with(mode).Round(*x)
	}
}

func (x *Number) appendFormatted(out []byte, spec *numfmt.Spec) []byte {
	kind, point := spec.Type|0x20, x.Adjusted()+1
	shown, scientific := point, kind == 'e' || kind == 'g' && !x.isPlain(point)
	if scientific {
		if shown = 1; kind == 'e' && x.IsZero() {
			shown -= max(spec.Precision, 0)
		}
	}
	if out = x.appendPointed(out, shown); spec.Alternate && shown >= x.coefficient.digits() {
		out = append(out, '.')
	}
	if scientific {
		return appendExponent(out, 'E'|byte(spec.Type)&0x20, point-shown)
	}
	return out
}
