package numfmt

// AppendDecimal signs, groups and pads a number, given its whole digits and what follows them.
func (s *Spec) AppendDecimal(dst []byte, negative bool, whole, tail string) ([]byte, error) {
	return s.layOut(dst, s.signText(negative), whole, tail, 3)
}
