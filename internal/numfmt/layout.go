package numfmt

// signText is the sign that the spec shows before a number.
func (s *Spec) signText(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.Sign == '+':
		return "+"
	case s.Sign == ' ':
		return " "
	}
	return ""
}

// layOut groups and pads a number: head is its sign and base prefix, digits
// its whole part and tail whatever follows.
func (s *Spec) layOut(head, digits, tail string, groupSize int) (string, error) {
	if s.Width > maxLength {
		return "", errTooLong
	}
	if s.Grouping != 0 && digits != "" {
		minWidth := 0
		if s.Fill == "0" && s.Align == '=' {
			minWidth = s.Width - len(head) - len(tail)
		}
		digits = groupWhole(digits, s.Grouping, groupSize, minWidth)
	}
	return s.join(head, digits+tail, len(head)+len(digits)+len(tail))
}

// groupWhole separates digits into groups from the right, adding leading zeros
// until the result is minWidth long and starts with a digit.
func groupWhole(digits string, separator byte, size, minWidth int) string {
	width := max(len(digits)+(len(digits)-1)/size, minWidth)
	if width%(size+1) == 0 {
		width++
	}
	out := make([]byte, width)
	next := len(digits) - 1
	for i := range width {
		c := byte('0')
		if i%(size+1) == size {
			c = separator
		} else if next >= 0 {
			c = digits[next]
			next--
		}
		out[width-1-i] = c
	}
	return string(out)
}

// groupFraction separates the digits after the point that tail may start with.
func groupFraction(tail string, separator byte) string {
	if separator == 0 || tail == "" || tail[0] != '.' {
		return tail
	}
	n := countDigits(tail[1:], 10)
	out := append(make([]byte, 0, len(tail)+n/3), '.')
	for i := range n {
		if i > 0 && i%3 == 0 {
			out = append(out, separator)
		}
		out = append(out, tail[1+i])
	}
	return string(out) + tail[1+n:]
}
